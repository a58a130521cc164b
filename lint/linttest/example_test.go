package linttest_test

import (
	"context"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/linttest"
)

// Test a rule against SQL whose comments say what it should find. The last line
// wants a finding that the rule does not make, so the test fails there.
func ExampleRun() {
	salaryInOutput := &lint.Rule{
		Name: "salary-in-output",
		Run: func(pass *lint.Pass) {
			for _, query := range pass.Project.Queries {
				for _, column := range query.Columns {
					for _, origin := range column.Origins() {
						if query.Endpoint && origin.Name == "salary" {
							pass.Report(lint.Finding{Location: column.Location, Message: column.Name + " is made from salaries"})
						}
					}
				}
			}
		},
	}
	project := fstest.MapFS{"costs.sql": {Data: []byte(`
create view costs as select team, salary * 12 as yearly from hr.staff;
select sum(yearly) as budget from costs;   -- want "budget is made from salaries"
select team from costs where yearly > 0;   -- want "team is made from salaries"`)}}

	var t printingT // a test passes its own *testing.T
	linttest.Run(t, project, lint.Options{Rules: []*lint.Rule{salaryInOutput}})
	// Output:
	// costs.sql:4: nothing matches "team is made from salaries"
}

// printingT prints a test's failures.
type printingT struct{ testing.TB }

func (printingT) Helper()                           {}
func (printingT) Context() context.Context          { return context.Background() }
func (printingT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
