package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/logic"
	"github.com/tombcheck/tombcheck/internal/ordered"
	"github.com/tombcheck/tombcheck/internal/personal"
	"github.com/tombcheck/tombcheck/internal/plan"
	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// outputColumns returns the columns that the query is known to output. An open star
// yields every column that anything in the project shows its table to have.
func (q *query) outputColumns() []*facts.Column {
	shape := q.stmt.Rel.Output()
	columns := make([]*facts.Column, 0, len(shape.Fields))
	var site facts.Location
	var last ast.Span
	add := func(name string, c *plan.Column, span ast.Span) {
		if span = cmp.Or(span, shape.Span); span != last || !site.IsValid() {
			site, last = q.stmt.SQL.Site(span), span
		}
		if plan.Unnamed(name) {
			name = ""
		}
		starred := c.Expr == nil && len(c.AnyOf) == 0 || strings.HasSuffix(q.text(span), "*")
		columns = append(columns, q.newColumn(&facts.Column{Name: name, Location: site, Starred: starred}, q.target, q.columnLineage(c)))
	}
	for _, f := range shape.Fields {
		add(f.Name, f.Column, f.Span)
	}
	seen := map[string]bool{}
	for _, open := range shape.Opens {
		for _, t := range open.Tables {
			for _, c := range q.tables[t].Columns {
				if c.Name != "" && !seen[c.Name] && shape.Known(c.Name) == nil && !slices.Contains(open.Except, c.Name) {
					seen[c.Name] = true
					add(c.Name, q.knownSources(shape.Lookup(c.Name)), open.Span)
				}
			}
		}
	}
	return columns
}

// knownSources narrows a name that several stars could supply to those that do.
func (a *analysis) knownSources(c *plan.Column) *plan.Column {
	if !c.Unsure {
		return c
	}
	known := slices.DeleteFunc(slices.Clone(c.AnyOf), func(c *plan.Column) bool {
		return c.Table != nil && !a.tables[c.Table].listed[c.Name]
	})
	return cmp.Or(plan.OneOf(c.Name, known), c)
}

// newColumn completes a column of t, which may be nil, from its lineage and from
// what is declared of it.
func (a *analysis) newColumn(c *facts.Column, t *table, l lineage) *facts.Column {
	c.Sources, c.Copy, c.Constant, c.RunTime, c.Personal = l.sources, l.copied, l.constant, l.runTime, l.personal
	denied, names := l.denied && l.personal == nil, []string{c.Name}
	if t != nil {
		c.Relation = t.Relation
		if declared := t.declared[c.Name]; declared != nil {
			c.Declaration, c.Type, c.NotNull, c.Tests = declared.Location, declared.Type, declared.NotNull, declared.Tests
			c.Tagged = declared.Tag != nil
			denied = applyTag(c, declared) || denied
		}
		if len(a.config.PII.Columns) > 0 {
			for _, name := range t.Names() {
				names = append(names, name+"."+c.Name)
			}
		}
	}
	if category, ok := config.Lookup(a.config.PII.Columns, names...); ok {
		if denied = strings.EqualFold(category, "none"); denied {
			c.Personal = nil
		} else if c.Personal == nil && l.verbatim {
			c.Personal = &facts.Personal{Category: category, Raw: true, Reason: "by configuration"}
		}
	}
	if c.Personal != nil && c.Personal.Origin == nil {
		p := *c.Personal
		p.Origin, c.Personal = c, &p
	}
	if t != nil && denied {
		t.denied[c.Name] = true
	}
	if t != nil && !l.verbatim && c.Personal == nil {
		t.derived[c.Name] = true
	}
	return c
}

// applyTag applies a column's documentation, and reports whether that denies that it is personal.
func applyTag(c *facts.Column, declared *unit.Column) (denied bool) {
	tag := declared.Tag
	switch {
	case tag == nil && logic.ClassOf(declared.Type) != logic.BoolType:
		return false
	case tag == nil || !tag.Personal:
		c.Personal = nil
		return true
	case c.Personal == nil || c.Personal.Origin == nil:
		byName, _ := personal.ByName(c.Name)
		c.Personal = &facts.Personal{Category: cmp.Or(tag.Category, byName.Category, "personal"), Raw: !tag.Pseudonymous, Reason: "by its tag"}
	case tag.Pseudonymous:
		p := *c.Personal
		p.Raw, c.Personal = false, &p
	}
	return false
}

// listColumns sets a table's known columns, from the outputs of its writers and,
// unless queries define it, from what is declared and named of it.
func (a *analysis) listColumns(t *table, outputs [][]*facts.Column) {
	list := func(c *facts.Column) {
		if !t.listed[c.Name] || c.Name == "" {
			t.listed[c.Name], t.columns[c.Name], t.Columns = true, c, append(t.Columns, c)
		}
	}
	base := t.plan.Shape == nil
	if base {
		for _, c := range t.plan.Columns {
			list(a.column(t, strings.ToLower(c.Name)))
		}
	}
	for _, columns := range outputs {
		for i, c := range columns {
			switch earlier := t.columns[c.Name]; {
			case c.Name == "" && (base || i < len(t.Columns)):
			case !t.listed[c.Name] || c.Name == "":
				list(c)
			default:
				t.absorb(earlier, c)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.plan.Mentions)) {
		if t.plan.Mentions[name].Sure && (base && !t.Complete || t.plan.AddsColumn(name)) {
			list(a.column(t, name))
		}
	}
	for _, m := range t.markers {
		if m.Proof == facts.Proven && !t.Complete {
			list(a.column(t, m.Columns[0]))
		}
	}
}

// absorb makes a table's column take its values from one more query's column too.
func (t *table) absorb(c, more *facts.Column) {
	if slices.Equal(c.Sources, more.Sources) && !outranks(more.Personal, c.Personal) {
		return
	}
	both := *c
	both.Sources = ordered.Distinct(slices.Concat(c.Sources, more.Sources))
	both.Copy, both.Constant = more.Copy && (c.Copy || len(c.Sources) == 0), c.Constant && more.Constant
	if outranks(more.Personal, c.Personal) {
		both.Personal = more.Personal
	}
	if t.plan.Shape == nil {
		*c = both // it is the table's own, and no query's
		return
	}
	t.columns[c.Name], t.Columns[slices.Index(t.Columns, c)] = &both, &both
}

// column returns a table's column, and makes it if the table is not known to have it.
func (a *analysis) column(t *table, name string) *facts.Column {
	if c := t.columns[name]; c != nil {
		return c
	}
	c := &facts.Column{Name: name}
	t.columns[name] = c
	if m := t.plan.Mentions[name]; m != nil {
		c.Location = m.Location
	}
	if declared := t.declared[name]; declared != nil && declared.Location.IsValid() {
		c.Location = declared.Location
	}
	l := lineage{verbatim: true, personal: origin(t, name)}
	if shape := t.plan.Shape; shape != nil && !t.plan.AddsColumn(name) {
		if source := shape.Lookup(name); source != nil {
			q := &query{analysis: a, Query: &facts.Query{}, target: t, lineage: map[*plan.Column]lineage{}}
			l = q.columnLineage(source)
		}
	}
	return a.newColumn(c, t, l)
}

// origin returns the personal data that a base table's column holds by its name.
func origin(t *table, column string) *facts.Personal {
	table := strings.ToLower(t.Identifier)
	if category, ok := personal.Known(table, column); ok {
		return &facts.Personal{Category: category, Raw: true, Reason: "as part of Segment's " + table}
	}
	p := byName(column)
	if p == nil && personal.IsTrait(table, column) && isSegment(t.Relation) {
		return &facts.Personal{Category: "trait", Raw: true, Reason: "as a trait in Segment's " + table}
	}
	return p
}
