package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// specialCall reads a form that looks like a call but is not one, or returns nil.
func (p *parser) specialCall() ast.Expr {
	switch p.text {
	case "cast", "try_cast", "safe_cast", "parse", "try_parse":
		return p.castCall()
	case "convert", "try_convert":
		return p.convertCall()
	case "columns":
		return p.columnsStar(p.pos)
	case "identifier":
		start := p.pos
		name := p.computedName()
		if p.at("(") {
			return p.call(name, start)
		}
		return &ast.Column{Name: name}
	case "match":
		if p.textAt(p.after(p.pos+1)) == "against" {
			return p.fullTextMatch()
		}
	}
	return nil
}

func (p *parser) castCall() ast.Expr {
	start, word := p.pos, p.text
	if strings.HasSuffix(word, "parse") && !p.has(batches) {
		return nil
	}
	p.seek(p.pos + 2)
	x := p.expr()
	if !p.accept(",") {
		p.expect("as")
	}
	var typ string
	if p.kind() == tokString && p.peek(-1) == "," {
		typ = lowerASCII(p.ident().Name)
	} else {
		typ = p.dataType()
	}
	if p.kind() == tokWord || p.kind() == tokHole {
		p.skipElement() // FORMAT, CHARACTER SET, RENAME FIELDS and the like
	}
	p.expect(")")
	return &ast.Cast{Span: p.span(start), X: x, Type: typ}
}

func (p *parser) convertCall() ast.Expr {
	start := p.pos
	p.seek(p.pos + 2)
	cast := &ast.Cast{}
	if p.has(typeFirst) || p.has(guessing) && (isLiteralType(p.text) || p.atAny("nvarchar", "nchar", "datetime2")) {
		cast.Type = p.dataType()
		p.expect(",")
		cast.X = p.expr()
	} else if cast.X = p.expr(); p.accept("using") {
		cast.Type = "char"
	} else if p.expect(","); p.kind() != tokString {
		cast.Type = p.dataType()
	}
	for p.skipElement(); p.accept(","); {
		p.skipElement()
	}
	p.expect(")")
	cast.Span = p.span(start)
	return cast
}

// fullTextMatch reads MySQL's MATCH (columns) AGAINST (text mode).
func (p *parser) fullTextMatch() ast.Expr {
	start := p.pos
	call := p.call(p.name(), start)
	p.expect("against")
	p.expect("(")
	call.Args = append(call.Args, ast.Arg{Value: p.operand()})
	p.skipElement()
	p.expect(")")
	call.Span = p.span(start)
	return call
}

// call reads a function's arguments, and the clauses that follow them.
func (p *parser) call(name ast.Name, start int) *ast.Call {
	call := &ast.Call{Name: name}
	function := ""
	if p.err == nil {
		function = p.peek(-1)
	}
	p.expect("(")
	if p.accept("distinct") {
		call.Distinct = true
	} else if p.at("all") && p.startsOperand(1) {
		p.next()
	}
	if !p.at(")") {
		call.Args = make([]ast.Arg, 0, p.estimateItems())
	}
	p.leadingArguments(call, function)
	for !p.at(")") && p.err == nil {
		startsWithClause := p.atWords("order", "by") || p.atWords("partition", "by") || p.at("returning") && isDocumentFunction(function)
		if !startsWithClause {
			call.Args = append(call.Args, p.argument(function))
		}
		for p.argumentClause(call, function) {
			p.link()
		}
		if !p.acceptSeparator(function) && (p.peekKind(-1) != tokHole || !p.startsOperand(0)) {
			break
		}
	}
	p.expect(")")
	if p.has(guessing) && p.at("(") && p.touches(0) { // an aggregate with parameters, as in quantile(0.5)(x)
		call.Args = append(call.Args, parenList(p, (*parser).fieldValue)...)
	}
	p.markDatePart(call, function)
	p.callClauses(call)
	call.Span = p.span(start)
	return call
}

// leadingArguments reads the keywords and odd forms with which some calls open.
func (p *parser) leadingArguments(call *ast.Call, function string) {
	add := func(x ast.Expr) { call.Args = append(call.Args, ast.Arg{Value: x}) }
	switch function {
	case "extract":
		if p.kind() == tokWord && p.textAt(p.after(p.pos+1)) == "from" && p.peek(1) == "(" || p.peekAny(1, "from", ",") && p.kind() == tokWord {
			add(p.keyword())
			p.skipParens()
			p.next()
		}
	case "trim":
		if p.atAny("leading", "trailing", "both") && !p.peekAny(1, ")", ",") {
			add(p.keyword())
		}
		p.accept("from")
	case "position":
		add(p.operand())
		p.acceptAny("in", ",")
	case "xmlelement", "xmlpi":
		if p.accept("name") {
			add(p.keyword())
			p.accept(",")
		}
	case "xmlparse", "xmlserialize":
		p.acceptAny("document", "content")
	case "identity", "get_format":
		if p.kind() == tokWord && (isLiteralType(p.text) && p.peek(1) != ")" || p.has(batches)) {
			p.dataType()
			p.accept(",")
		}
	case "openrowset":
		p.accept("bulk")
	}
}

func (p *parser) acceptSeparator(function string) bool {
	switch p.text {
	case ",", ":":
		return p.accept(p.text)
	case "from", "for", "placing", "similar", "escape":
		return (strings.HasPrefix(function, "substr") || function == "trim" || function == "overlay" || function == "extract" || function == "date_part") && p.accept(p.text)
	case "to":
		return (function == "ceil" || function == "floor") && p.accept(p.text)
	case "value", "passing":
		return isDocumentFunction(function) && p.accept(p.text)
	}
	return false
}

// isDocumentFunction reports whether a function has the wordy syntax of SQL/JSON and SQL/XML.
func isDocumentFunction(name string) bool {
	return strings.HasPrefix(name, "json") || strings.HasPrefix(name, "xml")
}

func (p *parser) argument(function string) ast.Arg {
	var arg ast.Arg
	if p.at("variadic") && p.startsOperand(1) || p.at("language") && p.peekKind(1) == tokString {
		p.next()
	}
	if p.peekAny(1, "=>", ":=") && p.kind() != tokParam {
		arg.Name = p.ident()
		p.next()
	}
	start := p.pos
	switch {
	case p.at("select"), p.atWith(), p.at("from") && p.tokenAt(p.pos-1).closer > 0 && !p.isFromColumn(p.pos):
		query := p.query()
		arg.Value = &ast.Subquery{Span: query.Span, Query: query}
	case p.at("table") && (p.isName(1) || p.peek(1) == "("):
		arg.Value = p.tableArgument()
	case p.atAny("model", "connection") && p.isName(1) && p.peekAny(2, ".", ",", ")", "-"):
		p.next()
		name := p.tableName()
		arg.Value = &ast.Literal{Span: p.span(start), Kind: ast.Keyword, Value: name.Last()}
	case strings.HasPrefix(function, "json_object"):
		if p.at("key") && p.startsOperand(1) && p.peek(1) != "value" {
			p.next()
		}
		if p.kind() == tokString {
			arg.Value = p.exprBeforeColon()
			break
		}
		fallthrough
	default:
		arg.Value = p.lambdaOrExpr()
	}
	if p.at("as") && function != "xmlserialize" {
		p.next()
		arg.Name = p.ident()
		p.skipParens()
	} else if (function == "struct" || function == "xmlforest") && p.atImplicitAlias() {
		arg.Name = p.ident()
	}
	return arg
}

// tableArgument reads TABLE t or TABLE(t), as a query of all its rows.
func (p *parser) tableArgument() ast.Expr {
	start := p.pos
	p.next()
	var query *ast.Query
	if p.isSubquery(p.pos) {
		query = p.parenQuery()
	} else {
		from := p.tablePrimary()
		query = QueryOf(SelectAll(from, from.Pos()))
	}
	return &ast.Subquery{Span: p.span(start), Kind: ast.Array, Query: query}
}

// argumentClause reads a clause that stands among a call's arguments, if there is one.
func (p *parser) argumentClause(call *ast.Call, function string) bool {
	if p.kind() != tokWord {
		return false
	}
	switch {
	case p.acceptWords("order", "by"):
		call.OrderBy = p.orderList()
	case p.acceptWords("partition", "by"):
		call.Args = append(call.Args, ast.Arg{Value: p.expr()})
	case function == "xmltable" && p.at("columns"):
		for p.skipElement(); p.accept(","); {
			p.skipElement()
		}
	case isDocumentFunction(function) && p.atAny("returning", "null", "absent", "error", "empty", "default", "true", "false", "unknown", "with", "without", "format", "omit", "keep", "columns", "as", "on", "by"):
		p.documentOptions()
	case p.acceptNullTreatment():
	case p.accept("limit"):
		call.Limit = list(p, (*parser).expr)[0]
	case p.acceptWords("having", "max"), p.acceptWords("having", "min"), p.accept("having"):
		call.OrderBy = append(call.OrderBy, ast.Order{Desc: p.peek(-1) == "max", Expr: p.expr()})
	case p.accept("where"):
		call.Filter = p.expr()
	case p.acceptAny("separator", "using"):
		p.next()
	case p.atWords("on", "overflow"), p.at("default") && strings.HasPrefix(function, "to_"): // DEFAULT x ON CONVERSION ERROR
		p.skipElement()
	default:
		return false
	}
	return true
}

// documentOptions skips clauses such as RETURNING type, NULL ON ERROR and COLUMNS (...).
func (p *parser) documentOptions() {
	for p.skip(); !p.atAny(",", ")", "order", "passing") && !p.atEnd(); {
		p.skip()
	}
}

func (p *parser) acceptNullTreatment() bool {
	return p.acceptWords("ignore", "nulls") || p.acceptWords("respect", "nulls")
}

func (p *parser) lambdaOrExpr() ast.Expr {
	start := p.pos
	var params []ast.Ident
	switch {
	case p.at("lambda") && p.isName(1) && p.peekAny(2, ":", ","):
		p.next()
		params = list(p, (*parser).ident)
		p.expect(":")
	case !p.atArrowLambda():
		return p.expr()
	case p.at("("):
		params = p.identList()
		p.next()
	default:
		params = []ast.Ident{p.ident()}
		if !p.at("->") {
			p.dataType()
		}
		p.next()
	}
	body := p.expr()
	return &ast.Lambda{Span: p.span(start), Params: params, Body: body}
}

func (p *parser) atArrowLambda() bool {
	if !p.has(arrowLambdas) {
		return false
	}
	arrow := p.after(p.pos) - p.pos
	if p.peekKind(1) == tokWord && p.peek(2) == "->" && p.isName(0) && p.isName(1) {
		return true // the parameter has a type
	}
	if p.peek(arrow) != "->" || !p.at("(") && !p.isName(0) {
		return false
	}
	key := p.peekKind(arrow + 1)
	return !p.has(arrowFields) || key != tokString && key != tokNumber || p.peekAny(arrow+2, "||", "*", "+", "-", "/")
}

func (p *parser) callClauses(call *ast.Call) {
	for p.kind() == tokWord {
		switch {
		case p.acceptNullTreatment():
		case p.at("from") && p.peekAny(1, "first", "last") && p.peekAny(2, "over", "ignore", "respect"):
			p.seek(p.pos + 2)
		case p.acceptWords("within", "group"):
			call.OrderBy = append(call.OrderBy, p.windowSpec().OrderBy...)
		case p.acceptWords("keep", "(", "dense_rank"):
			p.acceptAny("first", "last")
			p.expect("order")
			p.expect("by")
			call.OrderBy = append(call.OrderBy, p.orderList()...)
			p.expect(")")
		case p.acceptWords("filter", "("):
			p.accept("where")
			call.Filter = p.expr()
			p.expect(")")
		case p.atWords("over", "("):
			p.next()
			call.Over = p.windowSpec()
		case p.at("over") && p.isName(1):
			p.next()
			base := p.ident()
			call.Over = &ast.Window{Span: base.Span, Base: base}
		default:
			return
		}
	}
}

func (p *parser) windowSpec() *ast.Window {
	start := p.pos
	w := &ast.Window{}
	p.expect("(")
	p.passHoles()
	if p.isName(0) && p.peek(1) != "by" && !p.atFrame() {
		w.Base = p.ident()
	}
	if p.acceptWords("partition", "by") || p.acceptWords("distribute", "by") || p.acceptWords("cluster", "by") {
		w.PartitionBy = list(p, (*parser).expr)
	}
	if p.acceptWords("order", "by") || p.acceptWords("sort", "by") {
		w.OrderBy = p.orderList()
	}
	if p.atFrame() {
		p.skipElement()
	}
	p.expect(")")
	w.Span = p.span(start)
	return w
}

func (p *parser) atFrame() bool { return p.atAny("rows", "range", "groups") }

// withExpr reads BigQuery's WITH(name AS value, ..., result), as a call. Each
// argument is a lambda over the names before it, so that they are not taken for columns.
func (p *parser) withExpr() ast.Expr {
	start := p.pos
	p.seek(p.pos + 2)
	var params []ast.Ident
	var values []ast.Expr
	for p.peek(1) == "as" {
		params = append(params, p.ident())
		p.next()
		values = append(values, p.expr())
		p.expect(",")
	}
	values = append(values, p.expr())
	p.expect(")")
	call := &ast.Call{Span: p.span(start), Name: p.impliedName("with", start)}
	for i, value := range values {
		call.Args = append(call.Args, ast.Arg{Value: &ast.Lambda{Span: call.Span, Params: params[:i:i], Body: value}})
	}
	return call
}
