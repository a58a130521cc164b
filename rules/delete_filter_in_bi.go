package rules

import (
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func deleteFilterInBI() *lint.Rule {
	return &lint.Rule{
		Name:     "delete-filter-in-bi",
		Severity: config.Warning,
		Strict:   true,
		Run: func(pass *lint.Pass) {
			reportTests(pass, func(test *facts.Test) (lint.Finding, bool) {
				filters := test.Clause != facts.Conditional && test.Arrives.Has(facts.Deleted) && !test.Passes.Has(facts.Deleted)
				if test.Query.Purpose != facts.BI || test.Marker.Writer == "" || !filters {
					return lint.Finding{}, false
				}
				return lint.Finding{
					Message: "a BI query filters out the deleted rows of " + test.Marker.Table.Name + ", so every other one must remember to",
					Label:   "a loader's marker, tested outside the models",
					Help:    "read a model that has already removed the deleted rows",
					Cause:   "bi " + test.Marker.Table.Name,
				}, true
			})
		},
	}
}
