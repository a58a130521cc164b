package main

import (
	"slices"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

var salaryInOutput = &lint.Rule{
	Name: "salary-in-output",
	Doc:  "A query shows a value that is made from salaries.",
	Run: func(pass *lint.Pass) {
		for _, query := range pass.Project.Queries {
			for _, column := range query.Columns {
				if query.Endpoint && slices.ContainsFunc(column.Origins(), isSalary) {
					pass.Report(lint.Finding{Location: column.Location, Message: column.Name + " is made from salaries"})
				}
			}
		}
	},
}

func isSalary(c *facts.Column) bool {
	return c.Name == "salary" && c.Relation != nil && c.Relation.Name == "hr.staff"
}
