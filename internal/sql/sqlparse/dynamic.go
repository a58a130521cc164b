package sqlparse

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// maxReach bounds, in tokens, how far a variable is followed to where it is run.
const maxReach = 2000

// dynamic reads the SQL that a statement runs. It can be known if it is constant
// text or has only values spliced in, and hides nothing if it only administers, whatever names are put in it.
func (p *parser) dynamic(start int) ast.Stmt {
	value := p.pos
	if p.at("(") {
		value++
	}
	var stmts []ast.Stmt
	end, constant := p.constantEnd(value)
	if constant {
		outside := p.after(p.pos)
		p.seek(value)
		stmts = p.constantStatements(end)
		p.seek(max(end, outside))
	}
	harmless := !constant && (p.administers(value) || p.holdsKnownSQL(value))
	if !constant && !harmless && (value == p.pos || !p.joinsAt(p.after(p.pos))) {
		stmts = p.splicedStatements(value)
	}
	for !p.atCommandEnd() && !p.at("loop") && (constant || !p.atQueryTail()) || !constant && p.atAny("end", "else") && !p.has(batches) {
		p.skip()
	}
	switch {
	case constant || stmts != nil:
		return p.enclosing(start, stmts...)
	case harmless:
		return &ast.Command{Span: p.span(start), Verb: p.textAt(start)}
	}
	return p.unknown(start, start, DynamicReason)
}

func (p *parser) joinsAt(i int) bool { return p.textAt(i) == "||" || p.textAt(i) == "+" }

// constantEnd returns the index after the value at i, if that is made of strings alone.
func (p *parser) constantEnd(i int) (end int, ok bool) {
	for p.tokenAt(i).kind == tokString {
		if i++; p.joinsAt(i) {
			i++
		} else if p.tokenAt(i).kind != tokString {
			return i, true
		}
	}
	return i, false
}

// constantStatements parses the strings from the cursor up to end as one text. What
// joins them is blanked, so that spans stay true.
func (p *parser) constantStatements(end int) []ast.Stmt {
	if end == p.pos+1 {
		return p.quotedStatements()
	}
	from := int(p.toks[p.pos].start)
	text := bytes.Repeat([]byte{' '}, int(p.toks[end-1].end)-from)
	for i := p.pos; i < end; i++ {
		if p.toks[i].kind == tokString {
			body, offset := p.bodyAt(i)
			copy(text[offset-from:], body)
		}
	}
	p.seek(end - 1)
	return p.within(p.parserOf(string(text), from), (*parser).script)
}

// administers reports whether the value at i is the text of a statement that moves no
// rows and defines no columns.
func (p *parser) administers(i int) bool {
	if i = p.firstOperand(i); p.tokenAt(i).kind != tokString {
		return false
	}
	opening := p.wordsAt(i)
	for len(opening) < 2 {
		opening = append(opening, "")
	}
	switch verb, object := opening[0], opening[1]; verb {
	case "grant", "revoke":
		return true
	case "drop", "comment", "analyze", "vacuum", "reindex", "refresh", "cluster", "truncate", "lock":
	case "set":
		if !slices.Contains([]string{"local", "session", "role", "search_path"}, object) {
			return false
		}
	case "create", "alter":
		if !slices.Contains([]string{"index", "unique", "sequence", "schema", "database", "role", "user", "server", "extension"}, object) {
			return false
		}
	default:
		return false
	}
	// Another statement can follow the first.
	for end := i + maxReach; i < end && p.tokenAt(i).kind > tokEnd; i++ {
		if p.tokenAt(i).kind == tokString && slices.ContainsFunc(p.wordsAt(i), movesRows) {
			return false
		}
		if p.has(batches) && p.textAt(i) == "exec" {
			break
		}
	}
	return true
}

// firstOperand returns the index of the first string or variable of which the value at i is made.
func (p *parser) firstOperand(i int) int {
	if p.textAt(i) == "format" || p.textAt(i) == "concat" {
		return i + 2
	}
	return i
}

func movesRows(word string) bool {
	return slices.Contains([]string{"select", "with", "insert", "update", "delete", "merge"}, word)
}

// wordsAt returns the words in the string at i, in lower case.
func (p *parser) wordsAt(i int) []string {
	body, _ := p.bodyAt(i)
	return strings.FieldsFunc(lowerASCII(body), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
}

func (p *parser) prepare() ast.Stmt {
	start := p.pos
	if p.next(); p.at("transaction") {
		return p.commandRest(start)
	}
	p.ident()
	p.skipParens()
	if !p.accept("as") {
		p.expect("from")
	}
	if p.kind() == tokString || p.peekKind(1) <= tokEnd {
		return p.dynamic(start)
	}
	return p.enclosing(start, p.nestedStatement())
}

// execute tells dynamic SQL from the call of a procedure, task or prepared statement.
func (p *parser) execute() ast.Stmt {
	start := p.pos
	p.next()
	switch {
	case p.accept("immediate"):
	case p.has(batches):
		if p.kind() == tokParam && p.peek(1) == "=" {
			p.seek(p.pos + 2)
		}
		if !p.at("(") && p.kind() != tokParam && (p.at("as") || !strings.EqualFold(p.tableName().Last(), "sp_executesql")) {
			return p.commandRest(start)
		}
		if p.atAny("@statement", "@stmt") && p.peek(1) == "=" { // sp_executesql's name for the text
			p.seek(p.pos + 2)
		}
	case p.atAny("task", "alert", "notebook"), !p.inRoutine && p.isName(0), p.has(bareBodies):
		return p.commandRest(start)
	}
	return p.dynamic(start)
}
