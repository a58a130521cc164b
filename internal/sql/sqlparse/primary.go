package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// primary reads a value that has no operator.
func (p *parser) primary() ast.Expr {
	start := p.pos
	switch p.kind() {
	case tokWord:
		if x := p.keywordExpr(); x != nil {
			return x
		}
		return p.reference()
	case tokQuoted:
		if p.atQuotedValue() {
			return &ast.Hole{Span: p.take()}
		}
		return p.reference()
	case tokHole:
		if p.peek(1) == "." || p.peek(1) == "(" && p.touches(1) {
			return p.reference()
		}
		return &ast.Hole{Span: p.take()}
	case tokNumber:
		value := p.written()
		return &ast.Literal{Span: p.take(), Kind: ast.Number, Value: value}
	case tokString:
		return p.stringLiteral()
	}
	switch {
	case p.at("("):
		return p.parenthesised()
	case p.at("["):
		return p.arrayLiteral(start)
	case p.atParam():
		return p.param()
	case p.at("{"):
		return p.braces("struct", start)
	case p.at("*"):
		return p.star(nil, start)
	}
	p.expected("an expression")
	return &ast.Unknown{}
}

// atQuotedValue reports whether double quotes hold a hole where a value is expected. With no
// dialect they may make a string or a name, and a bare hole there could be either too.
func (p *parser) atQuotedValue() bool {
	if !p.has(guessing) || p.text[0] != '"' || !strings.Contains(p.text, ast.HoleMark) || p.peekAny(1, ".", "(") {
		return false
	}
	return p.peekAny(-1, "=", "<>", "!=", "<", ">", "<=", ">=", "like", "between") ||
		p.peek(-1) == "and" && p.peek(-3) == "between" || p.peek(-1) == "(" && p.peek(-2) == "in"
}

func (p *parser) keyword() *ast.Literal {
	word := p.text
	return &ast.Literal{Span: p.take(), Kind: ast.Keyword, Value: word}
}

// stringLiteral reads a string, and those that continue it.
func (p *parser) stringLiteral() *ast.Literal {
	start := p.pos
	value := p.stringValue(p.written())
	if p.next(); p.kind() == tokString && !p.has(batches) {
		parts := []string{value}
		for ; p.kind() == tokString; p.next() {
			parts = append(parts, p.stringValue(p.written()))
		}
		value = strings.Join(parts, "")
	}
	if p.accept("uescape") {
		p.next()
	}
	return &ast.Literal{Span: p.span(start), Kind: ast.String, Value: p.withHoleMarks(value)}
}

// atParam reports whether a parameter starts here, given that an operand does.
func (p *parser) atParam() bool {
	switch p.text {
	case "?":
		return true
	case "{": // a format string's {name}
		return p.peekKind(1) == tokWord && p.peek(2) == "}" || p.peekKind(1) == tokNumber && p.peek(2) == "}"
	case ":", "&", "&&", "%", "#":
		k := p.peekKind(1)
		return p.touches(1) && k >= tokWord && k <= tokOpen
	}
	return p.kind() == tokParam
}

func (p *parser) param() *ast.Param {
	start, sign := p.pos, p.text
	whole := p.kind() == tokParam
	p.next()
	switch {
	case (sign == "@prompt" || sign == "@variable") && p.peekKind(1) == tokString: // BusinessObjects asks for a value
		p.skipParens()
	case whole:
	case sign == "{":
		p.seek(p.pos + 2)
	case sign == "?":
		if p.kind() == tokNumber && p.touches(0) {
			p.next()
		}
	case sign == "%" && p.at("("):
		p.skip()
		p.ident()
	default:
		p.skip()
	}
	return &ast.Param{Span: p.span(start)}
}

// keywordExpr reads an expression that starts with a keyword, or returns nil if the word is a name.
func (p *parser) keywordExpr() ast.Expr {
	start, word := p.pos, p.text
	switch next := p.peek(1); word {
	case "null":
		return &ast.Literal{Span: p.take(), Kind: ast.Null}
	case "true", "false":
		return &ast.Literal{Span: p.take(), Kind: ast.Bool, Value: word}
	case "case":
		return p.caseExpr()
	case "interval":
		return p.interval()
	case "default":
		if next != "(" && next != "." && p.peekAny(-1, "(", ",", "=") && (p.peekAny(1, ",", ")", "where", "returning", "when") || next == "from" && p.peek(-1) == "=" || p.peekKind(1) <= tokEnd) {
			return p.keyword()
		}
	case "exists":
		if p.isSubquery(p.pos+1) || next == "(" && p.peekKind(2) == tokHole {
			p.next()
			return p.subquery(start, ast.Exists)
		}
	case "array", "struct", "map", "range":
		return p.constructor()
	case "with":
		if next == "(" && p.peek(3) == "as" {
			return p.withExpr()
		}
		p.expected("an expression")
	case "collation":
		if p.acceptWords("collation", "for") {
			return p.call(p.impliedName("collation", start), start)
		}
	case "next":
		if p.acceptWords("next", "value", "for") {
			name := BuiltinName("nextval", p.span(start))
			p.name()
			call := &ast.Call{Name: name}
			p.callClauses(call)
			call.Span = p.span(start)
			return call
		}
	case "grouping":
		if p.acceptWords("grouping", "sets") {
			return p.call(BuiltinName("grouping sets", p.span(start)), start)
		}
	case "group", "order", "limit":
		if next == "by" || p.peekKind(1) == tokNumber {
			p.expected("an expression")
		}
	default:
		return p.plainWordExpr(next)
	}
	return nil
}

func (p *parser) plainWordExpr(next string) ast.Expr {
	start, word := p.pos, p.text
	switch {
	case p.isFromColumn(p.pos):
	case isReserved(word) && (next != "." || !p.touches(1)), p.has(batches) && next != "(" && p.atNextStatement() && next != ":":
		p.expected("an expression")
	case next == "(" && (!isLiteralType(word) || p.peekKind(2) != tokNumber || !p.atTypedLiteral()):
		return p.specialCall()
	case word[0] == '_' && p.peekKind(1) == tokString && isStringPrefix(word):
		p.next()
		return p.stringLiteral()
	case (isNiladic(word) || word == "user" && p.has(userFunction) && !p.trial) && next != ".":
		name := p.name()
		return &ast.Call{Span: name.Span, Name: name}
	case isLiteralType(word) && p.atTypedLiteral(), p.has(anyTypeLiterals) && p.peekKind(1) == tokString:
		typ := p.dataType()
		value := p.primary()
		return &ast.Cast{Span: p.span(start), X: value, Type: typ}
	}
	return nil
}

func (p *parser) atTypedLiteral() bool {
	switch p.peekKind(1) {
	case tokString:
		return true
	case tokOpen:
		return p.atAny("numeric", "decimal", "varchar", "timestamp") && p.tokenAt(p.after(p.pos+1)).kind == tokString
	case tokHole:
		return p.atAny("date", "timestamp") && p.peekAny(-1, "=", "<", ">", "<=", ">=", "between", "and")
	}
	return p.peekAny(1, "with", "without") && p.peek(2) == "time" || p.peek(1) == "precision" && p.peekKind(2) == tokString
}

// reference reads a column or a call.
func (p *parser) reference() ast.Expr {
	if v := p.withValueHere(); v != nil {
		return v.use(p.take())
	}
	start := p.pos
	name := p.name()
	if p.at("(") && !p.atWords("(", "+", ")") && (!p.has(batches) || !p.toks[p.pos].startsLine || !p.isSubquery(p.pos)) {
		return p.call(name, start)
	}
	column := &p.columns.take(1)[0]
	column.Name = name
	return column
}

func (p *parser) parenthesised() ast.Expr {
	start := p.pos
	if p.isSubquery(start) {
		return p.subquery(start, ast.Scalar)
	}
	args := parenList(p, (*parser).fieldValue)
	if len(args) == 1 {
		return &ast.Paren{Span: p.span(start), X: args[0].Value}
	}
	if len(args) == 0 && !p.peekAny(start-1-p.pos, "by", ",", "(") {
		p.seek(start + 1)
		p.expected("an expression")
	}
	return &ast.Call{Span: p.span(start), Name: p.impliedName("row", start), Args: args}
}

// impliedName names a constructor after its first token.
func (p *parser) impliedName(name string, start int) ast.Name {
	return BuiltinName(name, p.identAt(start).Span)
}

// fieldValue reads an element of a row, which may have a name.
func (p *parser) fieldValue() ast.Arg {
	arg := ast.Arg{Value: p.expr()}
	if p.accept("as") {
		arg.Name = p.ident()
	}
	return arg
}

func (p *parser) subquery(start int, kind ast.SubqueryKind) ast.Expr {
	query := p.parenQuery()
	return &ast.Subquery{Span: p.span(start), Kind: kind, Query: query}
}

func (p *parser) caseExpr() ast.Expr {
	m := p.mark()
	c := &ast.Case{}
	if p.next(); p.kind() == tokHole && p.peekAny(1, "else", "end") {
		p.passHoles()
	} else if !p.at("when") {
		c.Operand = p.expr()
	}
	for p.accept("when") {
		when := ast.When{Cond: p.expr()}
		p.expect("then")
		when.Then = p.expr()
		c.Whens = append(c.Whens, when)
	}
	if len(c.Whens) == 0 && len(p.unread) == m.unread {
		p.expected(`"when"`)
	}
	if p.accept("else") {
		c.Else = p.expr()
	}
	p.expect("end")
	c.Span = p.span(m.pos)
	return c
}

// interval reads INTERVAL amount unit, or returns nil if the word is a column.
func (p *parser) interval() ast.Expr {
	start := p.pos
	signed := p.peekAny(1, "-", "+") && (p.peekKind(2) == tokString || isDatePart(p.peek(3)) || p.has(computedIntervals))
	if !signed && (!p.startsOperand(1) || p.peekAny(1, "between", "like", "rows", "range", "nulls", "asc", "desc", "end", "not", "[")) {
		return nil
	}
	p.next()
	var amount ast.Expr
	if p.kind() == tokString || p.kind() == tokHole && !p.has(computedIntervals) {
		amount = p.primary() // the text can hold the unit, so an operator after it is not ours
	} else {
		amount = p.operand()
	}
	for more := true; more && (isDatePart(p.text) && !p.at("date") || p.kind() == tokHole); {
		p.next()
		p.skipParens()
		more = p.accept("to")
		if (p.kind() == tokNumber || p.kind() == tokString) && isDatePart(p.peek(1)) {
			more = p.accept(p.text) // as in 1 day 2 hours
		}
	}
	return &ast.Cast{Span: p.span(start), X: amount, Type: "interval"}
}

// constructor reads ARRAY[...], STRUCT<...>(...) and their kin, or returns nil.
func (p *parser) constructor() ast.Expr {
	start, word := p.pos, p.text
	switch next := p.peek(1); {
	case word == "array" && p.isSubquery(p.pos+1):
		p.next()
		return p.subquery(start, ast.Array)
	case word == "array" && next == "[", word == "map" && next == "{":
		p.next()
	case (next == "<" || next == "<>") && (word == "array" || word == "struct" || word == "range" && p.peek(3) == ">"):
		p.next()
		p.skipAngles()
	default:
		return nil
	}
	switch {
	case p.at("["):
		return p.arrayLiteral(start)
	case p.at("{"):
		return p.braces(word, start)
	case p.kind() == tokString:
		typ := p.typeText(start)
		value := p.stringLiteral()
		return &ast.Cast{Span: p.span(start), X: value, Type: typ}
	case word == "array" && p.isSubquery(p.pos):
		return p.subquery(start, ast.Array)
	}
	return p.call(p.impliedName(word, start), start)
}

func (p *parser) arrayLiteral(start int) ast.Expr {
	call := &ast.Call{Name: p.impliedName("array", start)}
	if p.next(); !p.at("]") {
		call.Args = list(p, (*parser).fieldValue)
	}
	if p.at("for") && len(call.Args) == 1 {
		p.comprehension(call)
	}
	p.expect("]")
	call.Span = p.span(start)
	return call
}

// comprehension finishes DuckDB's [f(x) FOR x IN list IF g(x)], as the list and lambdas.
func (p *parser) comprehension(call *ast.Call) {
	start := p.pos
	p.next()
	params := list(p, (*parser).ident)
	p.expect("in")
	body := call.Args[0].Value
	call.Args = []ast.Arg{{Value: p.expr()}, {Value: &ast.Lambda{Span: cover(body.Pos(), p.span(start)), Params: params, Body: body}}}
	if p.accept("if") {
		cond := p.expr()
		call.Args = append(call.Args, ast.Arg{Value: &ast.Lambda{Span: p.span(start), Params: params, Body: cond}})
	}
}

// braces reads an object literal or an ODBC escape.
func (p *parser) braces(name string, start int) ast.Expr {
	p.next()
	if p.peekKind(1) == tokString && p.atAny("d", "t", "ts") || p.at("fn") && p.peekKind(1) == tokWord {
		p.next()
		x := p.expr()
		p.expect("}")
		return &ast.Paren{Span: p.span(start), X: x}
	}
	call := &ast.Call{Name: p.impliedName(name, start)}
	for !p.at("}") && p.err == nil {
		if (p.kind() == tokString || p.isName(0)) && p.peek(1) == ":" {
			key := p.ident()
			p.next()
			call.Args = append(call.Args, ast.Arg{Name: key, Value: p.expr()})
		} else if call.Args = append(call.Args, ast.Arg{Value: p.exprBeforeColon()}); p.accept(":") {
			call.Args = append(call.Args, ast.Arg{Value: p.expr()})
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect("}")
	call.Span = p.span(start)
	return call
}
