package notebook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// PythonCells returns the Python of an .ipynb file, or of a notebook in source format, as one program.
func PythonCells(file *facts.File) (source.Text, *facts.Gap) {
	if IsDatabricks(file.Text) {
		return program(sourcePython(file)), nil
	}
	doc, fault := decode(file)
	if fault != nil {
		return source.Text{}, fault
	}
	language := doc.metadata.Kernel.Language
	if doc.metadata.Databricks != nil {
		language = doc.metadata.Databricks.Language
	}
	var cells []source.Text
	for _, c := range doc.cells {
		if c.kind == "code" {
			cells = append(cells, pythonIn(c.text(), strings.EqualFold(cmp.Or(c.metadata.Language, language, "python"), "python")))
		}
	}
	return program(cells), nil
}

func program(cells []source.Text) source.Text {
	var b source.Builder
	for _, cell := range cells {
		if cell.String != "" {
			end := query.Site(cell)
			end.Start = end.End
			b.Append(cell)
			b.Append(query.For("\n", end))
		}
	}
	return b.Text()
}

// pythonIn returns the Python of a cell, if it has any. byDefault says whether a cell that names no language has.
func pythonIn(cell source.Text, byDefault bool) source.Text {
	cell = withoutWrappers(cell)
	switch magic, rest := cutWord(cell); {
	case slices.Contains([]string{"%python", "%py", "%pyspark", "%%python", "%%python3", "%%pyspark"}, strings.ToLower(magic)):
		return rest.Slice(len(rest.String)-len(strings.TrimLeft(rest.String, " \t")), len(rest.String))
	case byDefault && !strings.HasPrefix(magic, "%%") && magic != "%sql" && magic != "%md":
		return cell
	}
	return source.Text{}
}

// withoutWrappers leaves out the magics that run the rest of a cell as it is.
func withoutWrappers(cell source.Text) source.Text {
	for {
		magic, rest := cutWord(cell)
		if !slices.Contains([]string{"%%time", "%%timeit", "%%capture", "%%prun", "%%memit"}, magic) {
			return cell
		}
		_, cell = firstLine(rest)
	}
}
