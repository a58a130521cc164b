package govet_test

import (
	"go/token"
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/tombcheck/tombcheck/lint/govet"
	"github.com/tombcheck/tombcheck/rules"
)

func TestCallsAndIgnores(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, analysistest.TestData(), govet.Analyzer, "calls", "ignores")
}

func TestFixes(t *testing.T) {
	t.Parallel()
	analyzer := govet.New(rules.All())
	if err := analyzer.Flags.Set("unsafe-fixes", "true"); err != nil {
		t.Fatal(err)
	}
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), analyzer, "fixes")
}

func TestOnlySafeFixesByDefault(t *testing.T) {
	t.Parallel()
	for _, d := range analysistest.Run(t, analysistest.TestData(), govet.Analyzer, "fixes")[0].Diagnostics {
		if safe := d.Category == "null-unsafe-delete-flag"; safe != (len(d.SuggestedFixes) > 0) {
			t.Errorf("%s has the fixes %v", d.Message, d.SuggestedFixes)
		}
	}
}

func TestGapsAndNotes(t *testing.T) {
	t.Parallel()
	analyzer := govet.New(rules.All())
	if err := analyzer.Flags.Parse([]string{"-gaps", "-severity=note"}); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, analysistest.TestData(), analyzer, "gaps")
}

func TestFindingsPointInsideLiterals(t *testing.T) {
	t.Parallel()
	result := analysistest.Run(t, analysistest.TestData(), govet.Analyzer, "places")[0]
	source := func(pos, end token.Pos) string {
		file := result.Pass.Fset.File(pos)
		data, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(data[file.Offset(pos):file.Offset(end)])
	}
	var got []string
	for _, d := range result.Diagnostics {
		got = append(got, source(d.Pos, d.End)+" by "+source(d.Related[0].Pos, d.Related[0].End))
	}
	want := []string{
		`users by deleted_at`,
		`teams by is_deleted`,
		`users by deleted_at`,
		`users by deleted_at`,
		`\"users\" by deleted_at`,
		`us" + ("ers by deleted_at`,
		`shared.Users by deleted_at`,
		`crm.deal by crm.deal`,
		`users by deleted_at`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the findings and their evidence are at\n%q, not\n%q", got, want)
	}
}
