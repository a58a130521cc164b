package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/suggest"
	"github.com/tombcheck/tombcheck/internal/wording"
	"github.com/tombcheck/tombcheck/internal/workspace"
	"github.com/tombcheck/tombcheck/internal/yamlmap"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// stdinArg is the path that stands for standard input.
const stdinArg = "-"

// projectFlags say how to read a project. Every command that reads one has them.
type projectFlags struct {
	app *app
	cmd *cobra.Command

	config    string
	dialect   ast.Dialect
	preset    config.Preset
	parser    string
	vars      map[string]any
	target    string
	stdinName string
}

func (a *app) addProjectFlags(cmd *cobra.Command) *projectFlags {
	p := &projectFlags{app: a, cmd: cmd}
	var dialects []string
	for _, d := range ast.Dialects() {
		dialects = append(dialects, d.String())
	}
	parsers := []string{"auto", "native", "pg_query", "vitess"}
	for _, parser := range a.Parsers {
		if !slices.Contains(parsers, parser.Name()) {
			parsers = append(parsers, parser.Name())
		}
	}
	flags := cmd.Flags()
	flags.StringVar(&p.config, "config", "", "read the settings from `FILE`, not from "+config.FileName)
	flags.Var(&parsedValue[ast.Dialect]{value: &p.dialect, parse: ast.ParseDialect}, "dialect", "`NAME` of the SQL dialect, such as snowflake (default: detected)")
	complete(cmd, "dialect", dialects)
	choiceFlag(cmd, &p.parser, "parser", "`NAME` of the SQL parser", parsers...)
	flags.Var(&parsedValue[map[string]any]{value: &p.vars, parse: parseVars}, "vars", "dbt variables as `YAML`, such as '{region: eu}'")
	flags.StringVar(&p.target, "target", "", "`NAME` of the dbt target")
	flags.StringVar(&p.stdinName, "stdin-filename", "", "treat standard input as the file at `PATH`")
	return p
}

// addPreset adds --preset, for a command that runs the rules.
func (p *projectFlags) addPreset() {
	presets := []string{string(config.Recommended), string(config.Strict)}
	p.cmd.Flags().Var(&parsedValue[config.Preset]{value: &p.preset, parse: config.ParsePreset}, "preset", "`NAME` of the set of rules: "+wording.Or(presets))
	complete(p.cmd, "preset", presets)
}

func parseVars(text string) (map[string]any, error) {
	node, err := yamlmap.Parse(&facts.File{Path: "--vars", Text: text})
	if err != nil {
		return nil, err
	}
	vars, ok := yamlValue(node).(map[string]any)
	if !ok && node.Exists() {
		return nil, errors.New("write a YAML map, such as '{region: eu}'")
	}
	return vars, nil
}

func yamlValue(n yamlmap.Node) any {
	switch n.Kind() {
	case yamlmap.Map:
		values := map[string]any{}
		for _, e := range n.Entries() {
			values[e.Key.String()] = yamlValue(e.Value)
		}
		return values
	case yamlmap.List:
		values := []any{}
		for _, item := range n.Items() {
			values = append(values, yamlValue(item))
		}
		return values
	default:
		return n.Value()
	}
}

// A project is one root, ready to be analysed.
type project struct {
	*workspace.Scope
	app     *app
	fsys    fs.FS
	options lint.Options
}

// open returns the projects that a command's arguments lie in. No arguments mean
// the working directory.
func (p *projectFlags) open(ctx context.Context, args []string) ([]*project, error) {
	paths, err := p.resolve(args)
	if err != nil {
		return nil, err
	}
	return p.openPaths(ctx, paths, slices.Contains(args, stdinArg))
}

// resolve returns the absolute paths of the arguments.
func (p *projectFlags) resolve(args []string) ([]string, error) {
	if p.stdinName != "" && !slices.Contains(args, stdinArg) {
		return nil, errors.New("--stdin-filename needs - among the paths")
	}
	if len(args) == 0 {
		return []string{p.app.cwd}, nil
	}
	paths := make([]string, len(args))
	var errs []error
	for i, arg := range args {
		var err error
		if arg == stdinArg {
			paths[i] = p.stdinPath()
		} else if paths[i], err = workspace.Resolve(arg); err != nil {
			errs = append(errs, p.explainPathError(arg, err))
		}
	}
	return paths, errors.Join(errs...)
}

// explainPathError allows for a mistyped command, which the default command takes for a path.
func (p *projectFlags) explainPathError(arg string, err error) error {
	var names []string
	for _, sub := range p.cmd.Commands() {
		names = append(names, sub.Name())
	}
	if name, ok := suggest.Nearest(arg, names); ok {
		return fmt.Errorf("%w: did you mean the command %q?", err, name)
	}
	return err
}

func (p *projectFlags) stdinPath() string { return p.app.abs(cmp.Or(p.stdinName, "stdin.sql")) }

// abs returns the absolute path of a file that need not exist.
func (a *app) abs(path string) string {
	if dir, err := workspace.Resolve(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return workspace.Root{Dir: a.cwd}.Abs(path)
}

func (p *projectFlags) openPaths(ctx context.Context, paths []string, stdin bool) ([]*project, error) {
	scopes, err := workspace.Scopes(ctx, paths, p.configure)
	if err != nil {
		return nil, err
	}
	projects := make([]*project, len(scopes))
	for i, scope := range scopes {
		options, err := p.options(scope.Config)
		if err != nil {
			return nil, err
		}
		if !slices.Equal(scope.Paths, []string{"."}) {
			options.Paths = scope.Paths
		}
		projects[i] = &project{scope, p.app, scope.FS(), options}
		if stdin && scope.Covers(workspace.Rel(scope.Dir, p.stdinPath())) {
			if err := p.overlayStdin(ctx, projects[i]); err != nil {
				return nil, err
			}
		}
	}
	return projects, nil
}

// configure returns a root's settings, with the flags applied.
func (p *projectFlags) configure(root workspace.Root) (settings *config.Config, err error) {
	if p.config != "" {
		settings, err = root.ConfigFrom(p.app.abs(p.config), p.app.cwd, p.app.ruleNames())
	} else {
		settings, err = root.Config(p.app.cwd, p.app.ruleNames())
	}
	if err != nil {
		return nil, err
	}
	if p.cmd.Flags().Changed("dialect") {
		settings.Dialect = p.dialect
	}
	settings.Preset = cmp.Or(p.preset, settings.Preset)
	return settings, nil
}

// options returns what a run needs beside its paths.
func (p *projectFlags) options(settings *config.Config) (lint.Options, error) {
	options := lint.Options{Rules: p.app.Rules, Config: settings, Vars: p.vars, Target: p.target}
	switch i := slices.IndexFunc(p.app.Parsers, func(parser ast.Parser) bool { return parser.Name() == p.parser }); {
	case p.parser == "auto":
		options.Fallbacks = p.app.Parsers
	case p.parser == "native":
	case i < 0 && p.parser == "pg_query":
		return options, errors.New("the pg_query parser is absent from this build, as it needs cgo: use --parser native")
	case i < 0:
		return options, fmt.Errorf("the %s parser is absent from this build: use --parser native", p.parser)
	case settings.Dialect != ast.Generic && !p.app.Parsers[i].Supports(settings.Dialect):
		return options, fmt.Errorf("the %s parser does not read the %s dialect: use --parser native", p.parser, settings.Dialect)
	default:
		options.Parser = p.app.Parsers[i]
	}
	return options, nil
}

// overlayStdin makes standard input a file of the project.
func (p *projectFlags) overlayStdin(ctx context.Context, into *project) error {
	var data []byte
	done := make(chan error, 1)
	go func() { // a read from a terminal cannot be interrupted, only abandoned
		var err error
		data, err = io.ReadAll(io.LimitReader(p.app.Stdin, source.MaxFileSize+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("cannot read standard input: %w", workspace.Cause(err))
		}
	}
	if into.Shallow && p.stdinName == "" && len(into.Paths) == 1 {
		into.fsys = nil // outside a project, the files that happen to be here have no bearing
	}
	into.fsys = workspace.Overlay(into.fsys, map[string][]byte{workspace.Rel(into.Dir, p.stdinPath()): data})
	return nil
}

// lint runs the rules over a version of the project's files.
func (p *project) lint(ctx context.Context, fsys fs.FS) (*lint.Result, error) {
	result, err := lint.Run(ctx, fsys, p.options)
	if err != nil && p.Dir != p.app.cwd {
		return nil, fmt.Errorf("in %s: %w", p.display("."), err)
	}
	return result, err
}

// analyse lints the project as it is, with progress and notices on standard error.
func (p *project) analyse(ctx context.Context) (*lint.Result, error) {
	stop := p.app.progress("analysing " + filepath.Base(p.Dir))
	result, err := p.lint(ctx, p.fsys)
	stop()
	if err == nil {
		p.notices(result.Notices)
	}
	return result, err
}

func (p *project) notices(notices []string) {
	for _, notice := range notices {
		if !workspace.Within(p.app.cwd, p.Dir) {
			notice = "in " + p.display(".") + ": " + notice
		}
		p.app.notice("%s", notice)
	}
}

// display turns a name in the project into a path from the working directory.
func (p *project) display(name string) string { return p.app.display(p.Abs(name)) }
