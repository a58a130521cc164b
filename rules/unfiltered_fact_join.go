package rules

import (
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func unfilteredFactJoin() *lint.Rule {
	return &lint.Rule{
		Name:     "unfiltered-fact-join",
		Severity: config.Warning,
		YieldsTo: []string{"leaky-delete-filter", "unfiltered-history"},
		Run: func(pass *lint.Pass) {
			eachLoss(pass, func(q *facts.Query, flow *facts.Flow) {
				if flow.Marker.Versions || !isFactJoin(q, flow.Read) {
					return
				}
				f := lossFinding(q, flow)
				if f.Severity == config.Warning {
					f.Message = fmt.Sprintf("%s joins deleted rows of %s to its facts", subject(q), flow.Marker.Table.Name)
				}
				pass.Report(f)
			})
			for _, q := range pass.Project.Queries {
				reportUnknownJoins(pass, q)
			}
		},
	}
}

func isFactJoin(q *facts.Query, read *facts.Read) bool {
	return read.Joined && q.Layer == facts.Fact || read.JoinedToFact && (read.Joined || read.Relation.Layer != facts.Fact)
}

func reportUnknownJoins(pass *lint.Pass, q *facts.Query) {
	for _, read := range q.Reads {
		if r := read.Relation; r.Unknown() && r.Layer != facts.Fact && !read.Filtered && !q.Partial && isFactJoin(q, read) {
			pass.Report(lint.Finding{
				Severity: config.Note,
				Location: read.Location,
				Message:  "facts are joined to all rows of " + r.Name + ", and nothing shows whether it keeps deleted ones",
				Label:    "joined with no filter",
				Help:     "declare its `markers:`, `loader:` or `deletes:` under `tables:` in " + config.FileName + ", or add its DDL",
				Cause:    "unknown " + r.Name,
			})
		}
	}
}
