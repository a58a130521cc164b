package flow

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Redo analyses a new version of one model against the summaries as they are. The
// result has the project's relations, unchanged, and that model's queries alone.
// Calls must not overlap.
func (an *Analysis) Redo(model *plan.Project) (*facts.Project, error) {
	a := an.state
	for _, t := range model.Tables {
		if err := a.declare(t, nil); err != nil {
			return nil, err
		}
		a.summarise(a.tables[t])
	}
	redone := &facts.Project{Relations: an.Project.Relations}
	for _, s := range model.Statements {
		q := a.analyse(s).Query
		q.Picks = append(q.Picks, an.picksBelow(q)...)
		settleRejoined(q)
		redone.Queries = append(redone.Queries, q)
	}
	return redone, nil
}

// picksBelow returns the picks in other models that came after a filter in the old
// version of a model, as they now come after the filter in the new one.
func (an *Analysis) picksBelow(q *facts.Query) []*facts.Pick {
	var picks []*facts.Pick
	for _, other := range an.Project.Queries {
		for _, p := range other.Picks {
			if other.Target == q.Target || p.Removal == nil || p.Removal.Query.Target != q.Target {
				continue
			}
			i := slices.IndexFunc(q.Flows, func(f *facts.Flow) bool {
				return f.Marker == p.Marker && f.Role == facts.Drives && f.Removal != nil && f.Removal.Query == q
			})
			if i >= 0 {
				moved := *p
				moved.Removal = q.Flows[i].Removal
				picks = append(picks, &moved)
			}
		}
	}
	return picks
}
