// Package load finds the dbt and SQLMesh projects, SQL scripts, BI files and programs
// under a root, chooses their dialects, and turns them into units.
package load

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/walk"
	"github.com/tombcheck/tombcheck/internal/load/bi"
	"github.com/tombcheck/tombcheck/internal/load/catalog"
	"github.com/tombcheck/tombcheck/internal/load/dbt"
	"github.com/tombcheck/tombcheck/internal/load/sqlmesh"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/config"
)

// Options say how to load.
type Options struct {
	// Config holds the settings; nil means the defaults.
	Config *config.Config
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
	// Schema is as in [dbt.Options].
	Schema string
	// Paths are the files and folders that the user named. They are loaded even
	// if git ignores them.
	Paths []string
	// SkipUnrelated leaves out the dbt projects that cannot bear on what is reported.
	SkipUnrelated bool
	// Cache may be nil.
	Cache *dbt.Cache
}

// A loader holds what the steps of one [Load] share.
type loader struct {
	Options
	tree     *source.Tree
	named    walk.Paths
	listing  walk.Listing
	projects []*dbt.Project
	// skipped holds the projects that are not loaded.
	skipped map[*dbt.Project]bool
	// choices holds each project's dialect.
	choices map[*dbt.Project]choice
	catalog catalog.Catalog
	// reportedAs holds the path by which each file of a dbt project is reported.
	reportedAs map[string]string
	// taken holds the programs that are disabled models, or whose SQL another reader finds.
	taken map[string]bool
	// revisers holds those of the dbt projects, and readOutside the files that other readers have read.
	revisers    []unit.Reviser
	readOutside map[string]bool
	// scripts holds the units of plain scripts, by path.
	scripts map[string]*unit.Unit
	// guessed is set if a project's dialect depends on the syntax in its files.
	guessed bool
}

// Load reads everything under the root of tree. A file that cannot be read is a
// gap in the result. The errors are those of the configured catalog and of ctx.
func Load(ctx context.Context, tree *source.Tree, opts Options) (unit.Set, error) {
	if opts.Config == nil {
		opts.Config = &config.Config{}
	}
	l := loader{
		Options: opts, tree: tree, named: walk.NewPaths(opts.Paths),
		choices: map[*dbt.Project]choice{}, reportedAs: map[string]string{}, taken: map[string]bool{}, scripts: map[string]*unit.Unit{},
	}
	var all unit.Set
	for _, step := range []func(context.Context) (unit.Set, error){l.readCatalog, l.findFiles, l.loadProjects, l.loadRest} {
		set, err := step(ctx)
		if err != nil {
			return unit.Set{}, err
		}
		all.Add(set)
	}
	if all.SkipsProjects = len(l.skipped) > 0; all.SkipsProjects && l.skippedTooMuch(all) {
		opts.SkipUnrelated = false
		return Load(ctx, tree, opts)
	}
	slices.SortStableFunc(all.Units, func(a, b *unit.Unit) int { return a.Location.Compare(b.Location) })
	if all.Reaches = l.listing.Reaches; l.Cache != nil {
		all.Revise = l.revise
	}
	return all, nil
}

// loadRest reads all but the dbt projects.
func (l *loader) loadRest(ctx context.Context) (set unit.Set, err error) {
	l.readOutside = l.tree.Watch(func() {
		if set, err = l.loadOtherFiles(ctx); err == nil {
			var programs unit.Set
			programs, err = l.loadPrograms(ctx)
			set.Add(programs)
		}
	})
	return set, err
}

func (l *loader) readCatalog(context.Context) (set unit.Set, err error) {
	if l.Config.Catalog != "" {
		l.catalog, err = catalog.Read(l.tree.FS, path.Clean(l.Config.Catalog))
	}
	return unit.Set{Tables: l.catalog.Tables}, err
}

func (l *loader) findFiles(ctx context.Context) (set unit.Set, err error) {
	err = l.list(ctx, l.Paths)
	// dbt builds a model whatever git thinks of it, and a line of .gitignore such as
	// "downloads/" can match a folder of models.
	if models := slices.DeleteFunc(slices.Clone(l.listing.Ignored), l.unseenByDBT); err == nil && len(models) > 0 {
		err = l.list(ctx, slices.Concat(l.Paths, models))
	}
	set.Gaps = slices.Concat(l.listing.Gaps, dbt.MisnamedProjects(l.listing.Files))
	set.Add(l.linksOutside())
	return set, err
}

func (l *loader) list(ctx context.Context, named []string) (err error) {
	l.listing, err = walk.List(ctx, l.tree.FS, named)
	l.projects = dbt.Find(l.tree, l.listing.Files)
	return err
}

// unseenByDBT reports whether a file or folder is hidden, or is outside the folders
// that dbt projects set aside for their sources.
func (l *loader) unseenByDBT(name string) bool {
	return path.Base(name)[0] == '.' || !slices.ContainsFunc(l.projects, func(p *dbt.Project) bool {
		return slices.ContainsFunc(p.SourceDirs(), func(dir string) bool { return walk.Within(name, dir) && !walk.Within(p.Dir, dir) })
	})
}

func (l *loader) loadProjects(ctx context.Context) (all unit.Set, err error) {
	var sets []unit.Set
	l.skipped = l.unrelatedProjects(ctx)
	for _, p := range l.projects {
		c := l.projectDialect(p)
		if l.choices[p] = c; l.skipped[p] {
			continue
		}
		set, err := p.Load(ctx, dbt.Options{
			Dialect: c.dialect, Adapter: c.adapter,
			Vars: l.Vars, Target: l.Target, Sanitizers: l.Config.PII.Sanitizers,
			Schema: l.Schema, Recorded: l.catalog.Names,
		}, l.Cache)
		if err != nil {
			return all, err
		}
		if !slices.ContainsFunc(set.Units, l.reported) && !slices.ContainsFunc(set.Disabled, l.asked) {
			set.Notices = nil
		} else if c.reason != "" {
			all.Notices = append(all.Notices, fmt.Sprintf("dbt project %s: %v", l.describe(p), c))
		}
		all.Add(set)
		if sets = append(sets, set); set.Revise != nil {
			l.revisers = append(l.revisers, set.Revise)
		}
	}
	for _, name := range all.Disabled {
		l.taken[name] = true
	}
	dbt.Connect(sets)
	l.reportLinkedOnce(all.Units)
	return all, nil
}

// describe names a project, with its folder if there are several.
func (l *loader) describe(p *dbt.Project) string {
	if len(l.projects) == 1 || p.Dir == "." {
		return p.Name
	}
	return fmt.Sprintf("%s in %s", p.Name, p.Dir)
}

func (l *loader) reported(u *unit.Unit) bool { return !u.Installed && l.asked(u.Location.Path()) }

// asked reports whether the user asked about a file. What is assumed about the
// others is not worth a notice.
func (l *loader) asked(name string) bool {
	return !l.Config.Excludes(name) && (len(l.named) == 0 || l.named.Covers(name))
}

// loadOtherFiles reads what no dbt project claims.
func (l *loader) loadOtherFiles(ctx context.Context) (unit.Set, error) {
	files := slices.DeleteFunc(slices.Clone(l.listing.Files), func(name string) bool {
		return l.listing.Aliases[name] != "" || l.reportedAs[name] != "" || l.Config.Excludes(name) ||
			slices.ContainsFunc(l.projects, func(p *dbt.Project) bool { return p.Claims(name) })
	})
	set, claimed, err := bi.Load(ctx, l.tree, files, l.Config.Dialect)
	if err != nil {
		return set, err
	}
	for name := range claimed {
		l.taken[name] = !isNotebook(name) && !strings.EqualFold(path.Ext(name), ".py") // a notebook's Python is still to be read
	}
	files = slices.DeleteFunc(files, func(name string) bool { return claimed[name] })
	models, claimed, err := sqlmesh.Load(ctx, l.tree, files, l.Config.Dialect)
	if err != nil {
		return set, err
	}
	set.Add(models)
	scripts, err := l.loadScripts(ctx, slices.DeleteFunc(files, func(name string) bool { return claimed[name] || !isScript(name) }))
	set.Add(scripts)
	return set, err
}
