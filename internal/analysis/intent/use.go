// Package intent says what a query does with the rows that it reads, and collects the
// signs that its author wants the deleted ones. It watches the row analysis, gives each
// read a role and a list of excuses, and has package verdict judge them.
package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A use is what has been done with a trace's rows so far. It is the trace's note, and
// like the trace it is shared between copies, so it is never changed in place.
type use struct {
	usage
	// excuses has an entry for each of usage.excused, at the first place that showed it.
	excuses []excuse
	// filter is where the current query filters on the marker, and lostAt is the select
	// that leaves it out.
	filter, lostAt facts.Location
	// looseFilter is a filter on the marker that is sure to let some unwanted rows by.
	looseFilter facts.Location
	slip        slip
	keyHolders  keyHolders
	// matchedMaximum is a read of the same table, with its deleted rows, whose maximum these rows must have.
	matchedMaximum *rows.Trace
}

// usage is the comparable part of a use.
type usage struct {
	role    facts.Role
	excused verdict.Excuses
	// maximum is set while the rows only serve to find a maximum. If pickedBy is set too, that picks
	// only the rows that are compared with it in this column. Otherwise any join to it is a pick.
	maximum  *facts.Pick
	pickedBy string

	named      bool // a select list has named the marker since its source
	counted    bool // the current query has aggregated the rows
	aggregated bool // so has this query or one upstream, to another grain
	picked     bool // the first row of each group has been picked
	inSnapshot bool

	// The rest are about the current query alone.
	filtered       bool
	readsAttribute bool // some select has read a column of theirs that is not their own key
	link           verdict.Link
	referred       bool // as in verdict.Read
	sought         bool // a condition asks for a value that is given, or for NULL
	sliced         bool // a condition compares one of their columns with a constant
	recent         bool // a condition asks for those that have changed since some time
	wholeCount     bool // all of them are counted, with no condition
	labelled       bool // their count stands beside their table's name
	reported       bool // they are summed, or broken down by groups
	summed         bool // they are summed
	byGreatestKey  bool // they must have the greatest key among rows that hold deleted ones
	oneRow         bool // particular rows are asked for by their key
	absent         bool // they are the far side of an anti-join
	unused         bool // as in verdict.Read
	disabled       bool // as in verdict.Read
	amongDeleted   bool // as in verdict.Read
	// twin is another read that has the same rows, and still their marker.
	twin twinRead
	// reduced is what the first aggregate, DISTINCT or check made of them, if it did not count them.
	reduced verdict.Use
}

type excuse struct {
	kind verdict.Excuses
	at   facts.Location
}

func (u *use) Agrees(other rows.Note) bool { return u.usage == other.(*use).usage }

func useOf(t *rows.Trace) *use { return t.Note.(*use) }

// change returns a trace's own copy of its use.
func change(t *rows.Trace) *use {
	u := *useOf(t)
	t.Note = &u
	return &u
}

// holdsOnlyDeleted reports whether a trace's rows are a list of the deleted ones.
func holdsOnlyDeleted(t *rows.Trace) bool { return t.States()&^facts.Padded == facts.Deleted }

func roleOf(t *rows.Trace) facts.Role { return useOf(t).role }

// demote gives a trace's rows a role, unless theirs is already further from the output.
func demote(t *rows.Trace, role facts.Role) {
	if roleOf(t) < role {
		change(t).role = role
	}
}

func excuseAt(t *rows.Trace, kind verdict.Excuses, at facts.Location) {
	if !t.Marker.Required || !kind.Has(verdict.Incidental) {
		addExcuse(t, kind, at)
	}
}

func addExcuse(t *rows.Trace, kind verdict.Excuses, at facts.Location) {
	if !useOf(t).excused.Has(kind) {
		u := change(t)
		u.excused, u.excuses = u.excused|kind, append(slices.Clip(u.excuses), excuse{kind, at})
	}
}

// Start returns the trace of one of a table's markers in that table.
func Start(m *marker.Marker, markers []*marker.Marker) rows.Trace {
	t := rows.Start(m)
	// One writer's two markers are alternatives: a table has either, by its sync mode.
	versioned := slices.ContainsFunc(markers, func(o *marker.Marker) bool { return o.Versions && o.Writer != m.Writer })
	t.Note = &use{usage: usage{inSnapshot: versioned}}
	return t
}

func (u *use) keepOnly(kinds verdict.Excuses) {
	u.excused &= kinds
	u.excuses = slices.DeleteFunc(slices.Clone(u.excuses), func(e excuse) bool { return !kinds.Has(e.kind) })
}

// summary says in one word what the query does with the rows.
func (u *use) summary() verdict.Use {
	switch {
	case u.absent:
		return verdict.Absent
	case u.role == facts.Lookup || u.role == facts.Decides && u.link == verdict.OwnKey:
		return verdict.LookedUp
	case u.reduced != 0:
		return u.reduced
	case u.counted:
		return verdict.Counted
	case u.role == facts.Decides:
		return verdict.Matched
	}
	return verdict.Listed
}
