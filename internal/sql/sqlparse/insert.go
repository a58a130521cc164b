package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

const outputReason = "rows that OUTPUT copies to another table are not followed"

func (p *parser) insert(start int, with []*ast.CTE) ast.Stmt {
	insert := &ast.Insert{With: with}
	p.next()
	p.top()
	p.acceptAny("low_priority", "high_priority", "delayed")
	_ = p.accept("ignore") || p.accept("or") && p.acceptAny("replace", "ignore", "update")
	insert.Overwrite = p.accept("overwrite")
	switch {
	case p.atAny("all", "first") && p.peekAny(1, "into", "when"):
		return p.insertMany(start, insert)
	case p.at("directory") && insert.Overwrite, p.atWords("local", "directory"):
		return p.commandRest(start)
	}
	p.accept("into")
	p.insertTarget(insert)
	p.insertSource(insert)
	p.upsert(insert)
	if p.at("returning") {
		insert.Returning = p.returning()
	}
	insert.Span = p.span(start)
	return insert
}

func (p *parser) insertTarget(insert *ast.Insert) {
	if p.at("table") && p.isName(1) {
		p.next()
	}
	insert.Table = p.tableName()
	for p.err == nil {
		switch {
		case p.atWords("(", "*"): // a macro's stand-in for all the columns
			p.skip()
		case p.at("(") && !p.isSubquery(p.pos):
			insert.Columns = p.identList()
		case p.at("as") && p.isName(1):
			p.seek(p.pos + 2)
		case p.atAny("partition", "with", "options") && p.peek(1) == "(":
			p.next()
			p.skip()
		case p.acceptWords("replace", "where"), p.acceptWords("replace", "using"), p.acceptWords("replace", "on"):
			p.expr()
		case p.at("output"):
			insert.Returning = p.returning()
		case p.accept("overriding"):
			p.next()
			p.expect("value")
		case p.acceptWords("by", "name"), p.acceptWords("by", "position"), p.acceptWords("if", "not", "exists"), p.acceptWords("with", "schema", "evolution"):
		default:
			return
		}
	}
}

func (p *parser) insertSource(insert *ast.Insert) {
	start := p.pos
	switch {
	case p.acceptWords("default", "values"):
	case p.accept("set"):
		var row []ast.Expr
		for _, a := range p.assignments() {
			if n := len(a.Column.Parts); n > 0 {
				insert.Columns, row = append(insert.Columns, a.Column.Parts[n-1]), append(row, a.Value)
			}
		}
		insert.Source = QueryOf(&ast.Values{Span: p.span(start), Rows: [][]ast.Expr{row}})
	case p.atAny("exec", "execute"):
		p.nestedStatement()
		insert.Source = QueryOf(p.unknown(start, start, "the rows that a procedure or dynamic SQL returns are not known"))
	default:
		insert.Source = p.query()
	}
}

func (p *parser) upsert(insert *ast.Insert) {
	if p.accept("as") { // MySQL's name for the new row
		p.ident()
		p.skipParens()
	}
	switch {
	case p.acceptWords("on", "duplicate", "key", "update"):
		insert.Upsert = p.assignments()
	case p.acceptWords("on", "conflict"):
		for !p.accept("do") && p.err == nil {
			p.skip()
		}
		if p.accept("nothing") {
			return
		}
		p.expect("update")
		p.expect("set")
		if insert.Upsert = p.assignments(); p.accept("where") {
			Guard(insert.Upsert, p.condition())
		}
	}
}

// Guard makes assignments conditional, as CASE WHEN cond THEN value END.
func Guard(set []ast.Assignment, cond ast.Expr) {
	for i, a := range set {
		set[i].Value = &ast.Case{Span: cover(a.Value.Pos(), cond.Pos()), Whens: []ast.When{{Cond: cond, Then: a.Value}}}
	}
}

// insertMany reads Snowflake's INSERT ALL and INSERT FIRST. Each insert selects
// from the one source, under the condition of its WHEN.
func (p *parser) insertMany(start int, template *ast.Insert) ast.Stmt {
	p.next()
	var inserts []*ast.Insert
	var cond ast.Expr
	for p.atAny("into", "when", "else") {
		if p.accept("when") {
			cond = p.expr()
			p.expect("then")
		} else if p.accept("else") {
			cond = nil
		}
		p.expect("into")
		insert := &ast.Insert{With: template.With, Overwrite: template.Overwrite}
		p.insertTarget(insert)
		s := &ast.Select{Where: cond, Items: []ast.Item{impliedStar(insert.Table.Span)}}
		if p.accept("values") {
			s.Items = parenList(p, (*parser).aliased)
		}
		insert.Source = &ast.Query{Body: s}
		inserts = append(inserts, insert)
	}
	source := p.query()
	block := &ast.Block{Span: p.span(start)}
	for _, insert := range inserts {
		s, _ := insert.Source.Body.(*ast.Select)
		s.From = &ast.Derived{Span: source.Span, Query: source}
		insert.Span, insert.Source.Span, s.Span = block.Span, block.Span, block.Span
		block.Stmts = append(block.Stmts, insert)
	}
	return block
}

// insertsFrom reads Hive's FROM source INSERT ... SELECT ... INSERT ... SELECT ...
func (p *parser) insertsFrom(start int, with []*ast.CTE) ast.Stmt {
	p.next()
	from := p.from()
	block := &ast.Block{}
	for p.at("insert") {
		stmt := p.insert(start, with)
		if insert, ok := stmt.(*ast.Insert); ok && insert.Source != nil {
			if s, ok := insert.Source.Body.(*ast.Select); ok && s.From == nil {
				s.From, s.Span, insert.Source.Span = from, insert.Span, insert.Span
			}
		}
		block.Stmts = append(block.Stmts, stmt)
	}
	block.Span = p.span(start)
	return block
}

// returning reads RETURNING, or T-SQL's OUTPUT, if there is one.
func (p *parser) returning() []ast.Item {
	if !p.acceptAny("returning", "output") && !p.acceptWords("then", "return") {
		return nil
	}
	if p.atWords("with", "(") {
		p.next()
		p.skip()
	}
	items := list(p, (*parser).aliased)
	if start := p.pos; p.at("into") {
		table := p.into()
		p.skipParens()
		// $action alone says what was done to each row, and copies nothing of it.
		if table != nil && (p.textAt(start-1) != "$action" || p.textAt(start-2) != "output") {
			p.unread = append(p.unread, p.unknown(start, start, outputReason))
		}
	}
	if p.accept("output") {
		items = append(items, list(p, (*parser).aliased)...)
	}
	return items
}
