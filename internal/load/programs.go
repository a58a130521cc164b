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
		if isWorthReading(files[i], source.Head(l.tree.FS, files[i], source.MaxFileSize)) {
			units[i] = l.loadProgram(ctx, files[i], modules)
		}
	})
	if err == nil && modules.HasFragments() {
		// Each step ends before the next starts, so the order of the files does not matter.
		err = cmp.Or(
			parallel.Each(ctx, len(files), func(i int) { l.noteRuns(files[i], modules) }),
			parallel.Each(ctx, len(files), func(i int) {
				if modules.IsRunElsewhere(files[i]) && slices.ContainsFunc(units[i], func(u *unit.Unit) bool { return u.OpenEnded }) {
					units[i] = l.loadProgram(ctx, files[i], modules)
				}
			}),
		)
	}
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

// noteRuns looks in a file for calls that run the fragments of others.
func (l *loader) noteRuns(name string, modules *embedded.Modules) {
	file := &facts.File{Path: name, Text: source.Head(l.tree.FS, name, source.MaxFileSize)}
	if !modules.MayRunFragment(name, file.Text) || !isNotebook(name) && embedded.IsGenerated(file.Text) {
		return
	}
	// If the file cannot be read, the fragments stay fragments, and the notice counts them.
	_ = fault.Catch(func() {
		if language, code, broken := codeOf(file); broken == nil {
			modules.NoteRuns(language, file, code)
		}
	})
}

func codeOf(file *facts.File) (*embedded.Language, source.Text, *facts.Gap) {
	if isNotebook(file.Path) || notebook.IsDatabricks(file.Text) {
		code, broken := notebook.PythonCells(file)
		return embedded.Python(), code, broken
	}
	return embedded.LanguageOf(file.Path), source.Whole(file), nil
}

func (l *loader) loadProgram(ctx context.Context, name string, modules *embedded.Modules) (units []*unit.Unit) {
	file, err := l.tree.Read(name)
	if err == nil {
		err = fault.Catch(func() { units = l.readProgram(ctx, file, modules) })
	}
	if err != nil {
		return []*unit.Unit{query.Failed(facts.Location{File: file}, err.Error())}
	}
	return units
}

func (l *loader) readProgram(ctx context.Context, file *facts.File, modules *embedded.Modules) []*unit.Unit {
	language, code, broken := codeOf(file)
	if broken != nil {
		return []*unit.Unit{query.Failed(broken.Location, broken.Reason)}
	}
	units := language.Read(ctx, file, code, script.Renderer{Tree: l.tree, Vars: l.Vars}, modules)
	dialect := cmp.Or(l.Config.Dialect, programDialect(file.Text, units))
	for _, u := range units {
		u.Dialect = dialect
	}
	return units
}

// programDialect returns the dialect that a program's queries show, if they agree.
func programDialect(code string, units []*unit.Unit) ast.Dialect {
	if strings.Contains(code, "spark.sql(") || strings.Contains(code, "Databricks notebook source") {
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
