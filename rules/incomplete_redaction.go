package rules

import (
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func incompleteRedaction() *lint.Rule {
	return &lint.Rule{
		Name:     "incomplete-redaction",
		Severity: config.Warning,
		Privacy:  true,
		Run: func(pass *lint.Pass) {
			for _, q := range pass.Project.Queries {
				if q.Purpose == facts.Updates && !q.Partial {
					reportLeftovers(pass, q)
				}
			}
		},
	}
}

func reportLeftovers(pass *lint.Pass, q *facts.Query) {
	assigned := map[string]*facts.Column{}
	for _, c := range q.Columns {
		assigned[c.Name] = c
	}
	var redacted, left []string
	var evidence []lint.Step
	for _, c := range q.Target.Columns {
		switch value := assigned[c.Name]; {
		case !isRaw(c):
		case value == nil:
			left, evidence = append(left, c.Name), append(evidence, personalEvidence(c)[0])
		case value.Constant:
			redacted = append(redacted, c.Name)
		}
	}
	// One column set to a constant is an ordinary edit.
	if len(redacted) >= 2 && len(left) > 0 {
		pass.Report(lint.Finding{
			Location: q.Location,
			Message:  fmt.Sprintf("this redacts %s in %s, and leaves %s", list(redacted), q.Target.Name, list(left)),
			Label:    "the person can still be identified",
			Evidence: evidence,
			Help:     "set " + list(left) + " to NULL too",
		})
	}
}
