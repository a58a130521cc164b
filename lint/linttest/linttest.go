// Package linttest tests rules against example projects.
//
// A line of an example states the findings that start on it in a comment:
//
//	select id from raw.deal -- want "missing-delete-filter"
//
// Each quoted string is a regular expression that must match one finding, written
// as "severity[rule]: message", or one gap, written as "gap: reason". A finding or
// gap that nothing wants fails the test, like a wanted one that is missing. The
// comment can start with --, #, // or {#.
package linttest

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Run lints the project in fsys and checks the result against its want comments.
func Run(tb testing.TB, fsys fs.FS, opts lint.Options) *lint.Result {
	tb.Helper()
	wants, err := readWants(fsys)
	if err != nil {
		tb.Fatal(err)
	}
	result, err := lint.Run(tb.Context(), fsys, opts)
	if err != nil {
		tb.Fatal(err)
	}
	match := func(at facts.Location, text string) {
		tb.Helper()
		start, _ := at.Range()
		i := slices.IndexFunc(wants, func(w want) bool { return w.path == at.Path() && w.line == start.Line && w.pattern.MatchString(text) })
		if i < 0 {
			tb.Errorf("%s: unexpected %s", at, text)
			return
		}
		wants = slices.Delete(wants, i, i+1)
	}
	for _, f := range result.Findings {
		match(f.Location, fmt.Sprintf("%s[%s]: %s", f.Severity, f.Rule, f.Message))
	}
	for _, gap := range result.Coverage.Gaps {
		match(gap.Location, "gap: "+gap.Reason)
	}
	for _, w := range wants {
		tb.Errorf("%s:%d: nothing matches %q", w.path, w.line, w.pattern)
	}
	return result
}

// RunArchives calls [Run], as a subtest, for each txtar archive that matches a glob.
// An archive can hold a .tombcheck.yml.
func RunArchives(t *testing.T, glob string, opts lint.Options) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archive matches %s", glob)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fsys, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			Run(t, fsys, opts)
		})
	}
}

type want struct {
	path    string
	line    int
	pattern *regexp.Regexp
}

func readWants(fsys fs.FS) ([]want, error) {
	comment := regexp.MustCompile("(?:--|#|//) want ([\"`].*)")
	var wants []want
	err := fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, path)
		if err != nil {
			return err
		}
		for i, line := range strings.Split(string(data), "\n") {
			match := comment.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			patterns, err := readPatterns(match[1])
			if err != nil {
				return fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
			for _, pattern := range patterns {
				wants = append(wants, want{path, i + 1, pattern})
			}
		}
		return nil
	})
	return wants, err
}

// readPatterns compiles the Go string literals at the start of a text.
func readPatterns(text string) ([]*regexp.Regexp, error) {
	var patterns []*regexp.Regexp
	for strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "`") {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return nil, fmt.Errorf("want %s: %w", text, err)
		}
		source, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, err
		}
		patterns, text = append(patterns, pattern), strings.TrimSpace(text[len(quoted):])
	}
	return patterns, nil
}
