package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// excuseFlaggedLater excuses the loads whose deleted rows are flagged by a step of its own, in any file.
// No flag can take them out of a total.
func excuseFlaggedLater(readings []*Reading) {
	type load struct {
		target, source *facts.Relation
		marker         *facts.Marker
	}
	loadOf := func(r *Reading) load { return load{r.Read.Query.Target, r.Read.Relation, r.Marker} }
	steps := map[load]facts.Location{}
	for _, r := range readings {
		if passesFlagOn(r) {
			steps[loadOf(r)] = r.Read.Query.Location
		}
	}
	for _, r := range readings {
		if at, ok := steps[loadOf(r)]; ok && r.Fate == facts.Lost && r.read.Kind == verdict.Deletes && r.read.Use != verdict.Counted {
			r.excuse(verdict.FlaggedLater, at)
		}
	}
}

// passesFlagOn reports whether a reading is of an UPDATE that tests one table's marker, and sets another's.
func passesFlagOn(r *Reading) bool {
	q := r.Read.Query
	isMarker := func(c *facts.Column) bool { return marker.IsName(c.Name) }
	testsMarker := func(t *facts.Test) bool { return t.Read == r.Read && t.Marker == r.Marker }
	return q.Purpose == facts.Updates && q.Spent == "" && q.Target != nil && q.Target != r.Read.Relation &&
		slices.ContainsFunc(q.Columns, isMarker) && (len(r.Carriers) > 0 || slices.ContainsFunc(q.Tests, testsMarker))
}
