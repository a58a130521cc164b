package notebook

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// MayHaveSQL reports whether the text of an .ipynb file is worth decoding.
func MayHaveSQL(text string) bool {
	return slices.ContainsFunc([]string{"%sql", "%%bigquery", "%%sparksql", `"sql"`, `"SQL"`},
		func(sign string) bool { return strings.Contains(text, sign) })
}

type jupyter struct {
	script
	ctx     context.Context
	engines []string // that its magics and connection strings name
}

// ReadJupyter returns the SQL of an .ipynb file.
func ReadJupyter(ctx context.Context, file *facts.File, dialect ast.Dialect) []*unit.Unit {
	doc, fault := decode(file)
	if fault != nil {
		return []*unit.Unit{query.Failed(fault.Location, fault.Reason)}
	}
	j := &jupyter{ctx: ctx}
	language, databricks := doc.metadata.Kernel.Language, doc.metadata.Databricks
	if databricks != nil {
		language = databricks.Language
	}
	if databricks != nil || doc.metadata.Synapse != nil {
		j.engines = []string{"spark"}
	}
	for _, c := range doc.cells {
		if c.kind == "code" {
			j.cell(withoutWrappers(c.text()), strings.EqualFold(cmp.Or(c.metadata.Language, language), "sql"))
		}
	}
	if engines := slices.Compact(j.engines); len(engines) == 1 {
		dialect = query.Dialect(dialect, engines[0])
	}
	return j.units(file, dialect)
}

// A line magic can be assigned, and goes on after a backslash.
var (
	lineMagic    = lazy.Regexp(`(?m)^[ \t]*(?:[\w.,\[\]'" ]+=[ \t]*)?%sql[ \t]((?:.*\\\r?\n)*.*)`)
	continuation = lazy.Regexp(`\\\r?\n`)
)

func (j *jupyter) cell(text source.Text, isSQL bool) {
	magic, rest := cutWord(text)
	arguments, body := firstLine(rest)
	switch {
	case magic == "%%sql":
		j.magic(arguments, body)
	case magic == "%%bigquery":
		j.engines = append(j.engines, "bigquery")
		j.sql(body, "")
	case magic == "%%sparksql":
		j.engines = append(j.engines, "spark")
		j.sql(body, "")
	case magic == "%sql" && (strings.TrimSpace(arguments.String) == "" || slices.Contains(j.engines, "spark")):
		j.sql(rest, "") // Databricks writes a cell magic with one %
	case isSQL && !strings.HasPrefix(magic, "%"):
		j.sql(text, "")
	case !isSQL && !strings.HasPrefix(magic, "%md") && !strings.HasPrefix(magic, "%%markdown"):
		for _, match := range lineMagic().FindAllStringSubmatchIndex(text.String, -1) {
			line := query.Rewrite(text.Slice(match[2], match[3]), continuation(), func(string) string { return " " })
			j.magic(line, source.Text{})
		}
	}
}

// magic reads the arguments of JupySQL or ipython-sql, which the SQL follows.
func (j *jupyter) magic(line, body source.Text) {
	saveAs := ""
	for {
		word, rest := cutWord(line)
		next, afterNext := cutWord(rest)
		switch {
		case word == "--save" || word == "-S":
			saveAs, rest = next, afterNext
		case takesValue(word) || next == "<<":
			rest = afterNext
		case word == "-p" || word == "-P" || word == "--append" || strings.HasPrefix(word, "--persist") || strings.HasPrefix(word, `\`):
			return // it uploads a data frame, or is a psql command
		case strings.Contains(word, "://"):
			j.engines = append(j.engines, word[:strings.IndexAny(word, "+:")])
		case len(word) > 1 && word[0] == '-' && word != "--", strings.HasSuffix(word, "<<"):
		case word != "" && !startsStatement(word) && (next == "" || next[0] == '-' || startsStatement(next)):
			// A variable or a name that holds the connection.
		default:
			j.sql(query.Join(line, body), saveAs)
			return
		}
		line = rest
	}
}

func takesValue(flag string) bool {
	return slices.Contains([]string{
		"--with", "-w", "--alias", "-A", "--section", "-s", "--file", "-f", "--creator", "-c",
		"--close", "-x", "--connection_arguments", "-a", "--interact", "-o", "-n", "-m", "-r",
	}, flag)
}

func startsStatement(word string) bool {
	return strings.HasPrefix(word, "--") && len(word) == 2 || strings.HasPrefix(word, "/*") || slices.Contains([]string{
		"select", "with", "from", "insert", "update", "delete", "merge", "create", "alter", "drop", "explain", "describe", "show",
	}, strings.ToLower(strings.TrimLeft(word, "(")))
}

// sql adds a cell. Later cells can read a saved query as they would a view.
func (j *jupyter) sql(text source.Text, saveAs string) {
	forms := []source.Text{text}
	if strings.Contains(text.String, "{%") {
		var gaps []facts.Gap
		forms, gaps = query.Jinja(j.ctx, text, nil, nil)
		j.gaps = append(j.gaps, gaps...)
	}
	for i, form := range forms {
		if form = query.Trim(form); saveAs != "" && form.String != "" {
			start := form.Site(ast.Span{})
			forms[i] = query.Join(query.For("create or replace temporary view "+query.Identifier(saveAs)+" as ", start), form)
		}
	}
	j.add(forms...)
}
