package lint_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/lint"
)

// trapped is a file system that panics when one of its files is opened.
type trapped struct {
	files fs.FS
	trap  string
}

func (t trapped) Open(name string) (fs.File, error) {
	if name == t.trap {
		panic("trapped")
	}
	return t.files.Open(name)
}

func expectBug(t *testing.T, result *lint.Result, err error) {
	t.Helper()
	if result != nil || err == nil {
		t.Fatalf("got %v and %v, want only an error", result, err)
	}
	for _, want := range []string{"internal error: trapped, in lint_test.trapped.Open (panic_test.go:", "a bug in tombcheck", "report it"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q lacks %q", err, want)
		}
	}
}

func TestPanicOutsideOneFilesStagesIsAnError(t *testing.T) {
	project := files(".tombcheck.yml", "", "a.sql", "select 1", "b.sql", "select 2")
	// The settings are read by the caller's goroutine, and scripts by workers.
	for _, trap := range []string{".tombcheck.yml", "b.sql"} {
		result, err := lint.Run(t.Context(), trapped{project, trap}, lint.Options{})
		expectBug(t, result, err)
	}
}

func TestPanicUsesUpARun(t *testing.T) {
	const model = "models/a.sql"
	project := files("dbt_project.yml", "name: shop", model, "select 1 as id")
	opts := lint.Options{Recheckable: true, Cache: &lint.Cache{}}
	update := func(r *lint.Result, fsys fs.FS) (*lint.Result, error) {
		return r.Update(t.Context(), fsys, []string{model}, opts)
	}
	recheck := func(r *lint.Result, fsys fs.FS) (*lint.Result, error) { return r.Recheck(t.Context(), fsys, model) }
	for _, try := range []func(*lint.Result, fs.FS) (*lint.Result, error){update, recheck} {
		first, err := lint.Run(t.Context(), project, opts)
		if err != nil {
			t.Fatal(err)
		}
		result, err := try(first, trapped{project, model})
		expectBug(t, result, err)
		if _, err := try(first, project); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("after a panic, got %v", err)
		}
	}
}
