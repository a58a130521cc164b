package rules

import (
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func selectStarFromSource() *lint.Rule {
	return &lint.Rule{
		Name:     "select-star-from-source",
		Severity: config.Warning,
		Strict:   true,
		Run: func(pass *lint.Pass) {
			for _, q := range pass.Project.Queries {
				if q.Target == nil || q.Target.Kind != facts.Model {
					continue
				}
				for _, star := range q.Stars {
					if star.Relation.Kind == facts.SourceTable {
						pass.Report(lint.Finding{
							Location: star.Location,
							Message:  "every column that " + star.Relation.Name + " has, or gains, reaches " + q.Name,
							Label:    "new markers and personal data arrive unseen",
							Help:     "list the columns that the model needs",
							Cause:    "star",
						})
					}
				}
			}
		},
	}
}
