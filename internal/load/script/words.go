package script

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordByte reports whether a byte can be part of a name, in any alphabet.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// isSpace includes the no-break spaces that come with SQL copied from a web page.
func isSpace(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r) }

// SpaceLength returns the length of the white space that s starts with.
func SpaceLength(s string) int {
	for i, r := range s {
		if !isSpace(r) {
			return i
		}
	}
	return len(s)
}

// WordLength returns the length of the name that s starts with.
func WordLength(s string) int {
	for i, r := range s {
		if !IsWordByte(byte(min(r, utf8.RuneSelf))) || isSpace(r) {
			return i
		}
	}
	return len(s)
}

// WithPlainSpaces returns text in which a regular expression's \s matches every space.
func WithPlainSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		if r > ' ' && isSpace(r) {
			return ' '
		}
		return r
	}, s)
}

// Words yields the runs of word characters in any text, those in its strings and comments too.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r < utf8.RuneSelf && !IsWordByte(byte(r)) })
}
