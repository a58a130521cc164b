package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

func (p *parser) update(m mark, with []*ast.CTE) ast.Stmt {
	p.next()
	p.top()
	p.accept("low_priority")
	p.accept("ignore")
	start := p.pos
	update := &ast.Update{With: with, Table: p.target()}
	if p.at(",") || p.atJoin() {
		update.From = p.joins(update.Table, start, true)
		update.Table = ReferenceTo(update.Table)
	}
	if p.accept("from") {
		update.From = p.from()
	}
	p.expect("set")
	update.Set = p.assignments()
	if p.at("output") {
		update.Returning = p.returning()
	}
	if update.From == nil && p.accept("from") {
		update.From = p.from()
	}
	update.Where = p.rowFilter(m)
	update.Returning = append(update.Returning, p.returning()...)
	update.Span = p.span(m.pos)
	return update
}

// ReferenceTo returns a mention of a table that a join defines.
func ReferenceTo(table *ast.Table) *ast.Table {
	if alias := table.Alias.Name; alias.Name != "" {
		return &ast.Table{Span: alias.Span, Name: ast.Name{Span: alias.Span, Parts: []ast.Ident{alias}}}
	}
	return &ast.Table{Span: table.Name.Span, Name: table.Name}
}

// rowFilter reads the WHERE clause of an UPDATE or DELETE. Whatever was passed
// over since m could restrict the rows too, so it joins the condition.
func (p *parser) rowFilter(m mark) ast.Expr {
	var terms []ast.Expr
	start := p.pos
	if p.acceptWords("where", "current", "of") {
		name := BuiltinName("current of", p.span(start))
		p.accept("global")
		p.ident()
		terms = append(terms, &ast.Call{Span: p.span(start), Name: name})
	} else if p.accept("where") {
		terms = append(terms, p.condition())
	}
	p.queryTail(&ast.Query{})
	for _, unknown := range p.claim(m) {
		if unknown.Reason == outputReason {
			p.unread = append(p.unread, unknown)
		} else {
			terms = append(terms, unknown)
		}
	}
	if len(terms) == 0 {
		return nil
	}
	return Balance("and", terms)
}

func (p *parser) assignments() []ast.Assignment {
	if p.at("?") && (p.peekKind(1) <= tokEnd || p.peekAny(1, "where", "on")) {
		p.next() // Node's MySQL drivers write an object's fields and values here
		return nil
	}
	var set []ast.Assignment
	for ok := true; ok; ok = p.accept(",") {
		if p.kind() == tokHole && !p.peekAny(1, "=", ".") {
			p.passHoles()
			continue
		}
		columns := oneOrList(p, (*parser).name)
		for p.at("[") {
			p.skip()
		}
		set = append(set, p.assign(columns)...)
	}
	return set
}

// assign reads the right side of an assignment to the columns.
func (p *parser) assign(columns []ast.Name) []ast.Assignment {
	var value ast.Expr
	switch start := p.pos; {
	case len(columns) == 1 && p.at("("): // a method that changes the column, such as .WRITE
		value = p.call(columns[0], start)
		if n := len(columns[0].Parts); n > 1 {
			columns = []ast.Name{{Span: columns[0].Span, Parts: columns[0].Parts[:n-1]}}
			value = &ast.Paren{Span: cover(columns[0].Span, value.Pos()), X: value}
		}
	case len(columns) == 1 && p.kind() == tokSymbol && p.peek(1) == "=":
		op := p.text
		p.seek(p.pos + 2)
		y := p.expr()
		value = &ast.Binary{Span: cover(columns[0].Span, y.Pos()), Op: op, X: &ast.Column{Name: columns[0]}, Y: y}
	default:
		if !p.accept(":=") {
			p.expect("=")
		}
		value = p.expr()
	}
	return Assign(columns, value)
}

// Assign gives each column its part of a row, or else the whole value.
func Assign(columns []ast.Name, value ast.Expr) []ast.Assignment {
	row, _ := value.(*ast.Call)
	set := make([]ast.Assignment, len(columns))
	for i, column := range columns {
		set[i] = ast.Assignment{Column: column, Value: value}
		if len(columns) > 1 && row != nil && len(row.Args) == len(columns) {
			set[i].Value = row.Args[i].Value
		}
	}
	return set
}

func (p *parser) delete(m mark, with []*ast.CTE) ast.Stmt {
	p.next()
	p.top()
	p.accept("low_priority")
	p.accept("quick")
	p.accept("ignore")
	p.accept("from")
	targets := list(p, (*parser).target)
	p.skipCluster()
	del := ast.Delete{With: with}
	if p.at("output") {
		del.Returning = p.returning()
	}
	if p.acceptAny("from", "using") {
		del.Using = p.from()
	}
	del.Where = p.rowFilter(m)
	del.Returning = append(del.Returning, p.returning()...)
	del.Span = p.span(m.pos)
	return DeleteEach(del, targets)
}

// DeleteEach applies one DELETE to each of its tables.
func DeleteEach(template ast.Delete, tables []*ast.Table) ast.Stmt {
	block := &ast.Block{Span: template.Span}
	for _, table := range tables {
		del := template
		del.Table = table
		block.Stmts = append(block.Stmts, &del)
	}
	if len(block.Stmts) == 1 {
		return block.Stmts[0]
	}
	return block
}

func (p *parser) truncate() ast.Stmt {
	start := p.pos
	p.next()
	if p.at("materialized") {
		return p.commandRest(start)
	}
	p.accept("table")
	p.acceptWords("if", "exists")
	tables := list(p, func(p *parser) *ast.Table {
		p.accept("only")
		name := p.tableName()
		p.accept("*")
		return &ast.Table{Span: name.Span, Name: name}
	})
	p.skipCluster()
	_ = p.acceptWords("restart", "identity") || p.acceptWords("continue", "identity")
	p.acceptAny("cascade", "restrict")
	if p.peek(1) == "(" && p.acceptAny("partition", "with") {
		p.skip()
	}
	return DeleteEach(ast.Delete{Span: p.span(start)}, tables)
}
