// Package bi finds the SQL in the files of BI tools and notebooks. Each format
// has a package of its own; this one decides which files go to which.
package bi

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tombcheck/tombcheck/internal/bi/evidence"
	"github.com/tombcheck/tombcheck/internal/bi/lookml"
	"github.com/tombcheck/tombcheck/internal/bi/metabase"
	"github.com/tombcheck/tombcheck/internal/bi/notebook"
	"github.com/tombcheck/tombcheck/internal/bi/query"
	"github.com/tombcheck/tombcheck/internal/bi/superset"
	"github.com/tombcheck/tombcheck/internal/bi/tableau"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Load reads the BI files and notebooks among files, and passes over the rest.
// The dialect is the configured one; if it is generic, each file may name its
// own. Claimed holds the paths of the files that were read, of which those that
// end in .sql are not plain scripts. The only error is that of the context.
func Load(ctx context.Context, tree *source.Tree, files []string, dialect ast.Dialect) (set unit.Set, claimed map[string]bool, err error) {
	l := &loader{tree: tree, claimed: map[string]bool{}}
	for _, project := range evidence.Find(files, func(path string) string { return peek(tree.FS, path, source.MaxFileSize) }) {
		paths := slices.Concat(project.Connections, project.SQL, project.Markdown)
		l.add(paths, func(files []*facts.File) []*unit.Unit { return project.Read(files, dialect) })
	}
	formats := make([]format, len(files))
	parallel(ctx, len(files), func(i int) {
		if !l.claimed[files[i]] {
			formats[i] = recognize(tree, files[i])
		}
	})
	byFormat := map[format][]string{}
	for i, f := range formats {
		byFormat[f] = append(byFormat[f], files[i])
	}

	l.add(byFormat[lookML], func(files []*facts.File) []*unit.Unit { return lookml.Read(ctx, files, dialect) })
	l.add(byFormat[supersetExport], func(files []*facts.File) []*unit.Unit { return superset.Read(ctx, files, dialect) })
	l.add(byFormat[metabaseExport], func(files []*facts.File) []*unit.Unit {
		cards := metabase.Read(files, dialect)
		set.Disabled = cards.Disabled
		return cards.Units
	})
	l.addEach(byFormat[tableauFile], func(file *facts.File) []*unit.Unit { return tableau.Read(file, dialect) })
	l.addEach(byFormat[databricksNotebook], func(file *facts.File) []*unit.Unit { return notebook.ReadDatabricks(file, dialect) })
	l.addEach(byFormat[jupyterNotebook], func(file *facts.File) []*unit.Unit { return notebook.ReadJupyter(ctx, file, dialect) })

	set.Units = l.run(ctx)
	for _, u := range set.Units {
		if u.Output != nil {
			set.Tables = append(set.Tables, u.Output)
		}
	}
	return set, l.claimed, ctx.Err()
}

// A loader runs readers in parallel, each on the files that it has claimed.
type loader struct {
	tree    *source.Tree
	claimed map[string]bool
	jobs    []func() []*unit.Unit
}

// add queues a reader of files that refer to each other.
func (l *loader) add(paths []string, read func([]*facts.File) []*unit.Unit) {
	for _, path := range paths {
		l.claimed[path] = true
	}
	l.jobs = append(l.jobs, func() []*unit.Unit {
		var failed []*unit.Unit
		var files []*facts.File
		for _, path := range paths {
			if file, err := l.tree.Read(path); err != nil {
				failed = append(failed, query.Failed(facts.Location{File: file}, err.Error()))
			} else {
				files = append(files, file)
			}
		}
		if len(files) == 0 {
			return failed
		}
		return append(failed, read(files)...)
	})
}

// addEach queues a reader of files that stand alone.
func (l *loader) addEach(paths []string, read func(*facts.File) []*unit.Unit) {
	for _, path := range paths {
		l.add([]string{path}, func(files []*facts.File) []*unit.Unit { return read(files[0]) })
	}
}

func (l *loader) run(ctx context.Context) []*unit.Unit {
	results := make([][]*unit.Unit, len(l.jobs))
	parallel(ctx, len(l.jobs), func(i int) { results[i] = l.jobs[i]() })
	units := slices.Concat(results...)
	slices.SortStableFunc(units, func(a, b *unit.Unit) int { return a.Location.Compare(b.Location) })
	return units
}

// parallel calls do for each index below n, until the context ends.
func parallel(ctx context.Context, n int, do func(int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	_ = group.Wait() // no task fails
}
