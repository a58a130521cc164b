package load

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/bi/notebook"
	"github.com/tombcheck/tombcheck/internal/load/embedded"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/output/wording"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func isNotebook(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// holdsProgram reports whether a file is a program, or a notebook that can have cells of Python.
func (l *loader) holdsProgram(name string) bool {
	const head = 2048
	if embedded.LanguageOf(name) != nil || isNotebook(name) {
		return !l.taken[name]
	}
	return l.taken[name] && notebook.IsDatabricks(source.Head(l.tree.FS, name, head))
}

// loadPrograms reads the SQL in the strings of programs and notebooks.
func (l *loader) loadPrograms(ctx context.Context) (unit.Set, error) {
	if l.Config.SkipHostLanguages {
		return unit.Set{}, nil
	}
	files := slices.DeleteFunc(slices.Clone(l.listing.Files), func(name string) bool {
		_, compiled := slices.BinarySearch(l.listing.Files, embedded.Source(name))
		return !l.holdsProgram(name) || compiled || l.listing.Aliases[name] != "" || l.Config.Excludes(name) || embedded.IsSkipped(name)
	})
	modules := embedded.NewModules(l.tree, files)
	units := make([][]*unit.Unit, len(files))
	err := parallel.Each(ctx, len(files), func(i int) {
		// Most files have no SQL, and the tree would keep their text.
		if code := source.Head(l.tree.FS, files[i], source.MaxFileSize); !isWorthReading(files[i], code) {
			return
		}
		file, err := l.tree.Read(files[i])
		if err == nil {
			err = fault.Catch(func() { units[i] = l.readProgram(ctx, file, modules) })
		}
		if err != nil {
			units[i] = []*unit.Unit{query.Failed(facts.Location{File: file}, err.Error())}
		}
	})
	set := unit.Set{Units: slices.Concat(units...)}
	if open := slices.DeleteFunc(slices.Clone(set.Units), func(u *unit.Unit) bool { return !u.OpenEnded || !l.reported(u) }); len(open) > 0 {
		set.Notices = []string{fmt.Sprintf("not checked for missing filters, as other code may add to them: %s in programs, such as %s",
			wording.Count(len(open), "SQL string"), open[0].Location)}
	}
	return set, err
}

func isWorthReading(name, code string) bool {
	if notebook.IsDatabricks(code) && strings.Contains(code, "MAGIC") {
		return true // the comments hide how its strings start
	}
	return embedded.MayHaveSQL(code) && (isNotebook(name) || !embedded.IsGenerated(code))
}

func (l *loader) readProgram(ctx context.Context, file *facts.File, modules *embedded.Modules) []*unit.Unit {
	language, code := embedded.LanguageOf(file.Path), source.Whole(file)
	inSourceFormat := notebook.IsDatabricks(file.Text)
	if isNotebook(file.Path) || inSourceFormat {
		var broken *facts.Gap
		if code, broken = notebook.PythonCells(file); broken != nil {
			return []*unit.Unit{query.Failed(broken.Location, broken.Reason)}
		}
		language = embedded.Python()
	}
	units := language.Read(ctx, file, code, script.Renderer{Tree: l.tree, Vars: l.Vars}, modules)
	dialect := cmp.Or(l.Config.Dialect, ast.Databricks)
	if !inSourceFormat {
		dialect = cmp.Or(l.Config.Dialect, programDialect(code.String, units))
	}
	for _, u := range units {
		u.Dialect = dialect
	}
	return units
}

// programDialect returns the dialect that a program's queries show, if they agree.
func programDialect(code string, units []*unit.Unit) ast.Dialect {
	if strings.Contains(code, "spark.sql(") {
		return ast.Databricks
	}
	var clues []clue
	for _, u := range units {
		for _, v := range u.Variants {
			clues = append(clues, findClue(v.SQL.String))
		}
	}
	return prevailing(clues, 1).dialect
}
