package notebook

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// IsDatabricks reports whether a file that starts with head is a notebook in
// Databricks's source format, or in Fabric's, which differs only in its comments.
func IsDatabricks(head string) bool { return commentMark(head) != "" }

// commentMark returns the mark of a comment in the notebook's own language.
func commentMark(head string) string {
	head = strings.TrimLeftFunc(head, unicode.IsSpace)
	for _, mark := range []string{"--", "#", "//"} {
		if rest, ok := strings.CutPrefix(head, mark); ok && isHeader(rest) {
			return mark
		}
	}
	return ""
}

func isHeader(comment string) bool {
	return startsWithAny(comment, "Databricks notebook source", "Fabric notebook source", "Synapse Analytics notebook source")
}

func endsCell(comment string) bool {
	return startsWithAny(comment, "COMMAND ---", "CELL ***", "PARAMETERS CELL ***", "MARKDOWN ***", "METADATA ***")
}

func startsWithAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(words string) bool { return startsWithWords(text, words) })
}

// startsWithWords reports whether text starts with some words, whatever kind of space is between them.
func startsWithWords(text, words string) (ok bool) {
	for word := range strings.FieldsSeq(words) {
		if text, ok = strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), word); !ok {
			return false
		}
	}
	return true
}

// A sourceCell has lines of code, and lines that are kept in MAGIC comments.
type sourceCell struct{ plain, magic source.Text }

// sourceCells splits a notebook in source format.
func sourceCells(file *facts.File) (cells []sourceCell) {
	mark := commentMark(file.Text)
	var plain, magic []source.Text
	endCell := func() {
		cells = append(cells, sourceCell{query.Join(plain...), query.Join(magic...)})
		plain, magic = nil, nil
	}
	for line, rest := firstLine(source.Whole(file)); line.String != ""; line, rest = firstLine(rest) {
		directive, isComment := strings.CutPrefix(strings.TrimLeftFunc(line.String, unicode.IsSpace), mark)
		switch directive = strings.TrimLeftFunc(directive, unicode.IsSpace); {
		case !isComment:
			plain = append(plain, line)
		case endsCell(directive):
			endCell()
		case strings.HasPrefix(directive, "MAGIC"):
			content := strings.TrimPrefix(directive[len("MAGIC"):], " ")
			magic = append(magic, line.Slice(len(line.String)-len(content), len(line.String)))
		case !strings.HasPrefix(directive, "DBTITLE") && !strings.HasPrefix(directive, "META ") && !isHeader(directive):
			plain = append(plain, line)
		}
	}
	endCell()
	return cells
}

// text returns what is run of a cell.
func (c sourceCell) text() source.Text {
	if c.magic.String != "" {
		return c.magic
	}
	return c.plain
}

// ReadDatabricks returns the SQL of a notebook in source format, in any language.
func ReadDatabricks(file *facts.File, dialect ast.Dialect) []*unit.Unit {
	isSQL := commentMark(file.Text) == "--"
	var s script
	for _, c := range sourceCells(file) {
		cell := withoutWrappers(c.text())
		if word, rest := cutWord(cell); strings.EqualFold(word, "%sql") || strings.EqualFold(word, "%%sql") {
			s.add(rest)
		} else if isSQL && !strings.HasPrefix(word, "%") {
			s.add(cell)
		}
	}
	if isSQL && strings.Contains(file.Text, `"sqldatawarehouse"`) { // the kernel of Fabric's T-SQL notebooks
		dialect = cmp.Or(dialect, ast.TSQL)
	}
	return s.units(file, cmp.Or(dialect, ast.Databricks))
}

// sourcePython returns the Python cells of a notebook in source format.
func sourcePython(file *facts.File) (cells []source.Text) {
	isPython := strings.EqualFold(path.Ext(file.Path), ".py")
	for _, c := range sourceCells(file) {
		if isPython {
			cells = append(cells, pythonIn(c.plain, true))
		}
		if isPython && c.magic.String == "" {
			continue
		}
		// A fix would have to know how a string in a comment is quoted.
		cells = append(cells, query.Frozen(pythonIn(c.text(), isPython && startsWithWords(c.magic.String, "%%"))))
	}
	return cells
}
