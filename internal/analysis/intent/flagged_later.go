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

// passesFlagOn reports whether a reading is of an UPDATE that sets another table's marker: to a copy of this
// one, in the rows that are deleted here, or in those that are not among the live ones.
func passesFlagOn(r *Reading) bool {
	q := r.Read.Query
	if q.Purpose != facts.Updates || q.Target == nil || q.Target == r.Read.Relation || q.Spent != "" || r.read.OneOff || r.read.SetAside {
		return false
	}
	isMarker := func(c *facts.Column) bool { return marker.IsName(c.Name) }
	findsDeleted := r.read.Excuses.Has(verdict.OnlyDeleted) || r.filter.IsValid() && r.read.Use == verdict.Absent
	return slices.ContainsFunc(r.Carriers, isMarker) || findsDeleted && slices.ContainsFunc(q.Columns, isMarker)
}
