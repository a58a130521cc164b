package bind

import (
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// maxUses bounds the constants and fields kept for a column. Only columns with a
// handful of values can be markers.
const maxUses = 8

// mention records that a reference names the table columns that it is a copy of.
func (l *lowering) mention(ref *plan.Expr, use func(*plan.Mention)) {
	if ref.Op == plan.Ref && !l.frozen {
		site := func() facts.Location { return l.stmt.SQL.Site(ref.Span) }
		mentionColumn(ref.Column, true, site, use)
	}
}

func mentionColumn(c *plan.Column, sure bool, site func() facts.Location, use func(*plan.Mention)) {
	plan.EachCopied(c, func(c *plan.Column, certain bool) {
		t := c.Table
		if t == nil {
			return
		}
		m := t.Mentions[c.Name]
		if m == nil {
			if t.Mentions == nil {
				t.Mentions = map[string]*plan.Mention{}
			}
			m = &plan.Mention{}
			t.Mentions[c.Name] = m
		}
		if certain = certain && sure; !m.Location.IsValid() || certain && !m.Sure {
			m.Sure, m.Location = certain, site()
		}
		use(m)
	})
}

func addUse[T comparable](uses *[]T, more ...T) {
	for _, use := range more {
		if len(*uses) < maxUses && !slices.Contains(*uses, use) {
			*uses = append(*uses, use)
		}
	}
}

// traceMentions passes what queries name on each model up to the tables that the
// model copies it from. If a mart tests a flag three stars away from a source,
// then the source has that flag.
func traceMentions(tables []*plan.Table) {
	for _, t := range slices.Backward(tables) {
		if t.Shape == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(t.Mentions)) {
			m := t.Mentions[name]
			// The query that computes a known column has already named its inputs.
			if t.Shape.Known(name) != nil && len(m.Compared)+len(m.Fields) == 0 && len(t.Shape.Stars) == 0 {
				continue
			}
			if c := t.Shape.Lookup(name); c != nil && !t.AddsColumn(name) {
				mentionColumn(c, m.Sure, func() facts.Location { return m.Location }, func(up *plan.Mention) {
					addUse(&up.Compared, m.Compared...)
					addUse(&up.Fields, m.Fields...)
				})
			}
		}
	}
}
