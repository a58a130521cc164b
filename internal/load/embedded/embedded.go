// Package embedded finds the SQL in the strings of programs.
//
// It lexes a file by a small table of its language's syntax, and follows constants,
// concatenation, formatting, lists, branches and imports. What it cannot know is a hole. A
// query that is not seen to run is open-ended, since other code may add its filter.
package embedded

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Read returns a unit for each query in some code, which is all or part of a file.
// The renderer is for Jinja in Python's strings, as Airflow has it. With nil for modules, no import is followed.
func (l *Language) Read(ctx context.Context, file *facts.File, code source.Text, templates script.Renderer, modules *Modules) []*unit.Unit {
	r := l.newReader(file, code, modules, maxHops)
	if !hasOpening(code.String, r.tokens) {
		return nil
	}
	if r.read(forQueries); r.copied >= maxCopied {
		reason := fmt.Sprintf("the strings that this file builds take more than the limit of %d MiB", maxCopied>>20)
		return []*unit.Unit{query.Failed(facts.Location{File: file}, reason)}
	}
	r.markRuns() // by the texts as they are written, and again as calls and loops fill them in
	r.instantiate()
	r.markRuns()
	var units []*unit.Unit
	queries := distinct(r.queries())
	usesBackticks := slices.ContainsFunc(queries, func(c *candidate) bool { return strings.Contains(c.text.String, "`") })
	framesOf := r.frameFinder(queries)
	for _, c := range queries {
		at := query.Site(c.text)
		u := &unit.Unit{Kind: unit.Script, Name: cmp.Or(c.name, r.stem), Location: facts.Location{File: file, Start: at.Start, End: at.Start}}
		u.InProgram, u.Chore = true, naming.IsChore(c.name) || naming.HoldsChores(file.Path)
		u.Frames = framesOf(c)
		for _, form := range c.forms() {
			sql, open := c.statement(form)
			if usesBackticks {
				sql = withQuotedValues(sql)
			}
			rendered := unit.Unit{Location: u.Location, Variants: []unit.Variant{{SQL: sql}}}
			if strings.Contains(sql.String, "{{") || strings.Contains(sql.String, "{%") {
				rendered.Variants = nil
				templates.RenderText(ctx, &rendered, sql)
			}
			u.Variants, u.Gaps, u.OpenEnded = append(u.Variants, rendered.Variants...), append(u.Gaps, rendered.Gaps...), u.OpenEnded || open
		}
		if units = append(units, u); u.OpenEnded {
			modules.noteFragment(file.Path, u.Name, c)
		}
	}
	return units
}

// statement returns the SQL for a form of a query, and whether other code may add to it.
func (c *candidate) statement(form source.Text) (sql source.Text, open bool) {
	if c.varies {
		form = withoutEarlySeparators(form)
	}
	if sql = withPlaceholders(form); !c.plain || c.shared {
		sql = query.Frozen(sql)
	}
	if c.run {
		return sql, false
	}
	if sql = asStatement(withHoles(sql, standIn)); isClosed(sql.String) {
		return sql, false
	}
	return query.Join(sql, query.For("\n-- other code may add to this query", sql.Site(ast.Span{Start: len(sql.String)}))), true
}

// queries returns the candidates that are SQL, each with only those of its forms that are.
func (r *reader) queries() []*candidate {
	objects := queriesObjects(r.code.String)
	return slices.DeleteFunc(r.candidates, func(c *candidate) bool {
		if c.included && !c.run || isImported(c.text) {
			return true
		}
		forms := slices.DeleteFunc(c.forms(), func(form source.Text) bool {
			namesClass := objects && entityName().MatchString(form.String)
			return namesClass || !c.isSQL(form)
		})
		if len(forms) > 0 {
			c.text, c.others = forms[0], forms[1:]
		}
		return len(forms) == 0
	})
}

// isImported reports whether all of a query is another file's, where it is read.
func isImported(sql source.Text) bool {
	return !slices.ContainsFunc(sql.Segments, func(s source.Segment) bool { return !s.Call.IsValid() })
}

// distinct leaves out the copies that calls make of what a function returns, and the items
// and results of which every piece is read in a longer query.
func distinct(queries []*candidate) []*candidate {
	type identity struct {
		text string
		at   facts.Location
	}
	originals, longest := map[identity]*candidate{}, map[facts.Location]int{}
	for _, c := range queries {
		id := identity{c.text.String, query.Site(c.text)}
		if first := originals[id]; first == nil || c.plain && !first.plain {
			originals[id] = c
		}
		for _, form := range c.forms() {
			for _, s := range form.Segments {
				longest[s.At] = max(longest[s.At], len(form.String))
			}
		}
	}
	original := func(c *candidate) *candidate { return originals[identity{c.text.String, query.Site(c.text)}] }
	for _, c := range queries {
		original(c).run = original(c).run || c.run
	}
	return slices.DeleteFunc(queries, func(c *candidate) bool {
		isPart := !c.run && !slices.ContainsFunc(c.forms(), func(form source.Text) bool {
			return slices.ContainsFunc(form.Segments, func(s source.Segment) bool { return longest[s.At] <= len(form.String) })
		})
		return isPart || original(c) != c && len(c.others) <= len(original(c).others)
	})
}
