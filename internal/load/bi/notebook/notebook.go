// Package notebook reads the cells of Databricks, Fabric and Jupyter notebooks. A
// notebook is one script, so a view that one cell creates is known to the next.
package notebook

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/embedded"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A script collects the cells of a notebook.
type script struct {
	cells [][]source.Text // the forms of each cell
	gaps  []facts.Gap
}

func (s *script) add(forms ...source.Text) {
	if len(forms) > 0 && strings.TrimSpace(forms[0].String) != "" {
		s.cells = append(s.cells, forms)
	}
}

// units returns the notebook's unit, if it has any SQL.
func (s *script) units(file *facts.File, dialect ast.Dialect) []*unit.Unit {
	if len(s.cells) == 0 && len(s.gaps) == 0 {
		return nil
	}
	u := &unit.Unit{Kind: unit.Script, Name: query.Stem(file.Path), Location: facts.Location{File: file}, Dialect: dialect, Gaps: s.gaps}
	if embedded.MayHaveFrames(file.Text) {
		code, _ := PythonCells(file) // a file with cells can be decoded
		u.Frames = embedded.Python().Frames(file, code)
	}
	variants := 0
	for _, forms := range s.cells {
		variants = max(variants, len(forms))
	}
	for i := range variants {
		var b source.Builder
		for _, forms := range s.cells {
			cell := query.Trim(forms[min(i, len(forms)-1)])
			end := cell.Site(ast.Span{Start: len(cell.String), End: len(cell.String)})
			end.Start = end.End
			b.Append(variables(cell))
			b.Append(query.For("\n;\n", end))
		}
		u.Variants = append(u.Variants, unit.Variant{SQL: b.Text()})
	}
	return []*unit.Unit{u}
}

var (
	widget     = lazy.Regexp(`^\$(?:\{[^{}\n]{1,200}\}|[A-Za-z_]\w*\$?)`)
	expression = lazy.Regexp(`^(?:\{\{[^{}\n]{1,200}\}\}|\{[A-Za-z_][\w.]*\})`)
)

// variables turns the placeholders that a notebook fills in as text into holes.
func variables(t source.Text) source.Text {
	replace := func(t source.Text, opening string, pattern *regexp.Regexp) source.Text {
		return query.Replace(t, opening, func(rest string, at func(int) facts.Location) (int, source.Text) {
			name := pattern.FindString(rest)
			if name == "" || strings.HasSuffix(name, "$") || followsName(t.String, rest) && !strings.Contains(name, "{") {
				return 0, source.Text{}
			}
			return len(name), source.Hole(at(len(name)), "the value of "+name+" is set when the notebook runs")
		})
	}
	return replace(replace(t, "$", widget()), "{", expression())
}

// followsName reports whether rest continues a name or a dollar quote, as in v$session.
func followsName(all, rest string) bool {
	before := all[:len(all)-len(rest)]
	return before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\r\n'\"`(,.=<>+-*/_")
}

// firstLine splits a text after its first line.
func firstLine(t source.Text) (line, rest source.Text) {
	end := len(t.String)
	if i := strings.IndexAny(t.String, "\r\n"); i >= 0 {
		end = i + 1
		if strings.HasPrefix(t.String[i:], "\r\n") {
			end++
		}
	}
	return t.Slice(0, end), t.Slice(end, len(t.String))
}

// cutWord splits a text into its first word and what follows that.
func cutWord(t source.Text) (word string, rest source.Text) {
	s := strings.TrimLeftFunc(t.String, unicode.IsSpace)
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		return s[:end], t.Slice(len(t.String)-len(s)+end, len(t.String))
	}
	return s, source.Text{}
}
