package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// postfixed reads a value with its casts, fields and subscripts.
func (p *parser) postfixed() ast.Expr {
	start := p.pos
	x := p.primary()
	for {
		y := p.postfix(x, start)
		if y == nil {
			return x
		}
		x = y
		p.link()
	}
}

// postfix applies the next postfix operator to x, or returns nil if there is none.
func (p *parser) postfix(x ast.Expr, start int) ast.Expr {
	switch p.text {
	case "::":
		if p.next(); p.has(batches) && p.peek(1) == "(" { // a type's method, as in geography::Point(a, b, 4326)
			return p.call(p.name(), start)
		}
		return p.cast(x, start)
	case "?":
		if p.acceptWords("?", "::") {
			return p.cast(x, start)
		}
	case "[":
		return p.subscript(x, start)
	case ".":
		if p.peek(1) != "." { // low..high
			return p.member(x, start)
		}
	case ":":
		if p.has(colonPaths) && !p.colonEnds {
			if p.peek(1) == "[" {
				p.next()
				return x
			}
			return p.member(x, start)
		}
	case "->", "->>", "#>", "#>>":
		if !p.atFlowOperator() {
			return p.jsonArrow(x, start)
		}
	case "!":
		if p.has(factorials) {
			p.next()
			return &ast.Call{Span: p.span(start), Name: p.impliedName("factorial", p.pos-1), Args: []ast.Arg{{Value: x}}}
		}
	case "collate":
		p.next()
		p.name()
		return x
	case "at":
		if p.acceptWords("at", "time", "zone") || p.peek(1) == "timezone" && p.startsOperand(2) && p.acceptWords("at", "timezone") {
			zone := p.primary()
			return &ast.Binary{Span: p.span(start), Op: "at time zone", X: x, Y: zone}
		}
		if p.acceptWords("at", "local") {
			return x
		}
	case "(":
		if p.acceptWords("(", "+", ")") {
			return &ast.Unary{Span: p.span(start), Op: "(+)", X: x}
		}
	}
	return nil
}

// atFlowOperator reports whether ->> chains two Snowflake statements.
func (p *parser) atFlowOperator() bool { return p.at("->>") && p.has(flowOperator) }

func (p *parser) cast(x ast.Expr, start int) ast.Expr {
	typ := p.dataType()
	return &ast.Cast{Span: p.span(start), X: x, Type: typ}
}

// member reads a field, a method call or a star after a dot or colon.
func (p *parser) member(x ast.Expr, start int) ast.Expr {
	p.next()
	switch {
	case p.at("*"):
		return p.star(x, start)
	case p.kind() == tokNumber:
		index := p.primary()
		return &ast.Index{Span: p.span(start), X: x, Indexes: []ast.Expr{index}}
	case p.peek(1) == "(" && p.peek(-1) == ".":
		method := p.ident()
		call := p.call(ast.Name{Span: method.Span, Parts: []ast.Ident{method}}, start)
		call.Args = append([]ast.Arg{{Value: x}}, call.Args...)
		return call
	}
	name := p.ident()
	return &ast.Field{Span: p.span(start), X: x, Name: name}
}

func (p *parser) subscript(x ast.Expr, start int) ast.Expr {
	p.next()
	if p.kind() == tokString && p.peek(1) == "]" {
		name := p.ident()
		p.next()
		return &ast.Field{Span: p.span(start), X: x, Name: name}
	}
	var indexes []ast.Expr
	for !p.at("]") && p.err == nil {
		switch {
		case p.acceptAny(":", "::", ",", "*"):
		case len(indexes) > 0 && !p.peekAny(-1, ":", "::", ","):
			p.expected(`"]"`)
		case p.atAny("offset", "safe_offset", "ordinal", "safe_ordinal") && p.peek(1) == "(":
			p.next()
			indexes = append(indexes, parenList(p, (*parser).expr)...)
		case p.has(colonPaths) && !p.has(guessing):
			indexes = append(indexes, p.expr())
		default:
			indexes = append(indexes, p.exprBeforeColon())
		}
	}
	p.expect("]")
	return &ast.Index{Span: p.span(start), X: x, Indexes: indexes}
}

// jsonArrow reads x -> key and its kin. A constant key or path selects fields.
func (p *parser) jsonArrow(x ast.Expr, start int) ast.Expr {
	op := p.text
	p.next()
	if p.kind() == tokString {
		return p.jsonFields(x, op, start)
	}
	var key ast.Expr
	if p.at("-") {
		key = p.exprAbove(precUnary)
	} else {
		key = p.primary()
	}
	if literal, ok := key.(*ast.Literal); ok && literal.Kind == ast.Number {
		return &ast.Index{Span: p.span(start), X: x, Indexes: []ast.Expr{key}}
	}
	return &ast.Binary{Span: p.span(start), Op: op, X: x, Y: key}
}

func (p *parser) jsonFields(x ast.Expr, op string, start int) ast.Expr {
	key := p.ident()
	if p.at("::") && p.peek(1) == "text" {
		p.next()
		p.dataType() // as pg_dump writes it: the cast belongs to the key
	}
	for _, name := range jsonPath(op, key.Name) {
		x = &ast.Field{Span: p.span(start), X: x, Name: ast.Ident{Span: key.Span, Name: name, Quoted: true}}
		p.link()
	}
	return x
}

func jsonPath(op, key string) []string {
	switch {
	case op[0] == '#':
		return strings.Split(strings.ReplaceAll(strings.Trim(key, "{}"), " ", ""), ",")
	case strings.HasPrefix(key, "$."):
		return strings.Split(strings.ReplaceAll(key[2:], `"`, ""), ".")
	}
	return []string{key}
}
