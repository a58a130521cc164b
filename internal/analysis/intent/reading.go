package intent

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/repair"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Reading is a flow with all that its verdict rests on.
type Reading struct {
	*facts.Flow
	read    verdict.Read
	excuses []excuse // one for each of Flow.Excuses
	// script is the one that has its query, if that is run by hand.
	script *unit.Unit
	// filter is where this query filters on the marker, if it does.
	filter facts.Location
	// slipAt is the filter that misses the read.
	slipAt facts.Location
	// looseFilter is as in [use].
	looseFilter facts.Location
	// siblings names the marker's column in all the tables of its source, unless queries
	// test it on some of them.
	siblings string
	// These are the filters that its verdict can point to: on its marker in a like query, in any
	// other and in its own, and on a marker of the same name in the source and in its own query.
	peerFilter, anyFilter, ownFilter, siblingFilter, driverFilter facts.Location
	// versionKey is as [query.versionKeyIn] gives it.
	versionKey *facts.Column
	// peersDo says what its peers do to the table, as in "look up".
	peersDo string
	// asPeer stands for its query among the peers, if its place does not.
	asPeer facts.Location
}

func (q *query) newReading(t *rows.Trace) *Reading {
	u, m := useOf(t), t.Marker
	r := &Reading{
		Flow: &facts.Flow{
			Marker: m.Marker, Read: t.Entry.Read, Role: u.role, Use: u.summary().Verb(), States: t.States(),
			Removal: t.Removal, Picked: u.picked, Live: q.repair.Live(t), Trail: t.Entry.Trail(), LostAt: u.lostAt,
		},
		read: verdict.Read{
			Gone: t.HoldsGone(), Uncertain: t.Uncertain,
			Marked: markedBy(m.Marker),
			Proof:  m.Proof, Kind: kindOf(t), Required: m.Required, Plain: m.Plain, Loaded: m.Writer != "", Flag: m.Flag,
			DeleteRows:    m.Versions && m.Writer != "" && kindOf(t) == verdict.Deletes,
			MayOnlyExpire: m.OpenEnded && u.role == facts.Drives,
			Siblings:      verdict.Peers{Filter: m.FilteredSiblings, Total: m.Siblings}, Shown: t.Visible(),
			Use: u.summary(), Excuses: u.excused, Link: u.link, Referred: u.referred, AmongDeleted: u.amongDeleted, Unused: u.unused, Disabled: u.disabled, OneRow: u.oneRow, Optional: u.role == facts.Lookup,
			Shows:    q.shows(t),
			Alone:    len(q.Reads) == 1,
			KeysOnly: t.HoldsGone() && q.takesOnlyKeys(u, t.Entry.Read),
			Errand:   q.isErrand(u), SetAside: q.SetAside, OneOff: q.OneOff,
			InProgram: q.Statement.Unit.InProgram, Brief: q.isBrief(u),
			ToFact: u.role != facts.Lookup && t.Entry.Read.JoinsFact(),
		},
		filter: u.filter, looseFilter: u.looseFilter, siblingFilter: m.SiblingFilter, versionKey: q.versionKeyIn(t),
	}
	if q.runByHand {
		r.script = q.Statement.Unit
	}
	if m.FilteredSiblings == 0 {
		r.siblings = sourceOf(m.Table) + " " + m.Name()
	}
	if t.HoldsGone() {
		for _, e := range u.excuses {
			r.list(e)
		}
	}
	for _, c := range t.Carriers {
		if column := q.outputColumn(c.Name); column != nil && t.Tells(c) {
			r.Carriers = append(r.Carriers, column)
		}
	}
	for _, c := range t.Entry.Carriers {
		if t.Tells(c) {
			r.Entered = append(r.Entered, c.Name)
		}
	}
	if r.Fate = verdict.Decide(r.read).Fate; r.Fate == facts.Lost || r.Fate == facts.Carried {
		r.AddFilter, r.FilterIn = q.repair.AddFilter(t), repair.ClauseFor(t)
		r.Filter = q.repair.LiveInSelect(t)
		r.Written = q.namedInMacro(t)
		q.addSlip(r, u.slip)
	}
	return r
}

// shows reports whether the query shows or stores a read's rows, or a total of them.
func (q *query) shows(t *rows.Trace) bool {
	switch u := useOf(t); {
	case q.Purpose == facts.Updates || q.Statement.OnlyUpdates: // among several versions, any one gives the new value
		read := t.Entry.Read.Relation
		return u.counted || kindOf(t) == verdict.Versions && read != q.Target && q.takesValuesOf(read)
	case q.Purpose == facts.Probes: // a mere count is most often a check
		return u.counted && u.reported
	}
	return q.Purpose != facts.Deletes
}

// isErrand tells a lookup or a check from a report. Models and dashboards are reports, unless they are about tables.
func (q *query) isErrand(u *use) bool {
	fetches := len(q.Reads) == 1 && (u.sought || !u.counted)
	isChore := q.Statement.Unit.Chore && (q.Purpose != facts.Defines || q.Target.Temporary) // a view outlasts the job
	checksLoad := u.labelled && !u.sliced && len(q.Tests) == 0
	return isChore || checksLoad || q.Purpose == facts.AdHoc && (fetches || u.wholeCount) && !u.sliced && !u.reported
}

// isBrief reports whether a program's query returns too few values to be a report.
func (q *query) isBrief(u *use) bool {
	const few = 3
	return q.Statement.Unit.InProgram && q.Purpose == facts.AdHoc && len(q.Columns) <= few && len(q.Statement.Rel.Output().Opens) == 0 && !u.summed
}

// takesOnlyKeys reports whether a read supplies nothing but keys: those of the rows that are
// listed, or those that lead from one table to the next.
func (q *query) takesOnlyKeys(u *use, read *facts.Read) bool {
	lists := u.role == facts.Drives && !u.counted
	bridges := u.role == facts.Decides && u.link != verdict.ParentKey && !read.Filtered
	return (lists || bridges) && len(q.Stars) == 0 && !q.showsAttributesOf(read.Relation)
}

func markedBy(m *facts.Marker) verdict.Marked {
	switch {
	case m.UnwantedRows == nil:
		return verdict.NotMeasured
	case m.UnwantedRows.Rows == 0:
		return verdict.NoRows
	}
	return verdict.SomeRows
}

func kindOf(t *rows.Trace) verdict.Kind {
	switch m := t.Marker; {
	case m.Condition != "":
		return verdict.Stated
	case m.Versions && t.States()&rows.Gone != facts.Deleted: // a history's record of a delete repeats no row
		return verdict.Versions
	case m.Sense == naming.Withdrawn || m.Sense == naming.Active:
		return verdict.States
	}
	return verdict.Deletes
}

func sourceOf(r *facts.Relation) string {
	if r.Source != nil {
		return r.Source.Name
	}
	return strings.ToLower(r.Database + "." + r.Schema)
}

// namedInMacro returns the place in a macro that names a trace's table, if the same macro
// drops the marker. No caller could then filter on it. That file is lostAt's, so the unit has cited it.
func (q *query) namedInMacro(t *rows.Trace) facts.Location {
	at, table := q.Statement.SQL.InMacro(t.Entry.Scan.Span), t.Entry.Read.Relation
	if !at.IsValid() || q.Statement.Unit.Kind == unit.BI || q.Statement.Unit.InProgram || useOf(t).lostAt.File != at.File || !strings.Contains(strings.ToLower(at.Text()), naming.Bare(table.Name)) {
		return facts.Location{}
	}
	return at
}

func (r *Reading) list(e excuse) {
	r.excuses, r.Excuses = append(r.excuses, e), append(r.Excuses, e.kind.At(e.at))
}

func (r *Reading) excuse(kind verdict.Excuses, at facts.Location) {
	r.list(excuse{kind, at})
	r.read.Excuses |= kind
	r.Fate = verdict.Decide(r.read).Fate
}

// compareReads tells each of a query's readings how the query treats its other markers.
func compareReads(readings []*Reading) {
	filteredReads, drivers := map[*facts.Read][]*Reading{}, map[string]*Reading{}
	cleaned := map[*facts.Read][]*Reading{} // upstream
	for _, r := range readings {
		if r.Fate == facts.Removed && r.Removal != nil && r.Removal.Query != r.Read.Query && r.Marker.Condition == "" {
			cleaned[r.Read] = append(cleaned[r.Read], r)
		}
		if r.filter.IsValid() && r.Marker.Condition == "" {
			filteredReads[r.Read] = append(filteredReads[r.Read], r)
			if r.Role == facts.Drives {
				drivers[r.Marker.Column] = r
			}
		}
	}
	for _, r := range readings {
		isOtherMarker := func(o *Reading) bool {
			return o.Marker != r.Marker && o.Marker.Table == r.Marker.Table && o.Marker.Versions == r.Marker.Versions && !r.read.DeleteRows
		}
		r.read.OtherMarker = slices.ContainsFunc(filteredReads[r.Read], isOtherMarker)
		r.read.OtherMarkerUpstream = r.Fate == facts.Lost && slices.ContainsFunc(cleaned[r.Read], isOtherMarker)
		if driver := drivers[r.Marker.Column]; driver != nil && driver.Marker != r.Marker {
			r.read.DriverFiltered, r.driverFilter = true, driver.filter
		}
	}
}
