package rules

import (
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func missingSuppressionJoin() *lint.Rule {
	return &lint.Rule{
		Name:     "missing-suppression-join",
		Severity: config.Error,
		Privacy:  true,
		Run: func(pass *lint.Pass) {
			s := pass.Config.Suppression
			if len(s.Protects) == 0 {
				return
			}
			protected := func(r *facts.Relation) bool {
				return r != nil && len(r.Writers) > 0 && s.Protects.Match(r.Names()...) && !s.Model.Match(r.Names()...)
			}
			for _, q := range pass.Project.Queries {
				if !protected(q.Target) || q.Purpose != facts.Defines && q.Purpose != facts.Writes {
					continue
				}
				for _, read := range q.Reads {
					// A protected parent has a finding of its own, and mending that mends this.
					if !read.Unscreened || protected(read.Relation) {
						continue
					}
					pass.Report(lint.Finding{
						Location: read.Location,
						Message:  fmt.Sprintf("rows of erased people can reach %s from %s", q.Name, read.Relation.Name),
						Label:    "never checked against " + string(s.Model),
						Help:     fmt.Sprintf("anti-join %s on %s, or inner-join on that key to a model that does", s.Model, s.Key),
						Cause:    "unscreened " + read.Relation.Name,
					})
				}
			}
		},
	}
}
