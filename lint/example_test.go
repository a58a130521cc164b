package lint_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/rules"
)

// Lint a project. For one on disk, pass os.DirFS(dir).
func ExampleRun() {
	project := fstest.MapFS{
		"dbt_project.yml": {Data: []byte("name: shop")},
		"models/sources.yml": {Data: []byte(`
sources:
  - name: crm
    tables:
      - name: deal
        columns: [{name: _fivetran_deleted}]`)},
		"models/stg_deal.sql": {Data: []byte("select * from {{ source('crm', 'deal') }}")},
		"models/revenue.sql":  {Data: []byte("select sum(amount) as total from {{ ref('stg_deal') }}")},
	}
	result, err := lint.Run(context.Background(), project, lint.Options{Rules: rules.All()})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s: %s[%s]: %s\n", f.Location, f.Severity, f.Rule, f.Message)
		for _, step := range f.Evidence {
			fmt.Printf("  %s: %s\n", step.Location, step.Message)
		}
	}
	// No findings means clean only where there are no gaps.
	fmt.Println(result.Coverage.Analyzed, "models,", len(result.Coverage.Gaps), "gaps")
	// Output:
	// models/revenue.sql:1:34: warning[missing-delete-filter]: deleted rows of crm.deal reach revenue, with nothing to tell them from live ones
	//   models/sources.yml:6:26: crm.deal has Fivetran's _fivetran_deleted: it is declared here
	//   models/stg_deal.sql:1:15: its rows pass through stg_deal
	// 2 models, 0 gaps
}

// Lint one query, with settings that say what is known of its table, and apply the fix.
func ExampleRunString() {
	sql := "select id from crm.deal where not _fivetran_deleted"
	result, err := lint.RunString(context.Background(), sql, lint.Options{
		Rules: rules.All(),
		Config: &config.Config{
			Dialect: ast.Snowflake,
			Tables:  map[config.Pattern]config.Table{"crm.*": {Loader: "fivetran"}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	finding := result.Findings[0]
	fmt.Printf("%s: %s\n", finding.Rule, finding.Location.Text())

	edit := finding.Fix.Edits[0]
	fmt.Println(sql[:edit.Location.Start] + edit.NewText + sql[edit.Location.End:])
	// Output:
	// null-unsafe-delete-flag: not _fivetran_deleted
	// select id from crm.deal where not coalesce(_fivetran_deleted, false)
}

// A rule of one's own, which follows a column through a view and an aggregate.
// Package linttest tests such a rule, and package cli makes a command of it.
func ExampleRule() {
	salaryInOutput := &lint.Rule{
		Name:     "salary-in-output",
		Doc:      "A query shows a value that is made from salaries.",
		Severity: config.Error,
		Run: func(pass *lint.Pass) {
			for _, query := range pass.Project.Queries {
				for _, column := range query.Columns {
					for _, origin := range column.Origins() {
						if query.Endpoint && origin.Name == "salary" {
							pass.Report(lint.Finding{
								Location: column.Location,
								Message:  fmt.Sprintf("%s is made from %s.salary", column.Name, origin.Relation.Name),
							})
						}
					}
				}
			}
		},
	}

	const sql = `create view costs as select team, salary * 12 as yearly from hr.staff;
select team, sum(yearly) as budget from costs group by team;`
	result, err := lint.RunString(context.Background(), sql, lint.Options{Rules: []*lint.Rule{salaryInOutput}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s: %s[%s]: %s\n", f.Location, f.Severity, f.Rule, f.Message)
	}
	// Output:
	// query.sql:2:14: error[salary-in-output]: budget is made from hr.staff.salary
}
