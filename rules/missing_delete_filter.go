package rules

import (
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func missingDeleteFilter() *lint.Rule {
	return &lint.Rule{
		Name:     "missing-delete-filter",
		Severity: config.Warning,
		YieldsTo: []string{"leaky-delete-filter", "unfiltered-history", "unfiltered-fact-join"},
		Run: func(pass *lint.Pass) {
			eachLoss(pass, func(q *facts.Query, flow *facts.Flow) {
				if m := flow.Marker; m.Writer != "" && !m.Versions {
					pass.Report(lossFinding(q, flow))
				}
			})
		},
	}
}
