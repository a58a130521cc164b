package lint

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/internal/engine"
	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A recheck is what a result keeps of its run, for [Result.Recheck] and [Result.Update].
type recheck struct {
	sync.Mutex
	run     *engine.Run // nil once an update has used it up, or a panic has spoilt it
	opts    Options
	config  *config.Config
	ignores ignoreIndex
}

// alone calls f with the run to itself. A panic can leave the run half changed, so it is then given up.
func (r *recheck) alone(f func() (*Result, error)) (*Result, error) {
	r.Lock()
	defer r.Unlock()
	result, err := guarded(f)
	if fault.Is(err) {
		r.run = nil
	}
	return result, err
}

// Recheck returns the findings and gaps in a new version of one dbt model, in a
// small part of the time that a run takes. The rest of the project, and the
// evidence of markers, are taken to be as they were, so follow it with a run to see
// the edit's effects elsewhere. It returns [errors.ErrUnsupported] if the path is
// not a model's, or the run was not [Options.Recheckable].
func (result *Result) Recheck(ctx context.Context, fsys fs.FS, path string) (*Result, error) {
	r := result.recheck
	if r == nil {
		return nil, errors.ErrUnsupported
	}
	return r.alone(func() (*Result, error) { return r.redo(ctx, fsys, path, result.Project) })
}

func (r *recheck) redo(ctx context.Context, fsys fs.FS, path string, project *facts.Project) (*Result, error) {
	if r.run == nil || !r.run.CanRedo(path) {
		return nil, errors.ErrUnsupported
	}
	outcome, err := r.run.Redo(ctx, &source.Tree{FS: fsys}, path)
	if err != nil {
		return nil, err
	}
	if outcome == nil {
		return &Result{Coverage: Coverage{Disabled: 1, DisabledPaths: []string{path}}, Project: project}, nil
	}
	_, ignoring := ignoreIndex(nil).update(outcome.Tree)
	redone, err := judge(outcome, r.config, r.opts.Rules, []string{path}, ignoring)
	if err != nil {
		return nil, err
	}
	// A finding in a macro depends on its other callers too.
	redone.Findings = slices.DeleteFunc(redone.Findings, func(f Finding) bool { return f.Location.Path() != path })
	return redone, nil
}
