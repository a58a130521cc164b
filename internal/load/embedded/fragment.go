package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
)

// isClosed reports whether a statement has passed the place where a filter could be appended.
func isClosed(sql string) bool {
	closed, depth, previous := true, 0, ";"
	for token := range script.Tokens(sql) {
		switch word := strings.ToLower(token); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth > 0:
		case word == "with": // later in a statement it gives options, as in WITH CSV, or a SELECT follows it
			closed = closed && previous != ";"
		case word == "select" || word == "update" || word == "delete" || word == "merge":
			closed = false
		case word == "by" || word == "limit" || word == "returning" || word == ";":
			closed = true
		}
		previous = token
	}
	return closed && depth == 0
}

// lastCTE matches, in SQL without its brackets' contents, a WITH that no query follows.
var lastCTE = lazy.Regexp(`(?i)^with (?:.* )?([^\s)]+) (?:\( \) )?as (?:not )?(?:materialized )?\( \)( ,)?$`)

// outline returns the tokens of SQL that are outside brackets, with spaces between them.
func outline(sql string) string {
	var outer []string
	depth := 0
	for token := range script.Tokens(sql) {
		if token == ")" {
			depth--
		}
		if depth == 0 {
			outer = append(outer, token)
		}
		if token == "(" {
			depth++
		}
	}
	return strings.Join(outer, " ")
}

// asStatement makes a statement of a part that other code puts into one: a subquery, or
// the CTEs of a query. What is put around it is open-ended, so it proves no filter missing.
func asStatement(sql source.Text) source.Text {
	at := query.Site(sql)
	shape := outline(sql.String)
	if m := lastCTE().FindStringSubmatch(shape); m != nil {
		if m[2] != "" {
			sql = sql.Slice(0, strings.LastIndexByte(sql.String, ','))
		}
		return query.Wrap("", sql, " select * from "+m[1], at)
	}
	rest, bracketed := strings.CutPrefix(strings.ToLower(shape), "( )")
	switch words := strings.Fields(rest); {
	case !bracketed:
		return sql
	case len(words) == 0 && !allColumns().MatchString(sql.String):
		return sql // the query around it cannot filter on a column that it leaves out
	case len(words) > 0 && slices.Contains([]string{"union", "except", "intersect", "minus", "order", "limit", ";"}, words[0]):
		return sql
	case slices.Contains(words, "on") || slices.Contains(words, "using"):
		return query.Wrap("select * from (select 1) as earlier join ", sql, "", at)
	case len(words) <= 1 || words[0] == "as":
		return query.Wrap("select * from ", sql, "", at)
	}
	return query.Wrap("select ", sql, "", at)
}

// standIn matches, in its groups, what a program can replace with a filter in a query that it keeps
// for later: a word in marks, a parameter for a whole condition, or a %s after a whole value.
var standIn = rare(`(?i)\s(/\*\w+\*/|--\w+--|#\w+#|%%\w+%%|<\w+>)(?:\s|$)|`+
	`\b(?:where|and)\s+([:$][a-z_]\w*|__\w+__)\s+(?:and|group|order|limit)\b|`+
	`(?:[\d')]|\b(?:null|true|false)|\b(?:from|join)\s+[\w.]+)\s+(%(?:\(\w+\))?s)(?:\s|$)`,
	`/\*\S`, `--\S+--`, `#`, `%`, `<\S+>`, `:[^\s:]`, `\$`, `__`)
