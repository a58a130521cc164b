package govet_test

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/passes/printf"

	"github.com/tombcheck/tombcheck/lint/govet"
)

// The main function of a linter that runs tombcheck beside other analyzers.
func Example() {
	multichecker.Main(govet.Analyzer, printf.Analyzer)
}
