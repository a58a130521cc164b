package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// from reads table expressions separated by commas. A comma joins from left to
// right like any other join, so that a later ON can name all the earlier tables.
func (p *parser) from() ast.TableExpr {
	start := p.pos
	return p.joins(p.tableFactor(), start, true)
}

func (p *parser) joins(left ast.TableExpr, start int, commas bool) ast.TableExpr {
	for {
		p.passHoles()
		if p.atReshape() {
			left = p.reshape(left, start)
			p.link()
			continue
		}
		if p.atArrayJoin() {
			left = p.arrayJoin(left, start)
			continue
		}
		if (!commas || !p.at(",")) && !p.atWords("lateral", "view") && !p.atJoin() {
			return left
		}
		join := &ast.Join{Left: left, Kind: ast.CrossJoin}
		switch {
		case p.accept(","):
			if p.atClause() && !p.at("lateral") {
				return left
			}
			if p.has(looseCommas) {
				next := p.pos
				right := p.joins(p.tableFactor(), next, false)
				left = CommaJoin(left, right, p.span(start), p.span(next).Start)
				p.link()
				continue
			}
			join.Right = p.tableFactor()
		case p.acceptWords("lateral", "view"):
			if p.accept("outer") {
				join.Kind = ast.LeftJoin
			}
			join.Right = p.lateralView()
		default:
			p.join(join)
		}
		join.Span = p.span(start)
		left = join
		p.link()
	}
}

// CommaJoin joins left to the joins that follow its comma, from offset next on,
// where a comma binds less tightly than JOIN. It still joins from left to right
// unless that would pad left with NULLs.
func CommaJoin(left, right ast.TableExpr, whole ast.Span, next int) ast.TableExpr {
	var chain []*ast.Join
	for j, ok := right.(*ast.Join); ok && j.Start == next; j, ok = j.Left.(*ast.Join) {
		if j.Kind == ast.RightJoin || j.Kind == ast.FullJoin {
			chain = nil
			break
		}
		chain = append(chain, j)
	}
	if chain == nil {
		return &ast.Join{Span: whole, Kind: ast.CrossJoin, Left: left, Right: right}
	}
	for _, j := range chain {
		j.Start = whole.Start
	}
	j := chain[len(chain)-1]
	j.Left = &ast.Join{Span: ast.Span{Start: whole.Start, End: j.Left.Pos().End}, Kind: ast.CrossJoin, Left: left, Right: j.Left}
	return right
}

// atJoin reports whether the words at the cursor lead to JOIN or APPLY.
func (p *parser) atJoin() bool {
	const longest = 5
	for n := range longest {
		switch p.peek(n) {
		case "join", "straight_join":
			return true
		case "apply":
			return n > 0
		case "inner", "left", "right", "full", "outer", "cross", "natural", "semi", "anti", "asof", "positional", "directed", "any", "all":
		case "global":
			if n > 0 || !p.has(guessing) {
				return false
			}
		case "hash", "loop", "merge", "remote", "lookup":
			if n == 0 {
				return false
			}
		default:
			return false
		}
	}
	return false
}

func (p *parser) join(join *ast.Join) {
	join.Kind = ast.InnerJoin
	exchange := false
	for ; !p.atAny("join", "straight_join", "apply"); p.next() {
		switch p.text {
		case "left":
			join.Kind = ast.LeftJoin
		case "right":
			join.Kind = ast.RightJoin
		case "full", "positional":
			join.Kind = ast.FullJoin
		case "cross":
			join.Kind = ast.CrossJoin
		case "semi":
			join.Kind, exchange = ast.SemiJoin, join.Kind == ast.RightJoin
		case "anti":
			join.Kind, exchange = ast.AntiJoin, join.Kind == ast.RightJoin
		case "natural":
			join.Natural = true
		case "outer":
			if join.Kind == ast.InnerJoin {
				join.Kind = ast.LeftJoin
			}
		}
	}
	apply := p.at("apply")
	p.next()
	rightStart := p.pos
	join.Right = p.tableFactor()
	if derived, ok := join.Right.(*ast.Derived); ok && apply {
		derived.Lateral = true
	}
	if p.passHoles(); p.atJoin() && !apply && !join.Natural && join.Kind != ast.CrossJoin && p.joinNests() {
		if outer, ok := p.enter(); ok {
			join.Right = p.joins(join.Right, rightStart, false)
			p.leave(outer)
		}
	}
	p.joinCondition(join)
	if exchange {
		join.Left, join.Right = join.Right, join.Left
	}
}

// joinNests reports whether a join that has no condition yet gets one after the
// joins that follow it, as in a JOIN b JOIN c ON x ON y.
func (p *parser) joinNests() bool {
	waiting := 0
	for i, n := p.pos, 0; n < maxLookahead && p.tokenAt(i).kind > tokEnd && p.toks[i].kind != tokClose; i, n = p.after(i), n+1 {
		switch p.textAt(i) {
		case "join":
			if p.textAt(i-1) != "cross" {
				waiting++
			}
		case "on", "using":
			if waiting--; waiting < 0 {
				return !p.peekAny(i+1-p.pos, "conflict", "duplicate", "sample")
			}
		case "where", "select", "when", "set", ",":
			return false
		}
	}
	return false
}

func (p *parser) joinCondition(join *ast.Join) {
	var match ast.Expr
	if p.accept("match_condition") {
		match = p.primary()
		join.Kind = ast.LeftJoin // Snowflake's ASOF join keeps unmatched rows
	}
	switch {
	case p.at("on") && !p.atQueryTail():
		p.next()
		join.On = p.conditionUntil((*parser).atTableEnd)
	case p.atWords("using", "(", "*"): // a macro's stand-in for all the columns
		p.next()
		p.skip()
		join.Natural = true
	case p.atWords("using", "("):
		p.next()
		join.Using = p.identList()
	case p.at("using") && p.has(guessing) && p.isName(1) && p.peek(1) != "sample": // ClickHouse needs no brackets
		p.next()
		join.Using = list(p, (*parser).ident)
	}
	if match != nil && join.On != nil {
		join.On = Balance("and", []ast.Expr{match, join.On})
	} else if match != nil {
		join.On = match
	}
	if join.Kind == ast.CrossJoin && (join.On != nil || join.Using != nil) {
		join.Kind = ast.InnerJoin
	}
}

// atTableEnd reports whether what follows a table or its join condition starts here.
func (p *parser) atTableEnd() bool {
	return p.atAny(",", "on", "using", "set", "when", "output") || p.atClause() || p.atJoin() || p.atArrayJoin() || p.atReshape()
}
