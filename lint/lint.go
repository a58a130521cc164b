// Package lint finds out where a warehouse's deleted rows and personal data end
// up, from its source files alone, and runs rules over what it found.
//
// [Run] never prints, exits, writes a file or uses the network, and several runs
// can go on at once.
package lint

import (
	"context"
	"io/fs"
	"slices"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/analysis/measure"
	"github.com/tombcheck/tombcheck/internal/engine"
	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Run analyses the files of fsys and applies the rules. A file that cannot be
// read is a gap in the coverage, not an error. Bad options or settings are
// errors, and so is a panic in a rule, or in a stage that spans files.
func Run(ctx context.Context, fsys fs.FS, opts Options) (*Result, error) {
	return guarded(func() (*Result, error) { return runStages(ctx, fsys, opts) })
}

// guarded returns what f does, or an error for its panic.
func guarded(f func() (*Result, error)) (result *Result, err error) {
	err = fault.Guard(func() error {
		result, err = f()
		return err
	})
	return result, err
}

func runStages(ctx context.Context, fsys fs.FS, opts Options) (*Result, error) {
	if err := opts.validate(fsys); err != nil {
		return nil, err
	}
	tree := &source.Tree{FS: fsys}
	cfg, err := settings(tree, opts.Config)
	if err != nil {
		return nil, err
	}
	if err := checkStated(cfg, opts.Rules); err != nil {
		return nil, err
	}
	results, err := measure.Read(tree, cfg.Evidence)
	if err != nil {
		return nil, err
	}
	run, err := engine.Start(ctx, tree, engine.Options{
		Load: load.Options{
			Config: cfg, Vars: opts.Vars, Target: opts.Target, Schema: opts.Schema, Paths: opts.Paths, SkipUnrelated: opts.SkipUnrelated,
		},
		Parsers:  parse.Parsers{Only: opts.Parser, Fallbacks: opts.Fallbacks},
		Results:  results,
		Previous: opts.Previous, Redoable: opts.Recheckable, Lenient: opts.Lenient,
		Cache: opts.Cache.forEngine(),
	})
	if err != nil {
		return nil, err
	}
	return report(ctx, run, cfg, opts, nil)
}

// report returns the result of a run that has its facts. index is that of the run before it, or nil.
func report(ctx context.Context, run *engine.Run, cfg *config.Config, opts Options, index ignoreIndex) (*Result, error) {
	index, ignoring := index.update(run.Tree)
	result, err := judge(&run.Outcome, cfg, opts.Rules, opts.Paths, ignoring)
	if err != nil {
		return nil, err
	}
	result.Notices = append(result.Notices, idleSettings(cfg, opts.Rules)...)
	result.Notices = append(result.Notices, staleResults(result.Project, run.Results, result.measured)...)
	if opts.Recheckable {
		opts.Previous = nil // it would keep every earlier version alive
		result.recheck = &recheck{run: run, opts: opts, config: cfg, ignores: index}
	}
	return result, ctx.Err()
}

// judge applies the rules, and keeps what is about the given paths. ignoring are the files that
// may have ignore comments.
func judge(outcome *engine.Outcome, cfg *config.Config, rules []*Rule, paths []string, ignoring []*facts.File) (*Result, error) {
	scope := newScope(outcome.Set, cfg, paths)
	coverage := scope.coverage(outcome)
	findings, err := check(outcome.Project, cfg, rules, scope.ignores(ignoring, coverage))
	if err != nil {
		return nil, err
	}
	measured := addMeasurements(findings, outcome.Project, cfg, outcome.Results)
	rank(findings, outcome.Project)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !scope.reportsFinding(f) })
	return &Result{Findings: findings, Coverage: coverage, Notices: outcome.Set.Notices, Project: outcome.Project, measured: measured}, nil
}

// RunString is like [Run] for one script, which findings call query.sql.
func RunString(ctx context.Context, sql string, opts Options) (*Result, error) {
	return Run(ctx, fstest.MapFS{"query.sql": {Data: []byte(sql)}}, opts)
}
