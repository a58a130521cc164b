package lsp

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tombcheck/tombcheck/internal/command/deletemap"
	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// An analysis is the outcome of checking one whole project.
type analysis struct {
	Project
	documents map[string]*document // those that were open

	// err says why it could not be checked, with paths that start from errDir.
	err    error
	errDir string

	result    *lint.Result
	notices   []string
	files     map[string]fileReport // by name
	models    map[string]bool       // the names of those in SQL
	reads     *readLog
	deleteMap func() []*deletemap.Table

	// inUse is held by those who read the result's facts, which an update changes.
	inUse  sync.RWMutex
	usedUp bool
	// released is set once it has given up its result: see release.go.
	released atomic.Bool
}

// analyseChanges keeps the analyses up to date until ctx ends.
func (s *server) analyseChanges(ctx context.Context) {
	for ctx.Err() == nil {
		ctx, cancel := context.WithCancel(ctx)
		if r := s.session.begin(ctx, cancel); r != nil {
			analyses := r.analyseSafely(ctx, s.opts)
			s.session.finish(r, analyses, ctx.Err() != nil && slices.ContainsFunc(analyses, func(a *analysis) bool { return a.err != nil }))
		}
		cancel()
	}
}

// analyseSafely is like analyse, but a panic only fails every project until the next change.
func (r *round) analyseSafely(ctx context.Context, opts Options) (analyses []*analysis) {
	err := fault.Guard(func() error {
		analyses = r.analyse(ctx, opts)
		return nil
	})
	if err != nil {
		for _, group := range byRoot(r.paths()) {
			analyses = append(analyses, &analysis{Project: group.project(), err: err, errDir: opts.Dir})
		}
	}
	return analyses
}

// analyse returns an analysis of each project, and repeats only those that a change can affect.
func (r *round) analyse(ctx context.Context, opts Options) []*analysis {
	paths := r.paths()
	var valid []*analysis
	for _, a := range r.analyses {
		if !r.affects(a) {
			valid = append(valid, a)
		} else if next := r.update(ctx, a); next != nil {
			valid = append(valid, next)
		} else if ctx.Err() == nil && a.isLarge() {
			a.release()
		}
	}
	if len(valid) == len(r.analyses) && slices.Equal(paths, r.analysed) {
		return valid
	}
	var analyses []*analysis
	for _, group := range byRoot(paths) {
		projects, err := opts.Open(ctx, group.paths)
		if err != nil {
			analyses = append(analyses, &analysis{Project: group.project(), err: err, errDir: opts.Dir})
			continue
		}
		for _, p := range projects {
			if slices.ContainsFunc(analyses, func(a *analysis) bool { return a.Root == p.Root }) {
				continue // it also lies in an earlier folder
			}
			if i := slices.IndexFunc(valid, func(a *analysis) bool { return a.Root == p.Root && slices.Equal(a.Paths, p.Paths) }); i >= 0 {
				analyses = append(analyses, valid[i])
			} else {
				p.Options.Cache, p.Options.SkipUnrelated = r.cacheOf(p.Root), true
				analyses, r.checked = append(analyses, analyse(ctx, p, r.documents)), true
			}
		}
	}
	return analyses
}

// cacheOf returns the cache that the last analysis of a root used, or a new one. A panic
// can have left that half changed.
func (r *round) cacheOf(root workspace.Root) *lint.Cache {
	for _, a := range r.analyses {
		if a.Root == root && a.Options.Cache != nil && !fault.Is(a.err) {
			return a.Options.Cache
		}
	}
	return &lint.Cache{}
}

func (r *round) affects(a *analysis) bool {
	for path := range r.changed {
		if a.dependsOn(path) {
			return true
		}
	}
	return false
}

// A group is the paths of one root. Each is opened alone, so that a fault in one
// configuration does not stop the others.
type group struct {
	root  workspace.Root
	paths []string
}

func byRoot(paths []string) []group {
	var groups []group
	for _, path := range paths {
		root := workspace.RootOf(path)
		i := slices.IndexFunc(groups, func(g group) bool { return g.root == root })
		if i < 0 {
			i, groups = len(groups), append(groups, group{root: root})
		}
		groups[i].paths = append(groups[i].paths, path)
	}
	return groups
}

// project returns what is known of a group that could not be opened.
func (g group) project() Project {
	scope := &workspace.Scope{Root: g.root}
	for _, path := range g.paths {
		scope.Paths = append(scope.Paths, workspace.Rel(g.root.Dir, path))
	}
	return Project{Scope: scope}
}

func analyse(ctx context.Context, p Project, documents map[string]*document) *analysis {
	a := &analysis{Project: p, documents: documents, errDir: p.Dir}
	a.reads = newReadLog(a.overlay(documents))
	a.take(lint.Run(ctx, a.reads, a.options()))
	return a
}

func (a *analysis) options() lint.Options {
	options := a.Options
	options.Recheckable = true
	// An open folder that has been deleted must not stop the others of its root.
	options.Paths = slices.DeleteFunc(slices.Clone(options.Paths), func(name string) bool {
		_, err := fs.Stat(a.reads, name)
		return err != nil
	})
	return options
}

// take completes an analysis with what its run gave.
func (a *analysis) take(result *lint.Result, err error) {
	if a.result, a.err = result, err; err != nil {
		return
	}
	a.notices, a.files, a.models = result.Notices, a.byFile(result), map[string]bool{}
	for _, r := range result.Project.Relations {
		if name := r.Location.Path(); r.Kind == facts.Model && strings.HasSuffix(name, ".sql") {
			a.models[name] = true
		}
	}
	a.deleteMap = sync.OnceValue(func() []*deletemap.Table { return deletemap.Build(result.Project, deletemap.Options{}) })
}

// name returns the name of an absolute path in the project's file system.
func (a *analysis) name(path string) string { return workspace.Rel(a.Dir, path) }

// overlay returns the project's files as the editor has them.
func (a *analysis) overlay(documents map[string]*document) fs.FS {
	files := map[string][]byte{}
	for path, doc := range documents {
		if workspace.Within(path, a.Dir) && (!a.Shallow || filepath.Dir(path) == a.Dir) {
			files[a.name(path)] = []byte(doc.text)
		}
	}
	return workspace.Unsaved(a.FS(), files)
}

// dependsOn reports whether a change to a file or folder could change the analysis.
func (a *analysis) dependsOn(path string) bool {
	if a.err != nil || config.IsFileName(filepath.Base(path)) || slices.Contains(a.Settings, path) || a.IsGitIndex(path) {
		return true
	}
	return workspace.Within(path, a.Dir) && a.reads.dependsOn(a.name(path))
}

// saw reports whether the analysis is of this version of a document.
func (a *analysis) saw(doc *document) bool {
	if seen := a.documents[doc.path]; seen != nil {
		return seen.text == doc.text || !a.dependsOn(doc.path)
	}
	return doc.saved || !a.dependsOn(doc.path)
}

// sawCodeOf reports whether the analysis is of a version that differs at most in comments.
func (a *analysis) sawCodeOf(doc *document) bool {
	if seen := a.documents[doc.path]; seen != nil && seen.original() == doc.original() {
		return true
	}
	return a.saw(doc.original())
}
