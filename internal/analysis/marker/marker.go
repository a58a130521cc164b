// Package marker knows how loaders and applications mark deleted rows, and works
// out from the evidence which markers each table has.
package marker

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Marker is a marker with the values that its columns can have.
type Marker struct {
	*facts.Marker
	// Columns are the columns that show a row's state. The first is Marker.Column.
	Columns []string
	// Path is set if the marker is inside its first column. It has the keys that lead there.
	Path  []string
	Cases []Case
	// Flag is set if its column is a truth value, in whatever spelling.
	Flag bool
	// OpenEnded is set if it is the end of a period, which queries only compare with other times.
	OpenEnded bool
	// AnyCase is set if the letter case of its Values is in doubt.
	AnyCase bool
	// Test is Live, as a test of what [Marker.Read] gets from the column whose SQL is Spelt.
	// A configured condition has a Template instead, for [Affixes.Fill].
	Test            Test
	Spelt, Template string
	reader          string

	Sense naming.Sense
	// Plain is set if it is sure to mean what it seems to: a tool writes it, the team declares
	// it, or its name has no other meaning.
	Plain bool
	// Computed is set if a model works it out, and Filled if any query writes rows to its table.
	Computed, Filled bool
	// OneRowPerKey is set if the team says that its loader flags rows in place, and keeps no versions.
	OneRowPerKey bool
	// Parts are those of a condition that the team states, and Except names the models that
	// need not meet it. Deletions is set if it is that a row's key is not among them.
	Parts     []*Part
	Except    config.Patterns
	Deletions *Deletions
	// Siblings counts the source's other tables that have a column of its name, and
	// FilteredSiblings those on which a query tests it, as at SiblingFilter.
	Siblings, FilteredSiblings int
	SiblingFilter              facts.Location
	// states are the deleted values of a status, which has many others.
	states []plan.Constant
}

// IsStatus reports whether the marker is some values of a column that has many others.
func (m *Marker) IsStatus() bool { return len(m.states) > 0 }

// IsAimedAt reports whether a condition on the marker's column is about the marker.
// status = 'paid' drops deleted rows too, but that is not what it is for.
func (m *Marker) IsAimedAt(cond *plan.Expr) bool {
	if len(m.Path) > 0 && cond.Has(func(e *plan.Expr) bool { return e.Op == plan.Ref && e.Name == m.Columns[0] }) &&
		!cond.Has(m.namesKey) {
		return false
	}
	return !m.IsStatus() || cond.Has(func(e *plan.Expr) bool {
		// What a pattern or a parameter matches is not known, and may well leave the deleted rows out.
		return e.Op == plan.Match || e.Op == plan.Parameter || e.Op == plan.Const && slices.ContainsFunc(m.states, func(k plan.Constant) bool { return strings.EqualFold(k.Text, e.Constant.Text) })
	})
}

// namesKey reports whether an expression takes the marker out of its document, or is a string
// that has its key, as in doc @> '{"deleted": false}'.
func (m *Marker) namesKey(e *plan.Expr) bool {
	key := m.Path[len(m.Path)-1]
	return e.Op == plan.Part && e.Name == key || e.Op == plan.Const && strings.Contains(strings.ToLower(e.Constant.Text), key)
}

// keptBy reports whether a filter on the marker's first column keeps its live rows, and its others.
func (m *Marker) keptBy(f filter) (live, gone bool) {
	if f.dated {
		return true, false
	}
	for _, c := range m.Cases {
		if keeps := f.keeps(c.Values[0]); c.State.Has(facts.Live | facts.LiveNull) {
			live = live || keeps
		} else {
			gone = gone || keeps
		}
	}
	// One time cannot be told from another, but a comparison with the sentinel is for live rows.
	if live && gone && slices.ContainsFunc(constantsIn([]filter{f}), isSentinel) {
		gone = false
	}
	return live, gone
}
