package rules_test

import (
	"testing"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/linttest"
	"github.com/tombcheck/tombcheck/rules"
)

func TestRules(t *testing.T) {
	linttest.RunArchives(t, "testdata/*.txtar", lint.Options{Rules: rules.All()})
}
