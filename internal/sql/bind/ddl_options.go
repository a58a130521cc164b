package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// Defaults and comments are read from the text, since the syntax tree has neither.

// wordsOf returns the tokens of part of a statement. Those in quotes keep their letter case.
func wordsOf(s *plan.Statement, start, end int) (w wordList) {
	if start < 0 || start > end || end > len(s.SQL.String) {
		return nil // the tree can come from anyone's parser
	}
	for token := range script.Tokens(s.SQL.String[start:end]) {
		if !isQuoted(token) {
			token = fold(token)
		}
		w = append(w, token)
	}
	return w
}

func isQuoted(token string) bool {
	return len(token) > 1 && (token[0] == '\'' || token[0] == '"') && token[len(token)-1] == token[0]
}

// readOptions gives a column the default and the comment of a definition, if that has them.
func readOptions(c *unit.Column, s *plan.Statement, def ast.ColumnDef) {
	for w := wordsOf(s, def.Name.End, def.End); len(w) > 0; {
		switch {
		case w.accept("set", "default"): // what a foreign key does on a delete
		case w.accept("default"):
			c.Default = w.constant()
		case w.accept("comment"), w.accept("description", "="): // the second is among BigQuery's OPTIONS
			c.Description = cmp.Or(w.text(), c.Description)
		default:
			w.next()
		}
	}
}

// alterDefaults applies the changes to defaults in an ALTER TABLE that do not define a column anew.
func alterDefaults(t *plan.Table, s *plan.Statement, stmt *ast.AlterTable) {
	set := func(column ast.Name, value string) {
		if c := t.Declared(column.Last()); c != nil {
			c.Default = value
		}
	}
	for w := wordsOf(s, stmt.Name.End, stmt.End); len(w) > 0; {
		switch w.next() {
		case "alter", "modify":
			_ = w.accept("column") || w.accept("(")
			if column := w.name(); w.accept("set", "default") || w.accept("default") || w.accept("drop", "default") {
				set(column, w.constant())
			}
		case "default": // T-SQL's ADD DEFAULT 0 FOR column
			if value := w.constant(); w.accept("for") {
				set(w.name(), value)
			}
		}
	}
}

// comment applies a COMMENT ON COLUMN.
func (b *binder) comment(s *plan.Statement) {
	w := wordsOf(s, s.Span.Start, s.Span.End)
	if !w.accept("comment", "on", "column") && !w.accept("comment", "if", "exists", "on", "column") {
		return
	}
	name := w.name()
	if len(name.Parts) < 2 || !w.accept("is") {
		return
	}
	table := ast.Name{Span: s.Span, Parts: name.Parts[:len(name.Parts)-1]}
	t := b.catalog.find(s, table)
	if t == nil { // no other statement writes its name so
		if found := b.catalog.candidates(b.catalog.schemas.qualify(s, table)); len(found) == 1 {
			t = b.catalog.nearest(s, found[0])
		}
	}
	if t == nil || t.Declared(name.Last()) == nil {
		return
	}
	if !b.catalog.inDDL[t] {
		b.catalog.inDDL[t], t.Columns = true, slices.Clone(t.Columns) // the declaration belongs to the loader
	}
	t.Declared(name.Last()).Description = w.text()
}

func isComment(stmt ast.Stmt) bool {
	command, ok := stmt.(*ast.Command)
	return ok && command.Verb == "comment"
}

// text reads a string, and returns what it says.
func (w *wordList) text() string {
	_ = w.accept("n") || w.accept("e")
	var parts []string // a doubled quote splits a string in two
	for len(*w) > 0 && isQuoted((*w)[0]) {
		part := w.next()
		parts = append(parts, part[1:len(part)-1])
	}
	return strings.Join(parts, "'")
}

// constant reads a literal, and returns its SQL without brackets or a cast.
// It returns "" for NULL, and for a value that is computed.
func (w *wordList) constant() (sql string) {
	open := 0
	for w.accept("(") {
		open++
	}
	if w.accept("-") {
		sql = "-"
	}
	if len(*w) > 1 && isQuoted((*w)[1]) && slices.Contains([]string{"n", "b", "date", "timestamp"}, (*w)[0]) {
		sql = map[string]string{"n": "N", "b": "b", "date": "date ", "timestamp": "timestamp "}[w.next()]
	}
	switch {
	case len(*w) == 0:
		return ""
	case isQuoted((*w)[0]):
		sql += plan.Constant{Kind: ast.String, Text: w.text()}.SQL()
	case (*w)[0] == "true" || (*w)[0] == "false" || strings.Trim((*w)[0], "0123456789") == "":
		sql += w.next()
	default:
		return ""
	}
	for open > 0 && w.accept(")") {
		open--
	}
	if hasHole(sql) || len(*w) > 0 && slices.Contains([]string{"+", "-", "*", "/", "|", "."}, (*w)[0]) {
		return ""
	}
	return sql
}
