package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

func (p *parser) quotedStatements() []ast.Stmt { return p.quoted((*parser).script) }

// quoted parses the inside of the string at the cursor.
func (p *parser) quoted(read func(*parser) []ast.Stmt) []ast.Stmt {
	return p.within(p.inside(), read)
}

// within reads with a parser of quoted text, and moves past the string at the cursor.
func (p *parser) within(inner *parser, read func(*parser) []ast.Stmt) []ast.Stmt {
	inner.lost, inner.trial, inner.budget = p.lost, p.trial, p.budget
	stmts := read(inner)
	p.lost = inner.lost
	p.height = max(p.height, inner.height)
	if inner.err != nil {
		p.fail(inner.err.reason)
		p.err.fatal, p.hitLimit = true, inner.hitLimit
	}
	p.next()
	return stmts
}

// inside returns a parser of the contents of the string at the cursor.
func (p *parser) inside() *parser {
	inner := p.parserOf(p.bodyAt(p.pos))
	if inner.spliced && !inner.markFillers() {
		p.fail(DynamicReason)
	}
	return inner
}

// bodyAt returns the contents of the string at i, and their offset.
func (p *parser) bodyAt(i int) (body string, offset int) {
	text := p.src[p.toks[i].start:p.toks[i].end]
	start, end := p.stringBounds(text)
	body = text[start:end]
	if start > 0 && text[0] != '$' && !hasChosenQuotes(text) {
		body = unescapeInPlace(body, text[end], len(text)-end == 1, p.has(backslashEscapes))
	}
	return body, int(p.toks[i].start) + start
}

func (p *parser) parserOf(body string, offset int) *parser {
	const depthOfQuote = 50 // each level lexes its text again, so few are allowed
	inner := newParser(body, p.syntax, nil)
	inner.base = p.base + offset
	inner.depth, inner.inRoutine, inner.spliced = p.depth+depthOfQuote, p.inRoutine, p.spliced
	return inner
}

// unescapeInPlace undoes a string's escaped quotes and line breaks without
// moving any other byte, so that spans stay true. The spare byte becomes a
// space outside the inner string and its prefix.
func unescapeInPlace(body string, quote byte, doubles, backslashes bool) string {
	b := []byte(body)
	inside := false
	for i := 0; i+1 < len(b); i++ {
		escaped := backslashes && b[i] == '\\'
		switch next := b[i+1]; {
		case (escaped || doubles && b[i] == quote) && next == quote:
			if b[i], b[i+1] = ' ', quote; inside {
				b[i], b[i+1] = quote, ' '
			}
			if !inside && endsInStringPrefix(b[:i]) {
				b[i-1], b[i] = ' ', b[i-1]
			}
			inside = !inside
			i++
		case escaped && !inside && (next == 'n' || next == 'r' || next == 't'):
			b[i], b[i+1] = ' ', "\n\r\t"[strings.IndexByte("nrt", next)]
			i++
		case escaped:
			i++
		}
	}
	return string(b)
}

// endsInStringPrefix reports whether text ends in the N or E of a string.
func endsInStringPrefix(text []byte) bool {
	const lowerBit = 'a' - 'A'
	n := len(text)
	if n == 0 || text[n-1]|lowerBit != 'n' && text[n-1]|lowerBit != 'e' {
		return false
	}
	return n == 1 || strings.IndexByte(" \t\r\n(,=<>+|", text[n-2]) >= 0
}
