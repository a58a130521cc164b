package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tombcheck/tombcheck/internal/baseline"
	"github.com/tombcheck/tombcheck/internal/wording"
	"github.com/tombcheck/tombcheck/internal/workspace"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A baselineFile is a baseline with what the run has learnt about its entries.
// Several projects can share one.
type baselineFile struct {
	entries baseline.Baseline
	root    workspace.Root    // of the file itself
	covered baseline.Baseline // the entries for files that were checked
	found   baseline.Baseline // the findings that there are now
}

// oldFindings tells which of a project's findings are not to be reported.
type oldFindings struct {
	check    *check
	project  *project
	file     *baselineFile      // nil without a baseline
	revision *baseline.Revision // nil without --new-since
	// unchanged is set if the revision is the same as the files, and so was not linted.
	unchanged bool
}

// withRoots adds the whole root of each path, since a new finding can be anywhere in it.
func withRoots(paths []string) []string {
	all := slices.Clone(paths)
	for _, path := range paths {
		if root := workspace.RootOf(path); !root.Shallow {
			all = append(all, root.Dir)
		}
	}
	return all
}

func (c *check) oldFindings(ctx context.Context, p *project) (*oldFindings, error) {
	old := &oldFindings{check: c, project: p}
	var err error
	if old.file, err = c.openBaseline(p); err != nil {
		return nil, err
	}
	if c.newSince != "" {
		if err := old.lintRevision(ctx); err != nil {
			return nil, fmt.Errorf("--new-since %s: %w", c.newSince, err)
		}
	}
	return old, nil
}

// openBaseline returns the baseline that applies to a project, if any does.
func (c *check) openBaseline(p *project) (*baselineFile, error) {
	var path string
	switch {
	case c.writeTo != "":
		path = c.abs(c.writeTo)
	case c.baseline != "":
		path = c.abs(c.baseline)
	case p.Config.Baseline != "" && !c.given("baseline"):
		path = p.Abs(p.Config.Baseline)
	default:
		return nil, nil
	}
	if c.baselines[path] == nil {
		entries, err := readBaseline(path, c.writeTo != "")
		if err != nil {
			return nil, fmt.Errorf("baseline %s: %w", c.display(path), err)
		}
		c.baselines[path] = &baselineFile{entries, workspace.RootOf(path), baseline.Baseline{}, baseline.Baseline{}}
	}
	return c.baselines[path], nil
}

// readBaseline reads a baseline. One that is about to be renewed may be absent or
// damaged, but it may not be some other file.
func readBaseline(path string, renewing bool) (baseline.Baseline, error) {
	switch info, err := os.Stat(path); {
	case renewing && (err != nil || !info.Mode().IsRegular()):
		return baseline.Baseline{}, nil //nolint:nilerr // the write reports what is wrong
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("no such file: create it with --write-baseline")
	}
	text, err := workspace.ReadText(path)
	if err != nil {
		return nil, err
	}
	entries, err := baseline.Parse(text)
	if renewing && !errors.Is(err, baseline.ErrOtherFile) {
		return entries, nil
	}
	return entries, err
}

// lintRevision lints the project as it was, with today's settings: a change of
// settings is not a change of code.
func (o *oldFindings) lintRevision(ctx context.Context) error {
	p := o.project
	defer o.check.progress("analysing " + o.check.newSince)()
	files, err := p.Revert(ctx, o.check.newSince)
	if err != nil {
		return err
	}
	o.revision = &baseline.Revision{Added: map[string]bool{}, Removed: map[string]bool{}}
	if o.unchanged = len(files) == 0; o.unchanged {
		return nil
	}
	for name, data := range files {
		_, err := fs.Stat(p.fsys, name)
		o.revision.Added[name], o.revision.Removed[name] = data == nil, err != nil
	}
	options := p.options
	options.Paths = nil
	result, err := lint.Run(ctx, workspace.Overlay(p.FS(), files), options)
	if err != nil {
		return err
	}
	o.revision.Findings, o.revision.Gaps = result.Findings, result.Coverage.Gaps
	p.options.Previous = result.Project // a removed filter is often the only mention of its marker
	return nil
}

// anchor returns the folder that the baseline's paths start from: the root that
// the file lies in or, if the project is not in that, the project's own.
func (o *oldFindings) anchor() workspace.Root {
	if root := o.file.root; !root.Shallow && workspace.Within(o.project.Dir, root.Dir) {
		return root
	}
	return o.project.Root
}

func (o *oldFindings) entry(f lint.Finding) baseline.Entry {
	path := workspace.Rel(o.anchor().Dir, o.project.Abs(f.Location.Path()))
	return baseline.Entry{Path: path, Rule: f.Rule, Fingerprint: f.Fingerprint}
}

// named reports whether a place is in a path that the user gave.
func (o *oldFindings) named(at facts.Location) bool {
	path := o.project.Abs(at.Path())
	for !o.check.named[path] && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return o.check.named[path]
}

// sort divides findings into the new ones, those that the baseline lists, and
// those that the revision has.
func (o *oldFindings) sort(findings []lint.Finding) (fresh, listed, earlier []lint.Finding) {
	var inRevision []bool
	if o.revision != nil {
		inRevision = o.revision.Has(findings)
	}
	for i, f := range findings {
		switch {
		case o.file != nil && o.check.writeTo == "" && o.file.entries[o.entry(f)]:
			listed = append(listed, f)
		case o.revision != nil && (o.unchanged || inRevision[i]) && !o.named(f.Location):
			earlier = append(earlier, f)
		default:
			fresh = append(fresh, f)
		}
	}
	return fresh, listed, earlier
}

func (o *oldFindings) fresh(findings []lint.Finding) []lint.Finding {
	fresh, _, _ := o.sort(findings)
	return fresh
}

// settle takes the project's final findings, records the old ones, and returns the rest.
func (o *oldFindings) settle(findings []lint.Finding) []lint.Finding {
	c := o.check
	hidden := func(f lint.Finding) bool { return f.Severity < c.least }
	fresh, listed, earlier := o.sort(findings)
	if c.writeTo != "" {
		listed = slices.DeleteFunc(slices.Clone(fresh), hidden)
		fresh = slices.DeleteFunc(fresh, func(f lint.Finding) bool { return !hidden(f) })
	}
	if o.file != nil {
		for _, f := range listed {
			o.file.found[o.entry(f)] = true
		}
		anchor := o.anchor()
		for e := range o.file.entries {
			if o.project.Covers(workspace.Rel(o.project.Dir, anchor.Abs(e.Path))) {
				o.file.covered[e] = true
			}
		}
	}
	c.report.Baselined += len(slices.DeleteFunc(listed, hidden))
	c.report.Old += len(slices.DeleteFunc(earlier, hidden))
	return fresh
}

// hasNewGap reports whether any gap counts for --fail-on-gaps.
func (o *oldFindings) hasNewGap(gaps []facts.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap facts.Gap) bool {
		return o.revision == nil || o.named(gap.Location) || !o.unchanged && !o.revision.HasGap(gap)
	})
}

// settleBaselines counts the stale entries or, for --write-baseline, replaces them.
// Entries for files that this run did not cover stay as they are.
func (c *check) settleBaselines() error {
	for _, file := range c.baselines {
		maps.DeleteFunc(file.covered, func(e baseline.Entry, _ bool) bool { return file.found[e] })
		if c.writeTo == "" {
			c.report.Stale += len(file.covered)
			continue
		}
		maps.DeleteFunc(file.entries, func(e baseline.Entry, _ bool) bool { return file.covered[e] })
		maps.Copy(file.entries, file.found)
		if err := writeFile(c.writeTo, file.entries.Format()); err != nil {
			return err
		}
		c.notice("wrote %s to %s", wording.Count(len(file.entries), "finding"), c.writeTo)
	}
	return nil
}
