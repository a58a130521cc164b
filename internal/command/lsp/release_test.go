package lsp

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/lint"
)

// A trial is a session whose rounds a test drives by hand.
type trial struct {
	*session
	dir  string
	opts Options
}

// startTrial analyses a dbt project with one model, beside a script of some queries.
func startTrial(t *testing.T, queries int) (trial, *analysis) {
	t.Helper()
	dir := resolve(t.TempDir())
	err := os.CopyFS(dir, fstest.MapFS{
		"dbt_project.yml": {Data: []byte("name: shop")},
		"models/a.sql":    {Data: []byte("select 1")},
		"asked.sql":       {Data: []byte(strings.Repeat("select id from orders;\n", queries))},
	})
	if err != nil {
		t.Fatal(err)
	}
	project := Project{
		Scope: &workspace.Scope{Root: workspace.Root{Dir: dir}, Paths: []string{"."}},
		Shown: func(r *lint.Result) []lint.Finding { return r.Findings },
	}
	s := trial{newSession(), dir, Options{Open: func(context.Context, []string) ([]Project, error) { return []Project{project}, nil }}}
	s.changeFolders([]folder{{dir, dir}}, nil)
	return s, s.wholeRound(t)
}

func (s trial) write(name, text string) {
	s.edit(&document{path: filepath.Join(s.dir, name), text: text})
}

func (s trial) wholeRound(t *testing.T) *analysis {
	t.Helper()
	r := s.begin(t.Context(), func() {})
	analyses := r.analyse(t.Context(), s.opts)
	if s.finish(r, analyses, false); analyses[0].err != nil {
		t.Fatal(analyses[0].err)
	}
	return analyses[0]
}

// beginNewRun makes an edit that is no update, and begins its round, which later edits can cancel.
func (s trial) beginNewRun(t *testing.T) (context.Context, *round) {
	t.Helper()
	s.write("dbt_project.yml", "name: other")
	ctx, cancel := context.WithCancel(t.Context())
	return ctx, s.begin(ctx, cancel)
}

func TestOnlyANewRunOfALargeProjectReleasesTheLast(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		queries    int
		file, text string
		want       bool
	}{
		"a small project":  {1, "dbt_project.yml", "name: other", false},
		"an update":        {largeProject, "models/a.sql", "select 2", false},
		"the project file": {largeProject, "dbt_project.yml", "name: other", true},
		"a new plain name": {largeProject, "models/a.sql", "select * from raw.other", true},
	} {
		s, first := startTrial(t, c.queries)
		s.write(c.file, c.text)
		if s.wholeRound(t); (first.result == nil) != c.want {
			t.Errorf("%s: want released to be %v", name, c.want)
		}
	}
}

func TestARoundThatWasCancelledReleasesNothing(t *testing.T) {
	t.Parallel()
	s, first := startTrial(t, largeProject)
	ctx, r := s.beginNewRun(t)
	s.write("models/a.sql", "select 2")
	if r.analyse(ctx, s.opts); first.result == nil {
		t.Error("the model has nothing to be rechecked against")
	}
}

func TestAModelWaitsForTheRunThatReplacesAReleasedOne(t *testing.T) {
	t.Parallel()
	s, first := startTrial(t, largeProject)
	ctx, r := s.beginNewRun(t)
	r.analyse(ctx, s.opts)

	model := filepath.Join(s.dir, "models", "a.sql")
	if s.write("models/a.sql", "select 2"); ctx.Err() != nil {
		t.Error("typing in the model cancelled the run")
	}
	if _, known := s.snapshot().diagnose(t.Context(), model); known {
		t.Error("the model has diagnostics from a released analysis")
	}
	if s.write("dbt_project.yml", "name: shop"); ctx.Err() == nil {
		t.Error("a stale run went on")
	}
	s.finish(r, nil, true)
	next := s.wholeRound(t)
	if _, known := s.snapshot().diagnose(t.Context(), model); !known || next == first {
		t.Error("no run followed the one that was cancelled")
	}
}
