package sqlparse

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tombcheck/tombcheck/lint/ast"
)

type kind uint8

const (
	tokEOF      kind = iota
	tokEnd           // a semicolon, or whatever else ends a statement
	tokWord          // a keyword or an unquoted name
	tokQuoted        // a quoted name
	tokHole          // a hole that stands alone
	tokString        // in any kind of quotes, with its prefix
	tokNumber        // without its sign
	tokParam         // a bind parameter, a variable or a stage
	tokOpen          // ( [ {
	tokClose         // ) ] }
	tokSymbol        // an operator or punctuation
	tokClient        // a line for the client program, such as \set or DELIMITER
	tokUnclosed      // a quote or comment that never ends
)

type token struct {
	start, end int32
	closer     int32 // for an opening bracket, the index of its partner, or 0
	kind       kind
	startsLine bool
	paired     bool // this is a closing bracket, and not a stray one
	afterGap   bool // something is missing before it, and spans that start here take that in
}

type lexer struct {
	syntax
	src, lower string
	pos        int
	toks       []token
	open       []int32 // the brackets that await a partner
	startsLine bool
	statement  int    // the index of the current statement's first token
	delimiter  string // set by DELIMITER
	lineEnds   bool   // the statement ends with its line, as \copy does
	inVersion  bool   // inside /*!50001 ... */
	noCopyData bool   // no more COPY data follows, so there is no need to search again
}

// lex splits src into tokens, of which the last is tokEOF. It overwrites spare.
func lex(src, lower string, syn syntax, spare []token) []token {
	l := lexer{syntax: syn, src: src, lower: lower, startsLine: true, toks: slices.Grow(spare[:0], len(src)/5+8)}
	for l.skipSpace(); l.pos < len(src); l.skipSpace() {
		if !l.mayBeClientSyntax() || !l.clientSyntax() {
			l.token()
		}
	}
	l.emit(tokEOF, len(src))
	return l.toks
}

func (l *lexer) emit(k kind, end int) {
	l.toks = append(l.toks, token{start: int32(l.pos), end: int32(end), kind: k, startsLine: l.startsLine})
	l.pos, l.startsLine = end, false
}

// byteAt returns the lower-case byte at i, or 0 outside the text.
func (l *lexer) byteAt(i int) byte {
	if uint(i) < uint(len(l.lower)) {
		return l.lower[i]
	}
	return 0
}

// endOfFileMark is what the copy command of Windows leaves after the files that it joins.
const endOfFileMark = 0x1A

func (l *lexer) skipSpace() {
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case c == ' ': // in one step, as templates leave a great deal of indentation
			l.pos = len(l.src) - len(strings.TrimLeft(l.src[l.pos:], " "))
		case plainWordBytes[c]:
			return
		case c == '\t' || c == '\f' || c == '\v' || c == endOfFileMark:
			l.pos++
		case c == '\n' || c == '\r':
			if l.lineEnds && len(l.open) == 0 {
				l.endStatement(l.pos)
			}
			l.pos = min(l.pos+1, len(l.src))
			l.startsLine = true
		case c >= utf8.RuneSelf:
			width := spaceWidth(l.src[l.pos:])
			if width == 0 {
				return
			}
			l.pos += width
		case (c == '/' || c == '*') && l.has(versionComments) && l.skipVersionMark():
		case c == '/' && l.byteAt(l.pos+1) == '*':
			l.blockComment()
		case l.atLineComment(c):
			l.pos = l.lineEnd(l.pos)
		default:
			return
		}
	}
}

// spaceWidth returns the size of the white space or invisible character that starts s, or 0.
func spaceWidth(s string) int {
	r, width := utf8.DecodeRuneInString(s)
	if unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || width == 1 && s[0] == 0xA0 {
		return width
	}
	return 0
}

func (l *lexer) atLineComment(c byte) bool {
	switch c {
	case '-':
		return l.byteAt(l.pos+1) == '-'
	case '#':
		next := l.byteAt(l.pos + 1)
		return l.has(hashComments) || l.has(guessing) && l.startsLine && (next <= ' ' || next == '#' && !isLetter(l.byteAt(l.pos+2)) || len(l.toks) == l.statement)
	case '/':
		if l.byteAt(l.pos+1) != '/' || l.delimiter == "//" {
			return false
		}
		return l.has(slashComments) || l.has(guessing) && l.startsLine
	}
	return false
}

func (l *lexer) lineEnd(from int) int {
	for from < len(l.src) && l.src[from] != '\n' && l.src[from] != '\r' {
		from++
	}
	return from
}

// skipVersionMark passes the start or the end of a comment whose text MySQL runs.
// A mysqldump file has its views and triggers in such comments.
func (l *lexer) skipVersionMark() bool {
	const versionDigits = 5
	rest := l.src[l.pos:]
	if l.inVersion && strings.HasPrefix(rest, "*/") {
		l.pos, l.inVersion = l.pos+len("*/"), false
		return true
	}
	text, ok := strings.CutPrefix(rest, "/*!")
	if !ok || len(text)-len(strings.TrimLeft(text, "0123456789")) != versionDigits {
		return false
	}
	l.pos, l.inVersion = l.pos+len("/*!")+versionDigits, true
	return true
}

func (l *lexer) blockComment() {
	depth := 1
	for i := l.pos + 2; i+1 < len(l.src); i++ {
		switch {
		case l.src[i] == '*' && l.src[i+1] == '/':
			i++
			if depth--; depth == 0 {
				l.pos = i + 1
				return
			}
		case l.src[i] == '/' && l.src[i+1] == '*' && l.has(nestedComments):
			i++
			depth++
		}
	}
	l.emit(tokUnclosed, len(l.src))
}

func (l *lexer) token() {
	switch c := l.lower[l.pos]; {
	case isLetter(c):
		l.word()
	case isDigit(c) || c == '.' && isDigit(l.byteAt(l.pos+1)) && !l.touchesValue():
		l.number()
	case c == '\'' || c == '"' || c == '`':
		l.quoted(l.pos)
	case c == '[' && l.atBracketName():
		l.closeQuote(tokQuoted, l.pos+1, "]", false)
	case c == '(' || c == '[' || c == '{':
		l.open = append(l.open, int32(len(l.toks)))
		l.emit(tokOpen, l.pos+1)
	case c == ')' || c == ']' || c == '}':
		l.closeBracket(c)
	case c == ';':
		l.endStatement(l.pos + 1)
	case c == ',' || c == '.':
		l.emit(tokSymbol, l.pos+1)
	default:
		if !l.sigil(c) {
			l.emit(tokSymbol, l.pos+l.symbolWidth(l.src[l.pos:]))
		}
	}
}

func (l *lexer) closeBracket(c byte) {
	paired := false
	if n := len(l.open); n > 0 {
		opener := &l.toks[l.open[n-1]]
		if o := l.src[opener.start]; o == '(' && c == ')' || o == '[' && c == ']' || o == '{' && c == '}' {
			opener.closer = int32(len(l.toks))
			l.open, paired = l.open[:n-1], true
		}
	}
	l.emit(tokClose, l.pos+1)
	l.toks[len(l.toks)-1].paired = paired
}

// touchesValue reports whether a name or a closing bracket ends right at the cursor.
func (l *lexer) touchesValue() bool {
	if len(l.toks) == 0 {
		return false
	}
	last := l.toks[len(l.toks)-1]
	return int(last.end) == l.pos && last.kind != tokSymbol && last.kind != tokOpen && last.kind != tokEnd
}

func (l *lexer) word() {
	end := l.wordEnd(l.pos)
	word := l.lower[l.pos:end]
	switch next := l.byteAt(end); {
	case (next == '\'' || next == '"' && l.has(doubleQuoteStrings|guessing)) && isStringPrefix(word):
		l.quoted(end)
	case next == '\'' && (word == "q" || word == "nq") && l.has(guessing) && strings.IndexByte("[{(<!#|~^$%@/*+=\"", l.byteAt(end+1)) >= 0:
		l.chosenQuotes(end)
	case word == "u" && next == '&' && (l.byteAt(end+1) == '\'' || l.byteAt(end+1) == '"'):
		l.quoted(end + 1)
	case next == ':' && strings.HasPrefix(l.src[end:], "://"):
		l.emit(tokString, l.pathEnd(end))
	case word[0] == ast.HoleMark[0] && strings.ReplaceAll(word, ast.HoleMark, "") == "":
		l.emit(tokHole, end)
	default:
		l.emit(tokWord, end)
	}
}

// plainWordBytes are those that are part of a word in every dialect.
var plainWordBytes = func() (plain [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" {
		plain[c] = true
	}
	return plain
}()

func (l *lexer) wordEnd(i int) int {
	for i < len(l.lower) {
		switch c := l.lower[i]; {
		case plainWordBytes[c]:
			i++
		case c >= utf8.RuneSelf && spaceWidth(l.src[i:]) == 0:
			_, width := utf8.DecodeRuneInString(l.src[i:])
			i += width
		case c == '$' && l.byteAt(i+1) == '{':
			i = max(i+1, l.placeholderEnd(i))
		case c == '$' && l.byteAt(i+1) != '$' && l.delimiter != "$", (c == '#' || c == '@') && l.has(batches):
			i++
		default:
			return i
		}
	}
	return i
}

func (l *lexer) number() {
	digits := func(i int) int {
		for isDigit(l.byteAt(i)) || l.byteAt(i) == '_' && isDigit(l.byteAt(i+1)) {
			i++
		}
		return i
	}
	end := digits(l.pos)
	// In my-project-1.dataset the dot is not a decimal point, and 1..9 is a range.
	if after := l.byteAt(end + 1); l.byteAt(end) == '.' && after != '.' && after != '`' && (!isLetter(after) || l.exponent(end+1) > 0) {
		end = digits(end + 1)
	}
	if width := l.exponent(end); width > 0 {
		end = digits(end + width)
	}
	wordEnd := l.wordEnd(end)
	switch suffix := l.lower[end:wordEnd]; {
	case suffix == "" || isReserved(suffix):
		l.emit(tokNumber, end)
	case isNumberSuffix(suffix) || l.lower[l.pos:end] == "0" && strings.IndexByte("xbo", suffix[0]) >= 0:
		l.emit(tokNumber, wordEnd)
	case strings.Contains(suffix, ast.HoleMark):
		l.emit(tokHole, wordEnd)
	default:
		l.emit(tokWord, wordEnd) // a name such as 2024_sales
	}
}

// exponent returns the width of the e or e- that starts an exponent at i, or 0.
func (l *lexer) exponent(i int) int {
	switch next := l.byteAt(i + 1); {
	case l.byteAt(i) != 'e':
		return 0
	case isDigit(next):
		return 1
	case (next == '-' || next == '+') && isDigit(l.byteAt(i+2)):
		return 2
	}
	return 0
}

func isNumberSuffix(s string) bool {
	return s == "bd" || len(s) == 1 && strings.ContainsAny(s, "lsydf")
}

// symbolWidth returns the size of the operator that starts s.
func (l *lexer) symbolWidth(s string) int {
	if l.has(extensionOperators) && strings.IndexByte("<%&|!", s[0]) >= 0 {
		for _, op := range [...]string{"<<<->", "<<#>>", "!!", "<->>>", "<<->>", "<<->", "<->>", "<<%", "%>>", "<+>", "<~>", "<%>", "&&&", "|=|", "%>"} {
			if strings.HasPrefix(s, op) {
				return len(op)
			}
		}
		if strings.HasPrefix(s, "<% ") {
			return 2
		}
	}
	if len(s) >= 3 {
		switch s[:3] {
		case "->>", "#>>", "<=>", "!~*", "~~*", "!~~", "<->", "<#>", "-|-", "||/", "<<=", ">>=", ">>>", "<<|", "|>>", "&<|", "|&>", "?-|", "?||", "@-@", "~~~":
			if strings.HasPrefix(s, "!~~*") {
				return 4
			}
			return 3
		}
	}
	if len(s) >= 2 {
		switch s[:2] {
		case "::", "<=", ">=", "<>", "!=", "==", "||", "&&", "->", "=>", ":=", "|>", "<<", ">>", "#>", "#-", "@>", "<@", "@@", "@?",
			"?|", "?&", "?#", "~*", "!~", "~~", "~=", "^@", "^=", "!<", "!>", "**", "//", "|/", "&<", "&>":
			return 2
		}
	}
	return 1
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || c == '_' || c >= utf8.RuneSelf }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// lowerASCII keeps every offset, which strings.ToLower would not.
func lowerASCII(s string) string {
	var lower strings.Builder
	lower.Grow(len(s))
	var chunk [1024]byte
	for len(s) > 0 {
		n := copy(chunk[:], s)
		for i := 0; i < n; i += 8 {
			binary.LittleEndian.PutUint64(chunk[i:], lowerEight(binary.LittleEndian.Uint64(chunk[i:])))
		}
		lower.Write(chunk[:n])
		s = s[n:]
	}
	return lower.String()
}

// lowerEight lowers eight bytes at once. Each sum sets the top bit of the bytes from some letter on.
func lowerEight(bytes uint64) uint64 {
	const each, top = 0x0101010101010101, 0x8080808080808080
	low := bytes &^ top
	fromA, pastZ := low+each*(0x80-'A'), low+each*(0x80-'Z'-1)
	return bytes | (fromA&^pastZ&^bytes&top)>>2
}
