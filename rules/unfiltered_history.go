package rules

import (
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func unfilteredHistory() *lint.Rule {
	return &lint.Rule{
		Name:     "unfiltered-history",
		Severity: config.Warning,
		YieldsTo: []string{"leaky-delete-filter"},
		Run: func(pass *lint.Pass) {
			eachLoss(pass, func(q *facts.Query, flow *facts.Flow) {
				if flow.Marker.Versions {
					pass.Report(describeHistory(q, flow))
				}
			})
		},
	}
}

func describeHistory(q *facts.Query, flow *facts.Flow) lint.Finding {
	m := flow.Marker
	f := lint.Finding{
		Location: flow.Read.Location,
		Message:  fmt.Sprintf("every version of each row of %s reaches %s, with nothing to date it", m.Table.Name, subject(q)),
		Label:    "read without a test of " + list(flow.Entered),
		Evidence: markerEvidence(m, flow.Trail),
		Help:     "keep the current rows, or those valid at some time, or output the validity columns",
		Cause:    "history " + flow.Read.Relation.Name + " " + m.Column,
		Fix:      fix("Keep current rows only", false, flow.AddFilter),
	}
	if flow.Live != "" {
		f.Help = "filter on " + oneLine(flow.Live) + " or on a point in time, or output the validity columns"
	}
	if !flow.States.Has(facts.Superseded) {
		f.Message = fmt.Sprintf("%s records a delete as one more current row, and those reach %s", m.Table.Name, subject(q))
		f.Help = "also filter on " + oneLine(m.Live)
	}
	return f
}
