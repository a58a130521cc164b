package cli_test

import (
	"context"
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/cli"
	"github.com/tombcheck/tombcheck/rules"
)

// A tombcheck binary with one more rule. It can be configured, ignored, baselined
// and explained like the others.
func Example() {
	salaryInOutput := &lint.Rule{
		Name: "salary-in-output",
		Doc:  "A query shows a value that is made from salaries.",
		Run:  func(*lint.Pass) { /* as in the example of lint.Rule */ },
	}
	command := cli.Command{Rules: append(rules.All(), salaryInOutput)}

	// A main function calls command.Main(), which takes the process's arguments and exits.
	code := command.Run(context.Background(), []string{"explain", "salary-in-output"})
	fmt.Println("exit code", code)
	// Output:
	// salary-in-output (warning)
	//
	// A query shows a value that is made from salaries.
	// exit code 0
}
