package embedded

import (
	"cmp"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/load/script"
)

// MayHaveSQL reports, at little cost, whether any string in some code starts as SQL does.
func MayHaveSQL(code string) bool {
	for _, mark := range []byte("\"'`") {
		for rest := code; ; {
			i := strings.IndexByte(rest, mark)
			if i < 0 {
				break
			}
			if rest = rest[i+1:]; rest != "" && !followsString(rest[0]) && opensStatement(rest) {
				return true
			}
		}
	}
	return false
}

// followsString spares most closing quotes a closer look.
func followsString(c byte) bool {
	return c == ',' || c == ')' || c == ']' || c == ':' || c == '.' || c == '"' || c == '\''
}

// hasOpening looks again once the code is split into tokens, and passes over comments, the
// text between strings, and docstrings. To follow a file's values costs far more.
func hasOpening(code string, tokens []token) bool {
	bracketsEnd := -1
	for i, t := range tokens {
		if bracketsEnd = max(bracketsEnd, t.partner); t.literal == nil {
			continue
		}
		opensBlock := i > bracketsEnd && i > 0 && tokens[i-1].text == ":" && t.startsLine
		endsStatement := i+1 == len(tokens) || tokens[i+1].startsLine && tokens[i+1].column == t.column
		isDocstring := opensBlock && endsStatement
		// A string can hold others, in its expressions.
		if !isDocstring && (opensStatement(code[t.literal.start:]) || MayHaveSQL(t.text[t.literal.start-t.start:])) {
			return true
		}
	}
	return false
}

// opening matches the first words of a statement. Docstrings and messages start with the
// same verbs, so most need a second word, or to be followed by more of the program's text.
var opening = lazy.Regexp(`^(?i:select([\s*(\\/]|["'\x60]\s*[,+])|(insert|replace|merge|delete)\b[^.]{0,30}\b(into|overwrite|from)\b|` +
	`update[\s\\][^=]{0,200}\bset\b|` +
	`with\s([^.]|\.\w){0,200}\bas\b(\W*\(|\s+(not\s+)?materialized\b|\s+\w+\s+select\b)|` +
	`with\s*(--|/\*)|with\s+(recursive\s+)?[\w{}%$]*(\s|\\[nrt])*["'\x60]|` +
	`(create|alter|drop)\s+(\w+\s+){0,4}(table|view|function|procedure|proc|trigger)\b|update\s+\S*\s*["'\x60]|` +
	`truncate\s|declare\s|begin\s*;|begin(\s|\\[nrt])+(tran|try|select|insert|update|delete|merge|create|for|if)|do\s*\$|(copy|unload)\s*\(|` +
	`(set|use)\s[^;"]{0,100};|set\s+[\w.@]+\s*=)`)

func opensStatement(code string) bool {
	const reach, longestOpening = 4000, 400
	commented := false
	for at := 0; at < reach; {
		s := code[at:min(at+reach, len(code))]
		if s == "" {
			return false
		}
		n := cmp.Or(script.SpaceLength(s), preambleLength(s))
		if n == 0 {
			s = s[:min(len(s), longestOpening)]
			return isOpening(s[:script.WordLength(s)]) && (commented || opening().MatchString(script.WithPlainSpaces(s)))
		}
		// Prose does not start with SQL's comments.
		at, commented = at+n, commented || strings.HasPrefix(s, "--") || strings.HasPrefix(s, "/*")
	}
	return true // what follows so long a preamble is left to the reader
}

// preambleLength returns the length of what s starts with, if that can come before a statement's first word.
func preambleLength(s string) int {
	switch start := s[:min(len(s), 2)]; {
	case start == `\n` || start == `\r` || start == `\t`:
		return 2
	case s[0] == '(' || s[0] == ';' || s[0] == '|' || s[0] == '\\':
		return 1
	case start == "--" || start == "//" || s[0] == '#':
		return lineLength(s)
	case start == "/*":
		return script.Through(s, 0, "*/")
	case start == "{%" && !strings.HasPrefix(s, "{%s}"):
		return script.Through(s, 0, "%}")
	case start == "{#":
		return script.Through(s, 0, "#}")
	case start == "{{":
		return script.Through(s, 0, "}}")
	}
	return 0
}

// lineLength returns the offset of the first line end, whether typed or escaped.
func lineLength(s string) int {
	for i := range len(s) {
		if s[i] == '\n' || s[i] == '\r' || s[i] == '\\' && (strings.HasPrefix(s[i:], `\n`) || strings.HasPrefix(s[i:], `\r`)) {
			return i
		}
	}
	return len(s)
}
