// Package engine runs the pipeline, from files to facts.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis"
	"github.com/tombcheck/tombcheck/internal/analysis/measure"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/bind"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Options say how a project is read.
type Options struct {
	Load    load.Options
	Parsers parse.Parsers
	// Previous holds the facts about an earlier revision, or is nil.
	Previous *facts.Project
	// Results are what was measured in the warehouse, or nil.
	Results *measure.Results
	// Redoable makes the run keep what [Run.Redo] needs and, given a cache, what [Run.Update] does.
	Redoable bool
	// Lenient makes gaps of the mistakes in the team's own rules, which are otherwise an error.
	Lenient bool
	// Cache may be nil.
	Cache *Cache
}

// An Outcome is what the pipeline made of some files.
type Outcome struct {
	Tree     *source.Tree
	Set      unit.Set
	Coverage map[*unit.Unit]*bind.Coverage
	Project  *facts.Project
	Results  *measure.Results
}

// A Run is one pass over a project.
type Run struct {
	Outcome

	opts     Options // without Previous
	loaded   unit.Set
	models   map[string]*unit.Unit // those that can be redone, by path
	bound    bind.Result
	analysis *analysis.Analysis
	updated  bool
}

// Start takes a tree through each stage in turn.
func Start(ctx context.Context, tree *source.Tree, opts Options) (*Run, error) {
	set, parsed, err := read(ctx, tree, opts)
	if err != nil {
		return nil, err
	}
	r := &Run{opts: opts, loaded: set, models: reloadable(set)}
	if r.bound, err = bind.Bind(ctx, set, parsed); err != nil {
		return nil, err
	}
	if !opts.Redoable {
		dropHooks(set)
	}
	r.analysis, err = analysis.Analyze(ctx, r.bound.Project, analysis.Options{
		Config: opts.Load.Config, Previous: analysis.NewRevision(opts.Previous), Results: opts.Results, Updatable: set.Revise != nil,
	})
	if err != nil {
		return nil, err
	}
	return r.finish(ctx, tree)
}

// finish fills in the outcome of a run that has been through the stages.
func (r *Run) finish(ctx context.Context, tree *source.Tree) (*Run, error) {
	set, a := r.loaded, r.analysis
	// A setting that fits no table may be for a project that was skipped.
	if set.SkipsProjects && len(a.Mistakes)+len(a.Notices) > 0 {
		r.opts.Load.SkipUnrelated = false
		return Start(ctx, tree, r.opts)
	}
	if len(a.Mistakes) > 0 && !r.opts.Lenient {
		return nil, asError(a.Mistakes)
	}
	set.Gaps, set.Notices = slices.Concat(set.Gaps, a.Gaps, a.Mistakes), slices.Concat(set.Notices, a.Notices)
	r.Outcome, r.opts.Previous = Outcome{tree, set, r.bound.Coverage, a.Project, r.opts.Results}, nil
	return r, nil
}

// dropHooks frees the text of hooks once they are bound. Most only grant or tune, and can be
// longer than their models.
func dropHooks(set unit.Set) {
	for _, u := range set.Units {
		for i := range u.Variants {
			u.Variants[i].PreHooks, u.Variants[i].PostHooks = nil, nil
		}
	}
}

// asError gives a line to each mistake, in order of place.
func asError(mistakes []facts.Gap) error {
	slices.SortFunc(mistakes, func(a, b facts.Gap) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Reason, b.Reason))
	})
	var errs []error
	for _, m := range slices.Compact(mistakes) {
		errs = append(errs, fmt.Errorf("%s: %s", m.Location, m.Reason))
	}
	return errors.Join(errs...)
}

// read does the stages that can use the cache.
func read(ctx context.Context, tree *source.Tree, opts Options) (set unit.Set, parsed []parse.Unit, err error) {
	takeBack := opts.Cache.lend(tree, &opts)
	defer func() { takeBack(err == nil) }()
	if set, err = load.Load(ctx, tree, opts.Load); err != nil {
		return set, nil, err
	}
	if !opts.Redoable {
		dropLoaders(&set)
	}
	parsed, err = parse.Units(ctx, slices.Concat(set.Units, set.Hints), opts.Parsers)
	return set, parsed, err
}

// dropLoaders frees all of the project's YAML and macros, which Revise and Reload hold on to.
func dropLoaders(set *unit.Set) {
	set.Revise = nil
	for _, u := range set.Units {
		u.Reload = nil
	}
}

func reloadable(set unit.Set) map[string]*unit.Unit {
	models := map[string]*unit.Unit{}
	for _, u := range set.Units {
		if u.Reload != nil {
			models[u.Location.Path()] = u
		}
	}
	return models
}

// CanRedo reports whether a path is that of a model which [Run.Redo] can read again.
func (r *Run) CanRedo(path string) bool { return r.models[path] != nil }

// Redo takes a new version of one model through the stages, with the rest of the project
// as it was. The outcome is nil if the model is now disabled. Calls must not overlap.
func (r *Run) Redo(ctx context.Context, tree *source.Tree, path string) (*Outcome, error) {
	model := r.models[path].Reload(ctx, tree)
	if model == nil {
		return nil, ctx.Err()
	}
	set := unit.Set{Units: []*unit.Unit{model}}
	parsed, err := parse.Units(ctx, set.Units, r.opts.Parsers)
	if err != nil {
		return nil, err
	}
	bound := r.bound.Rebind(parsed[0])
	return &Outcome{tree, set, bound.Coverage, r.analysis.Redo(bound.Project), r.Results}, nil
}
