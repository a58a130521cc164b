package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// selectBlock reads one SELECT. With TOP, it returns a query that has a limit.
func (p *parser) selectBlock() ast.Body {
	m := p.mark()
	s := &ast.Select{}
	var top ast.Expr
	switch {
	case p.kind() == tokHole:
		hole := p.hole()
		s.Items = []ast.Item{{Span: hole.Span, Expr: &ast.Hole{Span: hole.Span}}}
		p.unread = append(p.unread, hole)
	case p.accept("from"):
		if s.From = p.from(); !p.at("select") {
			s.Items = []ast.Item{impliedStar(p.span(m.pos))}
			break
		}
		fallthrough
	default:
		p.next()
		if p.at("into") { // PL/pgSQL allows it first
			s.Into = p.into()
		}
		top = p.selectModifiers(s)
		s.Items = p.selectList()
		p.excludeAfterList(s)
	}
	p.selectClauses(s)
	s.Span, s.Unread = p.span(m.pos), p.claim(m)
	if top != nil {
		return &ast.Query{Span: s.Span, Body: s, Limit: top}
	}
	return s
}

func (p *parser) selectModifiers(s *ast.Select) (top ast.Expr) {
	for p.kind() == tokWord {
		switch p.text {
		case "distinct", "distinctrow":
			p.next()
			if s.Distinct = true; p.accept("on") {
				s.DistinctOn = parenList(p, (*parser).expr)
			}
		case "top":
			if k := p.peekKind(1); k != tokNumber && k != tokParam && k != tokHole && p.peek(1) != "(" {
				return top
			}
			top = p.top()
		case "as":
			s.AsStruct = true
			p.next()
			p.name()
		case "with": // a privacy clause
			if p.peek(2) != "options" {
				return top
			}
			p.seek(p.after(p.pos + 3))
		case "all", "straight_join", "high_priority", "sql_calc_found_rows", "sql_no_cache", "sql_cache", "sql_small_result", "sql_big_result", "sql_buffer_result":
			if p.peekAny(1, ",", "from", "as", ".") {
				return top
			}
			p.next()
		default:
			return top
		}
	}
	return top
}

// top reads T-SQL's TOP clause, if there is one.
func (p *parser) top() ast.Expr {
	if !p.accept("top") {
		return nil
	}
	count := p.primary()
	p.accept("percent")
	p.acceptWords("with", "ties")
	return count
}

func (p *parser) selectList() []ast.Item {
	items := make([]ast.Item, 0, p.estimateItems())
	for p.err == nil {
		if p.atHoleBeforeItem() {
			p.unread = append(p.unread, p.hole())
			continue
		}
		if (p.atAny("from", "where") || p.closesGroup()) && len(items) == 0 && p.mayBeEmptySelect() {
			break
		}
		items = append(items, p.selectItem())
		afterHole := p.peekKind(-1) == tokHole
		if !p.accept(",") && (!afterHole || p.atClause()) || p.atListEnd() {
			break
		}
	}
	return items
}

func (p *parser) mayBeEmptySelect() bool {
	return p.peek(-1) == "perform" || p.has(emptySelects) && (!p.trial || p.peek(-2) == "(") || p.has(guessing) && p.peek(-3) == "exists" && p.peek(-2) == "("
}

// estimateItems counts the commas of a list, to allocate it at once.
func (p *parser) estimateItems() int {
	n := 1
	for i := p.pos; p.tokenAt(i).kind > tokEnd && p.toks[i].kind != tokClose; i = p.after(i) {
		switch p.textAt(i) {
		case ",":
			n++
		case "from", "select":
			return n
		}
	}
	return n
}

// atListEnd reports whether a list ends after a trailing comma.
func (p *parser) atListEnd() bool {
	return p.atClause() && !p.atAny("limit", "offset", "returning", "option")
}

// atHoleBeforeItem reports whether a hole stands for leading entries and their commas.
func (p *parser) atHoleBeforeItem() bool {
	if p.kind() != tokHole {
		return false
	}
	start := p.pos
	p.next()
	precedes := (p.startsOperand(0) && p.infixPrecedence() == precNone && !p.atClause() && (p.kind() != tokOpen || !p.touches(0))) ||
		p.at("*") && !p.startsOperand(1)
	p.seek(start)
	return precedes
}

func (p *parser) selectItem() ast.Item {
	m := p.mark()
	item := p.aliased()
	afterHole := p.passHoles() || p.peekKind(-1) == tokHole
	if !afterHole && !p.at(",") && !p.atClause() && !p.at("exclude") {
		p.expected(`"," or the next clause`)
	}
	if p.err != nil {
		unknown := p.recover(m, (*parser).atItemEnd)
		return ast.Item{Span: unknown.Span, Expr: unknown}
	}
	return item
}

func (p *parser) atItemEnd() bool { return p.at(",") || p.atClause() }

// aliased reads an expression and its alias.
func (p *parser) aliased() ast.Item {
	start, passed := p.pos, len(p.unread)
	item := ast.Item{Alias: p.leadingAlias()}
	named := p.withValueHere() != nil
	if item.Expr = p.expr(); named && p.pos == start+1 {
		item.Alias = p.identAt(start)
	}
	if p.textAt(start) == "transform" && (p.at("using") || p.atWords("row", "format")) {
		p.fail("the columns that a TRANSFORM script returns are not known")
	}
	_, isStar := item.Expr.(*ast.Star)
	switch {
	case p.atWords("as", "("):
		p.next()
		if names := p.identList(); len(names) > 0 {
			item.Alias = names[0]
		}
	case p.accept("as"):
		item.Alias = p.explicitAlias()
	case isStar, len(p.unread) > passed && p.peekKind(-1) == tokHole:
	case p.atImplicitAlias() && (!p.at("exclude") || !p.startsOperand(1)), p.kind() == tokString:
		item.Alias = p.ident()
	}
	item.Span = p.span(start)
	return item
}

// leadingAlias reads an alias that precedes its value. It skips a variable that is assigned the value.
func (p *parser) leadingAlias() (alias ast.Ident) {
	switch {
	case (p.has(equalsAliases) && p.peek(1) == "=" || p.has(prefixAliases) && p.peek(1) == ":") && (p.isName(0) || p.kind() == tokString):
		alias = p.ident()
		p.next()
	case p.kind() != tokParam:
	case p.peek(1) == ":=" || p.has(batches) && p.peek(1) == "=":
		p.seek(p.pos + 2)
	case p.has(batches) && p.peekKind(1) == tokSymbol && p.peek(2) == "=": // @total += x
		p.seek(p.pos + 3)
	}
	return alias
}

// excludeAfterList reads Redshift's EXCLUDE, which follows the whole select list.
func (p *parser) excludeAfterList(s *ast.Select) {
	if !p.accept("exclude") {
		return
	}
	names := oneOrList(p, (*parser).lastIdent)
	for i, item := range s.Items {
		if star, ok := item.Expr.(*ast.Star); ok && len(names) > 0 {
			star.Except = append(star.Except, names...)
			star.End = names[len(names)-1].End
			s.Items[i].End = star.End
		}
	}
}

// selectClauses reads the clauses after the select list. Engines differ on
// their order, so any is accepted.
func (p *parser) selectClauses(s *ast.Select) {
	for p.err == nil {
		m, before := p.mark(), *s
		switch {
		case p.passHoles():
		case s.From == nil && p.accept("from"):
			s.From = p.from()
		case s.Where == nil && p.accept("where"):
			s.Where = p.condition()
		case s.Where == nil && p.accept("prewhere"):
			if s.Where = p.condition(); p.accept("where") {
				s.Where = Balance("and", []ast.Expr{s.Where, p.condition()})
			}
		case p.acceptWords("with", "totals"):
		case p.atAny("and", "or") && p.peekKind(-1) == tokHole:
			p.passOver("a clause", (*parser).atClause) // the hole opened the clause that this continues
			p.unread[len(p.unread)-1].Reason = HoleReason
		case s.GroupBy == nil && p.accept("group"):
			p.expect("by")
			p.groupBy(s)
		case s.Having == nil && p.accept("having"):
			s.Having = p.condition()
		case s.Qualify == nil && p.accept("qualify"):
			s.Qualify = p.condition()
		case p.accept("window"):
			s.Windows = append(s.Windows, list(p, (*parser).namedWindow)...)
		case p.acceptWords("start", "with"), p.acceptWords("connect", "by"):
			p.accept("nocycle")
			s.ConnectBy = append(s.ConnectBy, list(p, (*parser).expr)...)
		case p.at("into"):
			s.Into = p.into()
		case p.atWords("using", "sample"):
			p.next()
			p.skipSample()
		case p.atEnd() || p.closesGroup() || p.at("|>") || p.atFlowOperator() || p.kind() == tokWord && p.atQueryTail():
			return
		default:
			p.passOver("the next clause", (*parser).atClause)
		}
		if p.err != nil {
			unknown := p.recover(m, (*parser).atClause)
			*s, p.unread = before, append(p.unread, unknown)
		}
	}
}

// condition reads the condition of a clause. If any of it cannot be read, all
// of it is unknown, since the rest could change the meaning of the start.
func (p *parser) condition() ast.Expr { return p.conditionUntil((*parser).atClause) }

func (p *parser) conditionUntil(ends func(*parser) bool) ast.Expr {
	m := p.mark()
	if p.err != nil {
		return &ast.Unknown{}
	}
	if p.atHoleBeforeItem() && !p.peekAny(1, "left", "right", "inner", "full", "cross") {
		p.passHoles()
	}
	terms := []ast.Expr{p.expr()}
	for p.peekKind(-1) == tokHole && !ends(p) && p.startsOperand(0) {
		terms = append(terms, p.expr())
	}
	if !ends(p) {
		p.expected("an operator or the next clause")
	}
	if p.err != nil {
		return p.recover(m, ends)
	}
	return Balance("and", terms)
}

func (p *parser) groupBy(s *ast.Select) {
	p.accept("distinct")
	if p.at("all") && p.peek(1) != "(" || p.at("*") && !p.peekAny(1, "except", ",") {
		p.next()
		if s.GroupByAll = p.atClause() || p.kind() == tokHole; s.GroupByAll {
			return
		}
	}
	for {
		s.GroupBy = append(s.GroupBy, p.expr())
		p.acceptAny("asc", "desc")
		if (!p.accept(",") || p.atListEnd()) && !p.atWords("grouping", "sets") {
			break
		}
	}
	if p.err == nil && p.at("with") && p.peekAny(1, "rollup", "cube") {
		p.next()
		s.GroupBy = GroupWith(s.GroupBy, p.name())
	}
}

// GroupWith gives GROUP BY keys WITH ROLLUP as GROUP BY ROLLUP(keys).
func GroupWith(keys []ast.Expr, function ast.Name) []ast.Expr {
	call := &ast.Call{Span: cover(keys[0].Pos(), function.Span), Name: function}
	for _, key := range keys {
		call.Args = append(call.Args, ast.Arg{Value: key})
	}
	return []ast.Expr{call}
}

func (p *parser) namedWindow() *ast.Window {
	start := p.pos
	name := p.ident()
	p.expect("as")
	w := &ast.Window{}
	if p.at("(") {
		w = p.windowSpec()
	} else {
		w.Base = p.ident()
	}
	w.Name, w.Span = name, p.span(start)
	return w
}

// into reads SELECT's INTO clause. It returns nil if the target is not a table.
func (p *parser) into() *ast.Name {
	p.next()
	switch {
	case p.atAny("outfile", "dumpfile") && p.peekKind(1) == tokString:
		for !p.atClause() && p.err == nil {
			p.skip()
		}
		return nil
	case p.atAny("temp", "temporary", "unlogged", "table") && p.isName(1):
		p.acceptAny("temp", "temporary", "unlogged")
		p.accept("table")
	case p.atParam() || p.inRoutine && !p.has(batches) && !strings.HasPrefix(p.text, "#"):
		p.accept("strict")
		list(p, func(p *parser) ast.Node {
			if p.atParam() {
				return p.param()
			}
			return p.name()
		})
		return nil
	}
	name := p.tableName()
	return &name
}
