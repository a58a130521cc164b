package cli

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tombcheck/tombcheck/internal/command/baseline"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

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

// lintRevision lints the project as it was, with today's settings: a change of
// settings is not a change of code.
func (o *oldFindings) lintRevision(ctx context.Context) error {
	p := o.project
	defer o.check.progress("analysing " + o.check.newSince)()
	files, err := p.Revert(ctx, o.check.newSince)
	if err != nil {
		return err
	}
	o.revision = &baseline.Revision{Added: map[string]bool{}, Removed: map[string]bool{}, Edited: map[string]string{}}
	if o.unchanged = len(files) == 0; o.unchanged {
		return nil
	}
	for name, data := range files {
		_, err := fs.Stat(p.fsys, name)
		o.revision.Added[name], o.revision.Removed[name] = data == nil, err != nil
		if data != nil && err == nil {
			o.revision.Edited[name] = source.Head(p.fsys, name, source.MaxFileSize)
		}
	}
	for _, name := range p.options.Config.Evidence {
		delete(files, name) // nor is a new measurement
	}
	options := p.options
	options.Paths, options.Lenient = nil, true
	result, err := lint.Run(ctx, workspace.Overlay(p.FS(), files), options)
	if err != nil {
		return err
	}
	o.revision.Findings, o.revision.Gaps = result.Findings, result.Coverage.Gaps
	p.options.Previous = result.Project // a removed filter is often the only mention of its marker
	// An update uses up the revision's facts, which each round of fixes would need again.
	if !o.check.fix && !o.check.diff {
		p.earlier, p.changed = result, slices.Collect(maps.Keys(files))
	}
	return nil
}

// named reports whether a place is in a path that the user gave.
func (o *oldFindings) named(at facts.Location) bool {
	path := o.project.Abs(at.Path())
	for !o.check.named[path] && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return o.check.named[path]
}

// hasNewGap reports whether any gap counts for --fail-on-gaps.
func (o *oldFindings) hasNewGap(gaps []facts.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap facts.Gap) bool {
		return o.revision == nil || o.named(gap.Location) || !o.unchanged && !o.revision.HasGap(gap)
	})
}
