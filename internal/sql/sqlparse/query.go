package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

func (p *parser) atQueryStart() bool { return p.startsQuery(p.pos) }

// startsQuery reports whether token i is the first word of a query.
func (p *parser) startsQuery(i int) bool {
	switch p.textAt(i) {
	case "select", "with", "from":
		return !p.isFromColumn(i)
	case "values":
		k := p.tokenAt(i + 1).kind
		return k >= tokWord && k <= tokOpen && !isReserved(p.textAt(i+1))
	case "table", "pivot", "unpivot":
		return p.isName(i+1-p.pos) || p.textAt(i) != "table" && p.isSubquery(i+1)
	}
	return false
}

// isSubquery reports whether token i opens brackets that hold just a query. In
// ((select 1) + 2), only what follows the inner brackets shows that they do not.
func (p *parser) isSubquery(i int) bool {
	if p.textAt(i) != "(" {
		return false
	}
	for limit := i + maxDepth; i < limit; i++ {
		if p.tokenAt(i+1).kind == tokHole {
			return p.continuesQuery(i+2) || p.startsQuery(i+2) || p.textAt(i+2) == "where" || p.textAt(i+2) == "," && p.startsCTE(i+3)
		}
		if p.textAt(i+1) != "(" {
			// In half-typed SQL, FROM after an unclosed bracket is the outer query's.
			return p.startsQuery(i+1) && (p.textAt(i+1) != "from" || p.toks[i].closer > 0)
		}
		if after := p.after(i + 1); after > i+2 && p.textAt(after) != ")" && !p.continuesQuery(after) {
			return false
		}
	}
	return false
}

func (p *parser) continuesQuery(i int) bool {
	switch p.textAt(i) {
	case "union", "intersect", "except", "minus", "order", "limit", "offset", "fetch", "|>":
		return true
	}
	return false
}

func (p *parser) parenQuery() *ast.Query {
	p.expect("(")
	m := p.mark()
	if p.err != nil {
		return &ast.Query{}
	}
	inLoopHead := p.inLoopHead
	p.inLoopHead = false
	query := p.query()
	p.inLoopHead = inLoopHead
	if p.err != nil {
		query = QueryOf(p.recover(m, never))
	} else if !p.at(")") && !p.atEnd() {
		p.passOver(`")"`, never)
		query.Unread, query.Span = append(query.Unread, p.claim(m)...), p.span(m.pos)
	}
	p.expect(")")
	return query
}

func never(*parser) bool { return false }

// QueryOf returns a body as a whole query.
func QueryOf(body ast.Body) *ast.Query {
	if query, ok := body.(*ast.Query); ok {
		return query
	}
	return &ast.Query{Span: body.Pos(), Body: body}
}

// SelectAll returns SELECT * FROM from, for text that means it without saying it.
func SelectAll(from ast.TableExpr, span ast.Span) *ast.Select {
	return &ast.Select{Span: span, Items: []ast.Item{impliedStar(span)}, From: from}
}

func impliedStar(in ast.Span) ast.Item {
	at := ast.Span{Start: in.Start, End: in.Start}
	return ast.Item{Span: at, Expr: &ast.Star{Span: at}}
}

func (p *parser) query() *ast.Query {
	outer, ok := p.enter()
	if !ok {
		return &ast.Query{}
	}
	m := p.mark()
	query := p.queryAfterWith(m, p.with())
	p.leave(outer)
	return query
}

func (p *parser) queryAfterWith(m mark, with []*ast.CTE) *ast.Query {
	start := p.pos
	query := &ast.Query{Body: p.setOperations(p.intersections(p.queryTerm(), start), start)}
	if limited, ok := query.Body.(*ast.Query); ok && p.textAt(start) == "select" {
		query = limited // SELECT TOP: the ORDER BY that follows decides which rows it keeps
	}
	p.queryTail(query)
	for p.atSetOperator() && p.err == nil { // some engines allow ORDER BY and LIMIT on the first operand
		query.Span = p.span(start)
		query = &ast.Query{Body: p.setOperations(p.intersections(query, start), start)}
		p.queryTail(query)
	}
	if p.at("as") && p.peek(2) == "|>" {
		p.next()
		derived := &ast.Derived{Query: query, Alias: ast.Alias{Name: p.ident()}, Span: p.span(start)}
		query.Span = derived.Span
		query = QueryOf(SelectAll(derived, derived.Span))
	}
	for p.at("|>") {
		query.Span = p.span(start)
		query = p.pipeStep(query, start)
		p.link()
	}
	query.With, query.Span = append(with, query.With...), p.span(m.pos)
	query.Unread = append(query.Unread, p.claim(m)...)
	return query
}

func (p *parser) atSetOperator() bool {
	switch p.text {
	case "union", "intersect", "except":
		return true
	case "minus":
		return p.peekAny(1, "select", "(", "all", "distinct") || p.peekKind(1) == tokHole
	case "inner", "left", "full", "outer":
		return p.peekAny(1, "union", "intersect", "except") || p.peek(1) == "outer" && p.peekAny(2, "union", "intersect", "except")
	}
	return false
}

func (p *parser) setOperations(left ast.Body, start int) ast.Body {
	for p.atSetOperator() || p.at("select") && p.peekKind(-1) == tokHole {
		op := p.setOperator(left)
		rightStart := p.pos
		op.Right = p.intersections(p.queryTerm(), rightStart)
		op.Span = p.span(start)
		left = op
		p.link()
	}
	return left
}

// intersections reads INTERSECT, which binds more tightly than the other set operators.
func (p *parser) intersections(left ast.Body, start int) ast.Body {
	for p.at("intersect") {
		op := p.setOperator(left)
		op.Right = p.queryTerm()
		op.Span = p.span(start)
		left = op
		p.link()
	}
	return left
}

// setOperator reads an operator. Where a hole stood in for it, it assumes UNION ALL.
func (p *parser) setOperator(left ast.Body) *ast.SetOp {
	if p.at("select") {
		return &ast.SetOp{Left: left, All: true}
	}
	op := &ast.SetOp{Left: left}
	p.acceptAny("inner", "left", "full")
	p.accept("outer")
	switch p.text {
	case "intersect":
		op.Kind = ast.Intersect
	case "except", "minus":
		op.Kind = ast.Except
	}
	p.next()
	op.All = p.accept("all")
	p.accept("distinct")
	p.accept("strict")
	if op.ByName = p.acceptWords("by", "name") || p.accept("corresponding"); op.ByName && p.acceptAny("on", "by") {
		p.skip()
	}
	return op
}

func (p *parser) queryTerm() ast.Body {
	m := p.mark()
	if p.err != nil {
		return &ast.Unknown{}
	}
	for p.kind() == tokHole && (p.peek(1) == "select" || p.peekKind(1) == tokHole) {
		p.unread = append(p.unread, p.hole())
	}
	var body ast.Body
	switch {
	case p.at("select"), p.at("from"), p.kind() == tokHole && p.peekAny(1, "from", "where", "group", "qualify"):
		body = p.selectBlock()
	case p.kind() == tokHole:
		body = p.hole()
	case p.at("("):
		query := p.parenQuery()
		query.Span = p.span(m.pos)
		body = query
	case p.at("with"):
		body = p.query()
	case p.atAny("values", "value"):
		body = p.namedValues()
	case p.accept("table"):
		table := p.target()
		body = SelectAll(table, p.span(m.pos))
	case p.atAny("pivot", "unpivot"):
		reshape := p.reshapeStatement()
		body = SelectAll(reshape, p.span(m.pos))
	default:
		p.expected("a query")
	}
	if p.err != nil {
		return p.recover(m, (*parser).atSetOperator)
	}
	return body
}

func (p *parser) values() *ast.Values {
	start := p.pos
	p.next()
	rows := list(p, func(p *parser) []ast.Expr {
		if p.atWords("row", "(") || p.at("values") {
			p.next()
		}
		if after := p.after(p.pos); p.at("(") && (p.tokenAt(after).kind != tokSymbol || p.textAt(after) == ",") {
			return p.row()
		}
		return []ast.Expr{p.expr()}
	})
	return &ast.Values{Span: p.span(start), Rows: rows}
}

// namedValues reads VALUES with Spark's alias for its table, if there is one.
func (p *parser) namedValues() ast.Body {
	start := p.pos
	values := p.values()
	if !p.has(namedValues) || !p.at("as") && !p.atTableAlias() {
		return values
	}
	derived := &ast.Derived{Query: QueryOf(values), Alias: p.tableAlias(ast.Alias{}), Span: p.span(start)}
	return SelectAll(derived, derived.Span)
}

func (p *parser) row() []ast.Expr {
	if p.isSubquery(p.pos) {
		return []ast.Expr{p.expr()}
	}
	return parenList(p, func(p *parser) ast.Expr { return p.fieldValue().Value })
}

// queryTail reads the clauses that apply to a whole query.
func (p *parser) queryTail(query *ast.Query) {
	for p.err == nil {
		m, before := p.mark(), *query
		switch {
		case p.passHoles():
		case p.kind() != tokWord:
			return
		case p.accept("order"):
			p.accept("siblings")
			p.expect("by")
			query.OrderBy = p.orderList()
			p.acceptWords("with", "rollup")
			p.skipFill()
		case p.acceptWords("sort", "by"), p.acceptWords("cluster", "by"), p.acceptWords("distribute", "by"):
			p.orderList()
		case p.accept("limit"):
			if query.Limit = p.limit(); p.accept("by") {
				p.limitBy(query)
			}
		case p.atSettings():
			p.skipSettings()
		case p.atLastOption():
			p.seek(p.pos + 2)
		case p.accept("offset"):
			p.expr()
			p.acceptAny("row", "rows")
		case p.at("fetch") && (!p.has(batches) || p.peekAny(-1, "row", "rows")):
			query.Limit = p.fetch()
		case p.at("into") && (p.inRoutine || p.peekKind(1) == tokParam || p.peekAny(1, "outfile", "dumpfile")):
			p.into()
		case p.at("for") && p.atQueryTail():
			p.skipForClause()
		case p.atWords("option", "("):
			p.next()
			p.skip()
		case p.atWords("using", "sample"):
			p.next()
			p.skipSample()
		case p.acceptWords("lock", "in", "share", "mode"):
		default:
			return
		}
		if p.err != nil {
			unknown := p.recover(m, (*parser).atClause)
			*query, p.unread = before, append(p.unread, unknown)
		}
	}
}

func (p *parser) orderList() []ast.Order {
	return list(p, func(p *parser) ast.Order {
		var order ast.Order
		if p.at("all") && !p.peekAny(1, "(", ".") {
			order.Expr = p.keyword()
		} else {
			order.Expr = p.expr()
		}
		order.Desc = p.at("desc") || p.atWords("using", ">")
		if !p.acceptAny("asc", "desc") && p.at("using") && (p.peekKind(1) == tokSymbol || p.peek(1) == "operator") {
			p.next()
			p.operator()
		}
		_ = p.acceptWords("nulls", "first") || p.acceptWords("nulls", "last")
		p.passHoles()
		return order
	})
}

func (p *parser) limit() ast.Expr {
	if p.acceptAny("all", "null") {
		return nil
	}
	if p.kind() == tokNumber && (p.peek(1) == "percent" || p.peek(1) == "%" && p.peekKind(2) != tokNumber) {
		percentage := p.primary()
		p.next()
		return percentage
	}
	count := p.expr()
	if p.accept(",") {
		count = p.expr()
	}
	return count
}

func (p *parser) fetch() ast.Expr {
	start := p.pos
	p.next()
	p.acceptAny("first", "next")
	var count ast.Expr = &ast.Literal{Span: p.span(start), Kind: ast.Number, Value: "1"}
	if !p.atAny("row", "rows") {
		count = p.expr()
	}
	p.accept("percent")
	p.acceptAny("row", "rows")
	_ = p.accept("only") || p.acceptWords("with", "ties")
	return count
}

// skipForClause skips row locking, and T-SQL's FOR XML and FOR JSON.
func (p *parser) skipForClause() {
	p.next()
	if p.acceptAny("xml", "json") {
		for ok := true; ok; ok = p.accept(",") {
			p.ident()
			p.skipParens()
			p.acceptAny("base64", "xsinil", "absent")
		}
		return
	}
	for p.acceptAny("update", "share", "no", "key", "read", "only", "browse") {
		if p.accept("of") {
			list(p, (*parser).name)
		}
	}
	if p.accept("wait") {
		p.next()
	}
	_ = p.accept("nowait") || p.acceptWords("skip", "locked")
}
