package embedded

import (
	"iter"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/load/script"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	stringToken
	symbolToken
)

type token struct {
	kind       tokenKind
	startsLine bool
	text       string
	start      int
	column     int
	// partner is the index of a bracket's other half. It is -1 for any other token.
	partner int
	literal *literal
}

func (t token) end() int { return t.start + len(t.text) }

// A literal is the inside of a string, by offsets in the code.
type literal struct {
	quote
	start, end int
	// expressions are those that are put into it, each with its braces.
	expressions [][2]int
}

// tokens is a program without its comments.
type tokens []token

// at returns the token at an index, or one that ends the code if there is none.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{partner: -1, startsLine: true}
	}
	return ts[i]
}

// after returns the index after a token, or after the brackets that it opens.
func (ts tokens) after(i int) int { return max(i, ts.at(i).partner) + 1 }

// find returns the index of the first token with some text, from start up to end and
// outside any brackets, or -1.
func (ts tokens) find(text string, start, end int) int {
	for i := start; i < end; i = ts.after(i) {
		if ts.at(i).text == text {
			return i
		}
	}
	return -1
}

// commaSeparated yields the start and the end of each entry in the brackets that open at a token.
func (ts tokens) commaSeparated(open int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, closer := open+1, ts.at(open).partner; start < closer; {
			end := ts.find(",", start, closer)
			if end < 0 {
				end = closer
			}
			if !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// maxNesting bounds the strings within strings, and the brackets within a value.
const maxNesting = 32

type lexer struct {
	*Language
	code string
	// unclosed is set once an expression in a string has had no end, so that the
	// rest of the file is not searched again for each.
	unclosed bool
}

// lex reads code from an offset on. It never fails: a quote or bracket with no partner
// is a mere symbol.
func (l *Language) lex(code string, from int) tokens {
	x := &lexer{Language: l, code: code}
	const bytesPerToken = 8 // in most programs, with their comments
	ts := make(tokens, 0, (len(code)-from)/bytesPerToken+1)
	var open []int
	startsLine, lineStart := true, 0
	for at := from; at < len(code); {
		if c := code[at]; c <= ' ' {
			if at++; c == '\n' || c == '\r' {
				startsLine, lineStart = true, at
			}
			continue
		}
		if n := x.blankLength(at); n > 0 {
			at += n
			continue
		}
		if l.indents && startsLine && len(open) == 0 && from == 0 {
			if n := magicLength(code[at:]); n > 0 {
				at, lineStart = at+n, lineStart+n
				continue
			}
		}
		t := x.token(at, ts.at(len(ts)-1))
		t.startsLine, t.column, t.partner, startsLine = startsLine, at-lineStart, -1, false
		switch last := len(open) - 1; t.text {
		case "(", "[", "{":
			open = append(open, len(ts))
		case ")", "]", "}":
			if last >= 0 && slices.Contains([]string{"()", "[]", "{}"}, ts[open[last]].text+t.text) {
				t.partner, ts[open[last]].partner, open = open[last], len(ts), open[:last]
			}
		}
		ts, at = append(ts, t), t.end()
	}
	return ts
}

// magicLength returns the length of what is for IPython, and not Python, at the start of a statement.
// Its % would otherwise format a string on the line before.
func magicLength(s string) int {
	if s[0] != '%' && s[0] != '!' {
		return 0
	}
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		s = s[:end]
	}
	if magic, statement, _ := strings.Cut(s, " "); slices.Contains([]string{"%time", "%timeit", "%prun", "%memit"}, magic) {
		return len(s) - len(strings.TrimLeft(statement, " "))
	}
	return len(s)
}

// blankLength returns the length of the comment or line continuation at an offset.
func (x *lexer) blankLength(at int) int {
	switch rest := x.code[at:]; {
	case strings.HasPrefix(rest, "\\\r\n"):
		return 3
	case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "\\\r"):
		return 2
	case strings.HasPrefix(rest, x.Comment):
		if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
			return n
		}
		return len(rest)
	case !x.indents && strings.HasPrefix(rest, "/*"):
		comment, _, _ := strings.Cut(rest[2:], "*/")
		return min(len(comment)+len("/**/"), len(rest))
	}
	return 0
}

func (x *lexer) token(at int, previous token) token {
	rest := x.code[at:]
	word := rest[:script.WordLength(rest)]
	if word == "" || x.prefixes && len(word) <= 2 && strings.Trim(word, "rRbBuUfF") == "" {
		if l := x.literal(at+len(word), strings.ToLower(word), 0); l != nil {
			return token{kind: stringToken, text: x.code[at : l.end+len(l.mark)], start: at, literal: l}
		}
	}
	if word != "" {
		return token{kind: wordToken, text: word, start: at}
	}
	n := 1
	switch {
	case x.patterns && rest[0] == '/' && expectsValue(previous):
		n = patternLength(rest)
	case strings.HasPrefix(rest, "..."), strings.HasPrefix(rest, "==="), strings.HasPrefix(rest, "!=="):
		n = 3
	case len(rest) > 1 && isOneSymbol(rest[:2]):
		n = 2
	}
	return token{kind: symbolToken, text: rest[:n], start: at}
}

// isOneSymbol reports whether a pair of characters is an operator.
func isOneSymbol(pair string) bool {
	endsInEquals := pair[1] == '=' && strings.IndexByte("+-:=!<>%", pair[0]) >= 0
	return endsInEquals || slices.Contains([]string{"=>", "->", "++", "??", "?."}, pair)
}

func expectsValue(previous token) bool {
	return previous.text == "return" || previous.kind == symbolToken && !slices.Contains([]string{")", "]", "}", "<"}, previous.text)
}

// patternLength returns the length of the regular expression that s starts with, or else 1.
func patternLength(s string) int {
	const longest = 1000
	inClass := false
	for i := 1; i < min(len(s), longest) && s[i] != '\n' && s[i] != '\r'; i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return 1
}

// literal returns the string whose quote is at an offset, or nil.
func (x *lexer) literal(at int, prefix string, depth int) *literal {
	if at == len(x.code) || x.code[at] != '"' && x.code[at] != '\'' && x.code[at] != '`' {
		return nil
	}
	for _, q := range x.quotes {
		if !strings.HasPrefix(x.code[at:], q.mark) {
			continue
		}
		if q.raw = q.raw || strings.Contains(prefix, "r"); strings.Contains(prefix, "f") {
			q.opener = "{"
		}
		return x.close(&literal{quote: q, start: at + len(q.mark)}, depth)
	}
	return nil
}

func (x *lexer) close(l *literal, depth int) *literal {
	for i := l.start; i < len(x.code); i++ {
		switch rest := x.code[i:]; {
		case rest[0] == ' ' || 'a' <= rest[0] && rest[0] <= 'z': // most of any docstring
		case strings.HasPrefix(rest, "\\\r\n") && !l.plain:
			i += 2
		case rest[0] == '\\' && !l.plain, l.opener == "{" && strings.HasPrefix(rest, "{{"):
			i++
		case l.plain && l.mark == `"""` && strings.HasPrefix(rest, `""""`): // in Kotlin the last three end it
		case strings.HasPrefix(rest, l.mark):
			l.end = i
			return l
		case !l.multiline && (rest[0] == '\n' || rest[0] == '\r'):
			return nil
		case l.opener != "" && strings.HasPrefix(rest, l.opener):
			if end := x.expressionEnd(i+len(l.opener), depth); end > 0 {
				l.expressions, i = append(l.expressions, [2]int{i, end}), end-1
			}
		case l.bareNames && rest[0] == '$' && script.WordLength(rest[1:]) > 0 && rest[1] > '9':
			l.expressions = append(l.expressions, [2]int{i, i + 1 + script.WordLength(rest[1:])})
		}
	}
	return nil
}

// expressionEnd returns the offset after the brace that ends an expression in a string, or 0.
func (x *lexer) expressionEnd(at, depth int) int {
	for open := 1; at < len(x.code) && depth < maxNesting && !x.unclosed; at++ {
		switch x.code[at] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return at + 1
			}
		case '"', '\'', '`':
			if inner := x.literal(at, "", depth+1); inner != nil {
				at = inner.end + len(inner.mark) - 1
			}
		}
	}
	x.unclosed = true
	return 0
}
