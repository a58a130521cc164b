package linttest_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/linttest"
)

// recorder keeps the failures that would otherwise fail the test.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestMissingAndExtraFindingsBothFail(t *testing.T) {
	everyRead := &lint.Rule{Name: "read", Run: func(pass *lint.Pass) {
		for _, q := range pass.Project.Queries {
			for _, read := range q.Reads {
				pass.Report(lint.Finding{Location: read.Location, Message: "reads " + read.Relation.Name})
			}
		}
	}}
	const sql = "select 1 from a; -- want `warning\\[read]: reads a`\nselect 1 from b;\nselect 1; -- want \"reads c\"\nselec; -- want \"gap:\""
	r := &recorder{TB: t}
	linttest.Run(r, fstest.MapFS{"q.sql": {Data: []byte(sql)}}, lint.Options{Rules: []*lint.Rule{everyRead}})
	if want := []string{"q.sql:2:15: unexpected warning[read]: reads b", `q.sql:3: nothing matches "reads c"`}; !slices.Equal(r.failures, want) {
		t.Errorf("got %q, want %q", r.failures, want)
	}
}
