package rules

import (
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func piiSurvivesErasure() *lint.Rule {
	return &lint.Rule{
		Name:     "pii-survives-erasure",
		Severity: config.Note,
		Privacy:  true,
		Run: func(pass *lint.Pass) {
			for _, q := range pass.Project.Queries {
				if kind := accumulates(q); kind != "" {
					for _, columns := range rawColumns(q) {
						pass.Report(describeSurvivor(q, kind, columns))
					}
				}
			}
		},
	}
}

// accumulates returns what a query's target is if it keeps rows from earlier runs
// and has no step that deletes them, and otherwise "".
func accumulates(q *facts.Query) string {
	switch {
	case q.Target == nil || q.Target.Kind != facts.Snapshot && !q.Incremental:
		return ""
	case slices.ContainsFunc(q.Target.Writers, func(w *facts.Query) bool { return w.DeleteStep }):
		return ""
	case q.Target.Kind == facts.Snapshot:
		return "snapshot"
	}
	return "incremental model"
}

func describeSurvivor(q *facts.Query, kind string, columns []*facts.Column) lint.Finding {
	f := lint.Finding{
		Location: columns[0].Location,
		Message:  fmt.Sprintf("erasing a person at the source leaves their data in the %s %s: %s", kind, q.Name, describeColumns(columns)),
		Label:    "kept from earlier runs",
		Evidence: personalEvidence(columns[0]),
		Help:     "add a post-hook that deletes the rows of erased people, or keep only the person's key here",
		Cause:    "survives " + q.Name,
	}
	for _, c := range columns {
		for _, origin := range c.Personal.Origin.Origins() {
			if r := origin.Relation; r != nil && r.Deletes == facts.HardDeletes && f.Severity == 0 {
				f.Severity = config.Warning
				f.Evidence = append(f.Evidence, lint.Step{Location: r.Location, Message: r.Name + " erases rows outright, and leaves no marker to follow"})
			}
		}
	}
	return f
}
