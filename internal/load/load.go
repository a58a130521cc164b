// Package load finds the dbt projects, SQL scripts and BI files under a root, and
// turns them into units.
package load

import (
	"context"
	"path"
	"strings"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
	"io/fs"
)

// Options say how to load.
type Options struct {
	// Config holds the settings; nil means the defaults.
	Config *config.Config
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
	// Paths are the files and folders that the user named. They are loaded even
	// if git ignores them.
	Paths []string
}

// Load reads everything under the root of tree. A file that cannot be read is a
// gap, not an error.
func Load(ctx context.Context, tree *source.Tree, opts Options) (unit.Set, error) {
	if opts.Config == nil {
		opts.Config = &config.Config{}
	}
	var set unit.Set
	err := fs.WalkDir(tree.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(path.Ext(name), ".sql") {
			return err
		}
		file, err := tree.Read(name)
		u := &unit.Unit{Name: strings.TrimSuffix(path.Base(name), path.Ext(name)), Location: facts.Location{File: file}, Dialect: opts.Config.Dialect}
		if err != nil {
			u.Gaps = []facts.Gap{{Location: u.Location, Reason: err.Error()}}
		} else {
			u.Variants = []unit.Variant{{SQL: source.Whole(file)}}
		}
		set.Units = append(set.Units, u)
		return ctx.Err()
	})
	return set, err
}
