package sqlparse

import (
	"slices"
	"strings"
)

// atSlash reports whether the line is the / that runs a statement in Oracle's clients.
// Within a statement it could also divide, so what follows it decides.
func (l *lexer) atSlash() bool {
	end := l.lineEnd(l.pos)
	if strings.TrimRight(l.src[l.pos:end], " \t") != "/" || len(l.open) > 0 {
		return false
	}
	ahead := lexer{syntax: l.syntax, src: l.src, lower: l.lower, pos: end}
	ahead.skipSpace()
	switch l.lower[ahead.pos:l.wordEnd(ahead.pos)] {
	case "select", "with", "insert", "update", "delete", "merge", "create", "alter", "drop", "grant", "begin", "declare",
		"commit", "exit", "show", "set", "spool", "prompt":
		return true
	}
	return len(l.toks) == l.statement || ahead.pos == len(l.src)
}

// sqlPlusEnd returns the end of the SQL*Plus command that starts the line, or 0.
// Such a command needs no semicolon.
func (l *lexer) sqlPlusEnd() int {
	if l.src[l.pos] == '@' {
		return l.includeEnd()
	}
	verb := l.lower[l.pos:l.wordEnd(l.pos)]
	isText := verb == "prompt" || verb == "rem" || verb == "remark"
	if !isText && !slices.Contains([]string{"set", "define", "def", "undefine", "undef", "spool", "whenever", "accept", "column", "col", "ttitle", "btitle", "clear", "break", "compute"}, verb) {
		return 0
	}
	line := l.lower[l.pos:l.lineEnd(l.pos)]
	command, _, hasSemicolon := strings.Cut(line, ";")
	rest := strings.TrimSpace(command[len(verb):])
	words := strings.Fields(strings.Replace(rest, "=", " = ", 1))
	switch {
	case isText && !hasSemicolon && !strings.HasPrefix(rest, ":=") && !strings.Contains(rest, "/*"):
	case isText, len(words) == 0, !isLetter(rest[0]) && rest[0] != '"' && verb != "spool" && verb != "ttitle", strings.Contains(rest, "/*"), strings.Contains(rest, ":="):
		return 0 // it can be a variable of that name
	case verb == "set" && (!isSQLPlusOption(words[0]) || len(words) < 2 || words[1] == "=" || words[1] == "to"):
		return 0
	case (verb == "define" || verb == "def") && (len(words) < 2 || words[1] != "="), !continuesSQLPlus(verb, words):
		return 0
	}
	return l.pos + len(command)
}

// continuesSQLPlus tells a command from a variable or another engine's statement that starts with the same word.
func continuesSQLPlus(verb string, words []string) bool {
	has := func(options ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(options, word) })
	}
	switch verb {
	case "col":
		return has("format", "form", "for", "heading", "head", "new_value", "noprint", "print", "justify", "clear") && !has("select")
	case "clear":
		return has("screen", "scr", "columns", "col", "breaks", "computes", "buffer")
	case "break":
		return words[0] == "on"
	case "compute":
		return has("of") && has("on")
	}
	return true
}

// includeEnd returns the end of the @file or @@file that starts the line, or 0 if that could be a variable.
func (l *lexer) includeEnd() int {
	command, _, _ := strings.Cut(l.lower[l.pos:l.lineEnd(l.pos)], ";")
	words := strings.Fields(strings.TrimLeft(command, "@"))
	if !l.has(guessing) || len(words) == 0 || strings.ContainsAny(command, "=,(") || strings.Contains(command, "/*") ||
		slices.ContainsFunc(words, func(word string) bool { return movesRows(strings.Trim(word, `"'`)) }) {
		return 0
	}
	return l.pos + len(command)
}

func isSQLPlusOption(word string) bool {
	switch word {
	case "serveroutput", "echo", "feedback", "heading", "verify", "define", "termout", "timing", "trimspool", "trimout",
		"linesize", "lines", "pagesize", "pages", "colsep", "long", "sqlblanklines", "wrap", "markup", "newpage":
		return true
	}
	return false
}
