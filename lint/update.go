package lint

import (
	"context"
	"errors"
	"io/fs"
	"reflect"
	"slices"

	"github.com/tombcheck/tombcheck/internal/engine"
)

// Update returns what [Run] would, for a file system that differs from the result's in the
// changed files at most. It reads only those, and analyses only the queries that they bear on.
//
// It takes most edits of dbt's models and macros, of documentation in its YAML and of scripts
// that only query, if the run was [Options.Recheckable] and had a Cache.
// Otherwise it returns [errors.ErrUnsupported], and you must call Run. So it does if
// the options differ from the run's in more than Rules, Previous and Lenient, or a result is
// updated twice.
//
// After any other outcome, this result's Project is used up: nothing may read it during the
// call or after it. It can still serve as Previous in opts, and the findings stay as they are.
func (result *Result) Update(ctx context.Context, fsys fs.FS, changed []string, opts Options) (*Result, error) {
	r := result.recheck
	if r == nil {
		return nil, errors.ErrUnsupported
	}
	return r.alone(func() (*Result, error) { return r.update(ctx, fsys, changed, opts) })
}

func (r *recheck) update(ctx context.Context, fsys fs.FS, changed []string, opts Options) (*Result, error) {
	if err := errors.Join(opts.validate(fsys), checkStated(r.config, opts.Rules)); err != nil {
		return nil, err
	}
	if r.run == nil || !r.loadsAlike(opts) {
		return nil, errors.ErrUnsupported
	}
	run, err := r.run.Update(ctx, engine.Change{FS: fsys, Paths: changed, Previous: opts.Previous, Lenient: opts.Lenient})
	if !errors.Is(err, errors.ErrUnsupported) {
		r.run = nil
	}
	if err != nil {
		return nil, err
	}
	return report(ctx, run, r.config, opts, r.ignores)
}

// loadsAlike reports whether other options would have the files read as the run's did.
func (r *recheck) loadsAlike(opts Options) bool {
	was := r.opts
	return was.Config == opts.Config && was.Cache == opts.Cache && was.SkipUnrelated == opts.SkipUnrelated &&
		was.Target == opts.Target && was.Schema == opts.Schema && reflect.DeepEqual(was.Vars, opts.Vars) &&
		reflect.DeepEqual(was.Parser, opts.Parser) && reflect.DeepEqual(was.Fallbacks, opts.Fallbacks) &&
		(slices.Equal(was.Paths, opts.Paths) || len(was.Paths) == 0 && r.meansAll(opts.Paths))
}

// meansAll reports whether naming some paths is like naming none, to a run that named none.
func (r *recheck) meansAll(paths []string) bool {
	return slices.Contains(paths, ".") && !slices.ContainsFunc(paths, func(path string) bool { return !r.run.Set.Reaches(path) })
}
