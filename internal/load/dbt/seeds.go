package dbt

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// maxHeader is how much of a seed is read. Seeds can be large, and only the header matters.
const maxHeader = 32 << 10

// readSeed takes a seed's columns from its header. If that cannot be read, the
// seed is a table like any other whose columns are not known.
func (r *renderer) readSeed() outcome {
	file := &facts.File{Path: r.node.path, Text: source.Head(r.w.tree.FS, r.node.path, maxHeader)}
	o := r.unrendered(facts.Location{File: file})
	o.table.Kind = unit.Seed

	delimiter, _ := jinja.AsString(r.setting("delimiter"))
	header := readHeader(file, delimiter)
	if header == nil {
		return o
	}
	types, _ := r.config.merged("column_types", onceForEachText(r.scalar)).(*jinja.Dict)
	// Unless it is told, dbt quotes a seed's columns wherever it quotes a table's name.
	quoting := r.setting("quote_columns")
	quoted := spells(quoting, true) || !spells(quoting, false) && r.w.quotes(r.pkg, "identifier", nil)
	for i, column := range header {
		if documented := findColumn(o.table, column.Name); documented != nil {
			header[i] = *documented
		}
		header[i].Name, header[i].Quoted = column.Name, quoted
		if types != nil {
			if dataType, ok := types.Get(column.Name); ok {
				header[i].Type = strings.ToLower(knownString(dataType))
			}
		}
	}
	o.table.Columns, o.table.Complete = header, true
	return o
}

// onceForEachText renders equal scalars once. A seed's types can be the same Jinja for each column.
func onceForEachText(scalar scalarFunc) scalarFunc {
	known := map[string]jinja.Value{}
	return func(n yamlmap.Node) jinja.Value {
		if !jinja.HasTags(n.String()) {
			return n.Value()
		}
		if _, done := known[n.String()]; !done {
			known[n.String()] = scalar(n)
		}
		return known[n.String()]
	}
}

// readHeader returns the columns in a file's first row, and cuts the file off after it.
func readHeader(file *facts.File, delimiter string) []unit.Column {
	reader := csv.NewReader(strings.NewReader(file.Text))
	reader.LazyQuotes = true
	if delimiter != "" {
		reader.Comma = []rune(delimiter)[0]
	}
	names, err := reader.Read()
	file.Text = strings.Clone(file.Text[:reader.InputOffset()])
	if err != nil || len(file.Text) >= maxHeader/2 || slices.ContainsFunc(names, isLFSPointer) {
		return nil
	}
	columns := make([]unit.Column, len(names))
	for i, name := range names {
		line, column := reader.FieldPos(i)
		start := min(file.Line(line).Start+column-1, len(file.Text))
		at := facts.Location{File: file, Start: start, End: min(start+len(name), len(file.Text))}
		columns[i] = unit.Column{Name: strings.TrimSpace(name), Location: at}
	}
	return columns
}

func isLFSPointer(firstLine string) bool { return strings.HasPrefix(firstLine, "version https://") }
