package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// A precedence says how tightly an operator binds.
type precedence uint8

const (
	precNone precedence = iota
	precOr
	precXor
	precAnd
	precNot
	precCompare
	precOther
	precAdd
	precMultiply
	precUnary
)

// expr reads an expression inside brackets or a clause of its own.
func (p *parser) expr() ast.Expr {
	colonEnded := p.colonEnds
	p.colonEnds = false
	x := p.exprAbove(precNone)
	p.colonEnds = colonEnded
	return x
}

// exprBeforeColon reads the key of an object or the bound of a slice.
func (p *parser) exprBeforeColon() ast.Expr {
	colonEnded := p.colonEnds
	p.colonEnds = true
	x := p.exprAbove(precNone)
	p.colonEnds = colonEnded
	return x
}

// operand reads an expression that holds no comparison.
func (p *parser) operand() ast.Expr { return p.exprAbove(precCompare) }

// exprAbove reads an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor precedence) ast.Expr {
	outer, ok := p.enter()
	if !ok {
		return &ast.Unknown{}
	}
	start := p.pos
	x := p.prefixed()
	for {
		if floor <= precAnd {
			p.passHoles()
		}
		prec := p.infixPrecedence()
		if prec <= floor {
			break
		}
		switch prec {
		case precOr, precAnd:
			x = p.logical(x, prec)
		case precCompare:
			x = p.comparison(x, start)
		default:
			op := p.operator()
			y := p.quantified(prec)
			x = &ast.Binary{Span: p.span(start), Op: op, X: x, Y: y}
		}
		p.link()
	}
	p.leave(outer)
	return x
}

func (p *parser) infixPrecedence() precedence {
	if p.kind() == tokWord {
		return p.wordPrecedence()
	}
	if p.kind() != tokSymbol {
		return precNone
	}
	switch p.text {
	case ",", ".", ":", "=>", "|>", "\\", "->>":
		return precNone
	case "!":
		if p.peekAny(1, "in", "like", "between", "=") {
			return precCompare
		}
		return precNone
	case ":=":
		if p.peekKind(-1) != tokParam {
			return precNone
		}
	case "=", "==", "<>", "!=", "^=", "<", "<=", ">", ">=", "<=>", "!<", "!>":
		return precCompare
	case "+", "-":
		return precAdd
	case "*", "/", "%", "//", "**", "^":
		return precMultiply
	case "||":
		if p.has(logicalSymbols) {
			return precOr
		}
	case "&&":
		if p.has(logicalSymbols) {
			return precAnd
		}
	}
	return precOther
}

func (p *parser) wordPrecedence() precedence {
	switch p.text {
	case "or":
		return precOr
	case "and":
		return precAnd
	case "is", "in", "isnull", "notnull":
		return precCompare
	case "not":
		if p.peekAny(1, "in", "between", "like", "ilike", "rlike", "regexp", "similar", "glob", "null") {
			return precCompare
		}
	case "between", "like", "ilike", "rlike", "regexp", "glob", "overlaps":
		if p.startsOperand(1) || p.peekAny(1, "-", "+") || p.atAny("like", "between") {
			return precCompare
		}
	case "match":
		if p.peekKind(1) == tokString || p.peekKind(1) == tokParam || p.peekAny(1, "?", ":") {
			return precCompare
		}
	case "global":
		if p.peekAny(1, "in", "not") && p.has(guessing) {
			return precCompare
		}
	case "similar", "member", "sounds":
		if p.peekAny(1, "to", "of", "like") {
			return precCompare
		}
	case "xor":
		if p.startsOperand(1) || p.peekAny(1, "-", "+") {
			return precXor
		}
	case "div", "mod":
		if p.startsOperand(1) {
			return precMultiply
		}
	case "operator":
		if p.peek(1) == "(" {
			return precOther
		}
	}
	return precNone
}

// operator consumes an infix operator and returns its standard spelling.
func (p *parser) operator() string {
	op := p.text
	p.next()
	switch op {
	case "==":
		return "="
	case "!=", "^=":
		return "<>"
	case "!": // T-SQL allows a space in !=
		if p.accept("=") {
			return "<>"
		}
	case "!<":
		return ">="
	case "!>":
		return "<="
	case "<=>":
		if !p.has(extensionOperators) || p.trial { // in Postgres it is a distance
			return "is not distinct from"
		}
	case "<", ">":
		if p.at("=") || op == "<" && p.at(">") {
			op += p.text // some engines allow a space inside the operator
			p.next()
		}
	case "similar", "member", "sounds":
		op += " " + p.text
		p.next()
	case "operator":
		p.skip()
		return p.peek(-2)
	}
	return op
}

// logical reads a run of ANDs or of ORs.
func (p *parser) logical(first ast.Expr, prec precedence) ast.Expr {
	op := "and"
	if prec == precOr {
		op = "or"
	}
	terms := append(make([]ast.Expr, 0, 8), first)
	for p.infixPrecedence() == prec {
		p.next()
		terms = append(terms, p.exprAbove(prec))
	}
	return Balance(op, terms)
}

// Balance joins terms with an associative operator. A short run leans left, as
// it is read; a long one is halved, so that the tree stays shallow.
func Balance(op string, terms []ast.Expr) ast.Expr {
	const longestLean = 16
	if len(terms) == 1 {
		return terms[0]
	}
	split := len(terms) - 1
	if len(terms) > longestLean {
		split = len(terms) / 2
	}
	x, y := Balance(op, terms[:split]), Balance(op, terms[split:])
	return &ast.Binary{Span: cover(x.Pos(), y.Pos()), Op: op, X: x, Y: y}
}

func cover(a, b ast.Span) ast.Span {
	return ast.Span{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}

func (p *parser) comparison(x ast.Expr, start int) ast.Expr {
	p.accept("global")
	not := p.peek(1) != "=" && p.acceptAny("not", "!")
	switch {
	case p.at("is"):
		return p.isTest(x, start)
	case p.atAny("isnull", "notnull", "null"):
		op := "is not"
		if p.at("isnull") {
			op = "is"
		}
		null := &ast.Literal{Span: p.take(), Kind: ast.Null}
		return &ast.Binary{Span: p.span(start), Op: op, X: x, Y: null}
	case p.accept("in"):
		return p.membership(x, start, not)
	case p.accept("between"):
		p.acceptAny("symmetric", "asymmetric")
		low := p.operand()
		p.expect("and")
		high := p.operand()
		return &ast.Between{Span: p.span(start), X: x, Not: not, Low: low, High: high}
	}
	op := p.operator()
	if (op == "=" && p.atAny("any", "some") || op == "<>" && p.at("all")) && p.isSubquery(p.pos+1) {
		p.next()
		return p.membership(x, start, op == "<>")
	}
	if not {
		op = "not " + op
	}
	y := p.quantified(precCompare)
	if p.at("escape") && p.startsOperand(1) {
		p.next()
		p.operand()
	}
	return &ast.Binary{Span: p.span(start), Op: op, X: x, Y: y}
}

// quantified reads the right side of an operator. ANY or ALL over a subquery is
// that subquery, and over anything else a call.
func (p *parser) quantified(prec precedence) ast.Expr {
	start := p.pos
	if p.kind() != tokWord || !p.atAny("any", "some", "all") {
		return p.exprAbove(prec)
	}
	switch {
	case p.isSubquery(p.pos + 1):
		p.next()
		return p.subquery(start, ast.Array)
	case p.peek(1) == "unnest":
		name := BuiltinName(p.text, p.take())
		array := p.exprAbove(prec)
		return &ast.Call{Span: p.span(start), Name: name, Args: []ast.Arg{{Value: array}}}
	}
	return p.exprAbove(prec)
}

func (p *parser) isTest(x ast.Expr, start int) ast.Expr {
	p.next()
	op := "is"
	if p.accept("not") {
		op = "is not"
	}
	var y ast.Expr
	switch {
	case p.acceptWords("distinct", "from"):
		op += " distinct from"
		y = p.operand()
	case p.atAny("null", "unknown"):
		y = &ast.Literal{Span: p.take(), Kind: ast.Null}
	case p.atAny("true", "false") || p.kind() == tokHole || p.atParam():
		y = p.primary()
	case p.has(guessing) && (p.kind() == tokString || p.kind() == tokNumber): // SQLite compares any two values so
		if y = p.operand(); op == "is" {
			op = "is not distinct from"
		} else {
			op = "is distinct from"
		}
	case p.atAny("json", "normalized", "document", "nfc", "nfd", "nfkc", "nfkd", "of"):
		y = p.keyword()
		p.acceptAny("value", "scalar", "array", "object", "normalized")
		if p.accept("unique") || p.acceptWords("with", "unique") || p.acceptWords("without", "unique") {
			p.accept("keys")
		}
		p.skipParens()
	default:
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return &ast.Binary{Span: p.span(start), Op: op, X: x, Y: y}
}

func (p *parser) membership(x ast.Expr, start int, not bool) ast.Expr {
	in := &ast.In{X: x, Not: not}
	switch {
	case p.isSubquery(p.pos):
		in.Query = p.parenQuery()
	case p.at("("):
		in.List = parenList(p, (*parser).expr)
	default:
		in.List = []ast.Expr{p.operand()}
	}
	in.Span = p.span(start)
	return in
}

// prefixed reads a value with its prefix operators.
func (p *parser) prefixed() ast.Expr {
	start, op, prec := p.pos, p.text, precUnary
	switch op {
	case "not":
		prec = precNot
	case "!":
		op = "not"
	case "-", "+", "~", "@", "|/", "||/", "@@", "@-@", "**", "!!":
	case "approximate":
		if p.peekKind(1) != tokWord || p.peek(2) != "(" {
			return p.postfixed()
		}
		p.next()
		return p.postfixed()
	case "prior", "connect_by_root", "binary":
		if !p.startsOperand(1) || op == "prior" && p.peekAny(2, ",", "from") && !p.peekAny(-1, "(", "=", "by") {
			return p.postfixed()
		}
	default:
		return p.postfixed()
	}
	p.next()
	x := p.exprAbove(prec)
	return &ast.Unary{Span: p.span(start), Op: op, X: x}
}
