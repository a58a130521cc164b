package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/walk"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/internal/load/dbt"
	"github.com/tombcheck/tombcheck/lint"
)

// A project is one root, ready to be analysed.
type project struct {
	*workspace.Scope
	app     *app
	fsys    fs.FS
	options lint.Options
	// earlier, if set, is a result that the analysis can update. It is of a version that
	// differs in the changed files.
	earlier *lint.Result
	changed []string
}

// lint runs the rules over a version of the project's files.
func (p *project) lint(ctx context.Context, fsys fs.FS) (*lint.Result, error) {
	return p.relint(ctx, nil, fsys, nil)
}

// relint is like lint, but uses up a result for a version that differs in some files, if it can.
func (p *project) relint(ctx context.Context, earlier *lint.Result, fsys fs.FS, changed []string) (result *lint.Result, err error) {
	if earlier != nil {
		result, err = earlier.Update(ctx, fsys, changed, p.options)
	}
	if earlier == nil || errors.Is(err, errors.ErrUnsupported) {
		result, err = lint.Run(ctx, fsys, p.options)
	}
	if err != nil && p.Dir != p.app.cwd {
		return nil, fmt.Errorf("in %s: %w", p.display("."), err)
	}
	return result, err
}

// analyse lints the project as it is, with progress and notices on standard error.
func (p *project) analyse(ctx context.Context) (*lint.Result, error) {
	stop := p.app.progress("analysing " + filepath.Base(p.Dir))
	defer stop()
	earlier := p.earlier
	p.earlier = nil
	result, err := p.relint(ctx, earlier, p.fsys, p.changed)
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

// dbtFolders returns a function that gives the folder from which dbt builds a file.
// For a file of a package, that is the folder of the project that uses it.
func (p *project) dbtFolders(ctx context.Context) (func(file string) (string, bool), error) {
	listing, err := walk.List(ctx, p.fsys, p.Paths)
	if err != nil {
		return nil, err
	}
	projects := dbt.Find(&source.Tree{FS: p.fsys}, listing.Files)
	return func(file string) (string, bool) {
		for _, candidate := range slices.Backward(projects) { // an inner project first
			if candidate.Claims(file) {
				return candidate.Dir, true
			}
		}
		return "", false
	}, nil
}
