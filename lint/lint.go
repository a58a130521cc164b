// Package lint finds out where a warehouse's deleted rows and personal data end
// up, from its source files alone, and runs rules over what it found.
//
// [Run] never prints, exits, writes a file or uses the network, and several runs
// can go on at once.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/bind"
	"github.com/tombcheck/tombcheck/internal/flow"
	"github.com/tombcheck/tombcheck/internal/load"
	"github.com/tombcheck/tombcheck/internal/marker"
	"github.com/tombcheck/tombcheck/internal/parse"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/suggest"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Options say what a run does.
type Options struct {
	Rules []*Rule
	// Config holds the settings. If it is nil, they are read from .tombcheck.yml
	// at the root, if there is one.
	Config *config.Config
	// Paths are the files and folders that are reported on and counted; none means
	// all. Everything under the root is analysed whatever they are.
	Paths []string
	// Parser replaces the native parser.
	Parser ast.Parser
	// Fallbacks get the statements of their dialects that the native parser
	// cannot read in full.
	Fallbacks []ast.Parser
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
	// Previous holds the facts about an earlier revision. Markers that were proven
	// there stay proven, since a removed filter is often their only mention.
	Previous *facts.Project
}

// A Result is what a run found.
type Result struct {
	// Findings are in order of location, and include notes.
	Findings []Finding
	Coverage Coverage
	// Notices say what was assumed, such as a dialect and the reason for it.
	Notices []string
	Project *facts.Project
}

// Coverage counts the models, scripts and BI files by how much of each was understood.
type Coverage struct {
	Analyzed int // all that bears on the result was read
	Partial  int // something unread could hide a table, a filter or a column
	Failed   int // nothing could be learnt
	Disabled int // switched off in dbt
	Gaps     []facts.Gap
	// UnknownTables names the tables in use that are filled from outside, and of
	// whose deletes nothing is known.
	UnknownTables []string
}

// Run analyses the files of fsys and applies the rules. A file that cannot be
// read is a gap in the coverage, not an error.
func Run(ctx context.Context, fsys fs.FS, opts Options) (*Result, error) {
	tree := &source.Tree{FS: fsys}
	cfg, err := settings(tree, opts)
	if err != nil {
		return nil, err
	}
	set, err := load.Load(ctx, tree, load.Options{Config: cfg, Vars: opts.Vars, Target: opts.Target, Paths: opts.Paths})
	if err != nil {
		return nil, err
	}
	parsed, err := parse.Units(ctx, set.Units, parse.Parsers{Only: opts.Parser, Fallbacks: opts.Fallbacks})
	if err != nil {
		return nil, err
	}
	bound, err := bind.Bind(ctx, set, parsed)
	if err != nil {
		return nil, err
	}
	project, err := flow.Analyze(ctx, bound.Project, cfg, opts.Previous)
	if err != nil {
		return nil, err
	}
	scope := newScope(set, cfg, opts.Paths)
	coverage := scope.coverage(set, bound, project)
	findings := check(project, cfg, opts.Rules, scope.ignores(tree, coverage))
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !scope.reports(f.Location.Path()) })
	return &Result{Findings: findings, Coverage: coverage, Notices: set.Notices, Project: project}, ctx.Err()
}

// RunString is like [Run] for one script, which findings call query.sql.
func RunString(ctx context.Context, sql string, opts Options) (*Result, error) {
	return Run(ctx, fstest.MapFS{"query.sql": {Data: []byte(sql)}}, opts)
}

// settings returns the configuration of a run, checked against its rules.
func settings(tree *source.Tree, opts Options) (*config.Config, error) {
	cfg := cmp.Or(opts.Config, &config.Config{})
	if _, err := fs.Stat(tree.FS, config.FileName); err == nil && opts.Config == nil {
		file, err := tree.Read(config.FileName)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", config.FileName, err)
		}
		if cfg, err = config.Parse(file); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, r := range opts.Rules {
		if slices.Contains(names, r.Name) || r.Name == "" || r.Run == nil {
			return nil, fmt.Errorf("rule %q needs a name of its own and a Run function", r.Name)
		}
		names = append(names, r.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Rules)) {
		if len(names) > 0 && !slices.Contains(names, name) {
			return nil, locate(cfg.RuleLocation(name), fmt.Errorf("unknown rule %q: %s", name, suggest.Hint(name, names)))
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(cfg.Tables)) {
		if err := marker.Check(cfg.Tables[pattern]); err != nil {
			return nil, locate(cfg.Tables[pattern].Location, err)
		}
	}
	return cfg, nil
}

func locate(at facts.Location, err error) error {
	if !at.IsValid() {
		return err
	}
	return fmt.Errorf("%s: %w", at, err)
}
