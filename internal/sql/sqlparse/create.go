package sqlparse

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// modifiers are the words between CREATE and the kind of object that matter here.
type modifiers struct{ temporary, materialized bool }

func (p *parser) create() ast.Stmt {
	start := p.pos
	p.next()
	mods := p.modifiers()
	switch {
	case p.acceptWords("table", "function"):
		return p.routine(start, false)
	case p.accept("table"):
		return p.createTable(start, mods)
	case p.accept("view"):
		return p.createView(start, mods)
	case p.acceptAny("function", "macro"):
		return p.routine(start, false)
	case p.acceptAny("procedure", "proc"):
		return p.routine(start, true)
	case p.accept("package"):
		return p.packageDefinition(start)
	case p.atAny("trigger", "task", "alert", "rule", "event", "pipe", "flow"):
		return p.automation(start)
	}
	return p.objectCommand(start)
}

func (p *parser) modifiers() modifiers {
	var mods modifiers
	for {
		switch p.text {
		case "temp", "temporary", "volatile":
			mods.temporary = true
		case "materialized":
			mods.materialized = true
		case "or", "replace", "alter", "refresh", "global", "local", "private", "public", "transient", "unlogged", "secure", "recursive",
			"external", "foreign", "dynamic", "iceberg", "hybrid", "interactive", "streaming", "live", "incremental", "managed",
			"force", "unique", "clustered", "nonclustered", "columnstore", "fulltext", "spatial", "constraint", "default",
			"trusted", "procedural", "persistent", "multiset", "read", "only", "virtual", "editionable", "noneditionable":
		case "event", "snapshot", "aggregate":
			if !p.peekAny(1, "table", "function") {
				return mods
			}
		case "data":
			if !p.acceptWords("data", "metric") {
				return mods
			}
			continue
		case "algorithm", "sql":
			p.seek(p.pos + 2)
		case "definer":
			for !p.atAny("view", "sql", "function", "procedure", "trigger", "event") && p.err == nil {
				p.skip()
			}
			continue
		default:
			return mods
		}
		p.next()
	}
}

func (p *parser) createTable(start int, mods modifiers) ast.Stmt {
	p.acceptWords("if", "not", "exists")
	table := &ast.CreateTable{Name: p.tableName()}
	p.skipCluster()
	table.Temporary = mods.temporary || strings.HasPrefix(table.Name.Last(), "#")
	for first := true; !p.atCommandEnd() && table.As == nil; first = false {
		switch {
		case p.atDefiningQuery():
			table.As = p.definingQuery()
		case p.at("(") && (first || table.Columns == nil && p.peekAny(-1, "exists", "grants", ")")):
			p.tableElements(table)
		case p.acceptWords("partition", "of"), p.accept("like"):
			table.Like = new(p.tableName())
			p.skipParens()
		case p.acceptWords("inherits", "("):
			table.Like = new(list(p, (*parser).tableName)[0])
			p.expect(")")
		case p.acceptWords("as", "clone", "of"), p.accept("clone"), first && !p.peekAny(1, "grants", "tags") && p.accept("copy"):
			table.Clone = new(p.tableName())
			p.skipTableOptions()
		case p.atWords("partitioned", "by", "(") && p.peekKind(4) == tokWord, p.atWords("partition", "columns", "("):
			p.seek(p.pos + 2)
			p.tableElements(table)
		case p.acceptWords("using", "template"):
			p.skipTemplate()
		default:
			p.skipOption()
		}
	}
	table.Span = p.span(start)
	return table
}

func (p *parser) skipTemplate() {
	start := p.pos
	p.expr()
	p.unread = append(p.unread, p.unknown(start, start, "the columns that a template gives are not known"))
}

// skipOption skips part of a table's or view's options.
func (p *parser) skipOption() {
	switch {
	case p.passHoles():
	case p.at("as"):
		p.seek(p.pos + 2)
	case p.acceptWords("for", "values"), p.acceptWords("on", "commit", "delete"):
	default:
		p.skip()
	}
}

// atDefiningQuery reports whether the query of a table or view starts here, with or without AS.
func (p *parser) atDefiningQuery() bool {
	if p.at("as") {
		return !p.peekAny(-1, "stored", "defined", "null", "execute") && !p.peekAny(1, "node", "edge", "filetable", "clone", "replica") || p.peek(1) == "select"
	}
	return !p.has(batches) && (p.at("select") || p.atWith() || p.isSubquery(p.pos))
}

// atWith tells a WITH clause from options that start with the word.
func (p *parser) atWith() bool {
	return p.at("with") && (p.startsCTE(p.pos+1) || p.peek(1) == "recursive")
}

func (p *parser) definingQuery() *ast.Query {
	p.accept("as")
	query := p.query()
	for p.at("with") && p.peekAny(1, "data", "no", "check", "local", "cascaded", "read") {
		for p.next(); p.acceptAny("data", "no", "check", "local", "cascaded", "option", "schema", "binding", "read", "only"); {
			p.link()
		}
	}
	return query
}

func (p *parser) createView(start int, mods modifiers) ast.Stmt {
	p.acceptWords("if", "not", "exists")
	view := &ast.CreateView{Name: p.tableName(), Temporary: mods.temporary, Materialized: mods.materialized}
	for first := true; !p.atDefiningQuery() && !p.atCommandEnd(); first = false {
		switch {
		case p.at("(") && (first || p.peek(-1) == "grants"):
			var declared ast.CreateTable
			p.tableElements(&declared)
			for _, column := range declared.Columns {
				view.Columns = append(view.Columns, column.Name)
			}
		case p.atWords("as", "replica"), p.at("using") && p.find("as") == 0, p.at("clone"):
			return p.commandRest(start)
		default:
			p.skipOption()
		}
	}
	view.As = p.definingQuery()
	view.Span = p.span(start)
	return view
}

// tableElements reads a bracketed list of columns and constraints.
func (p *parser) tableElements(table *ast.CreateTable) {
	var key []ast.Ident
	p.expect("(")
	for !p.at(")") && p.err == nil {
		m := p.mark()
		switch {
		case p.kind() == tokHole && (p.peekAny(1, ",", ")")):
			p.passHoles()
		case p.accept("like"):
			table.Like = new(p.tableName())
			p.skipElement()
		case p.atConstraint():
			key = append(key, p.constraint()...)
		default:
			if column := p.columnDef(); p.err == nil {
				table.Columns, key = append(table.Columns, column), append(key, p.constraint()...)
			}
		}
		if p.err != nil {
			unknown := p.recover(m, func(p *parser) bool { return p.at(",") })
			p.unread = append(p.unread, unknown)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(")")
	MarkKey(table.Columns, key)
}

// MarkKey marks the columns that a PRIMARY KEY constraint names.
func MarkKey(columns []ast.ColumnDef, key []ast.Ident) {
	for i, column := range columns {
		if slices.ContainsFunc(key, func(id ast.Ident) bool { return strings.EqualFold(id.Name, column.Name.Name) }) {
			columns[i].PrimaryKey = true
		}
	}
}

// atConstraint tells a constraint or an index from a column of that name.
func (p *parser) atConstraint() bool {
	switch p.text {
	case "constraint":
		return true
	case "primary", "foreign":
		return p.peek(1) == "key"
	case "check", "exclude":
		return p.peekAny(1, "(", "using", "not")
	case "period":
		return p.peek(1) == "for"
	case "unique", "fulltext", "spatial":
		return !isLiteralType(p.peek(1)) && p.peek(1) != "string"
	case "key", "index":
		sized := p.peek(2) == "(" && (p.peekKind(3) == tokNumber || p.peekKind(3) == tokString || p.peek(3) == "max")
		return p.peekAny(1, "(", "using") || !sized && p.peekAny(2, "(", "using", "clustered", "nonclustered", "unique", "columnstore")
	}
	return false
}

// constraint skips a table constraint, and returns its columns if it is the primary key.
func (p *parser) constraint() (key []ast.Ident) {
	for !p.atElementEnd() {
		if !p.acceptWords("primary", "key") {
			p.skip()
			continue
		}
		for !p.at("(") && !p.atElementEnd() {
			p.skip()
		}
		if p.at("(") {
			key = p.identList()
		}
	}
	return key
}

func (p *parser) atElementEnd() bool { return p.atAny(",", ")") || p.atCommandEnd() }

func (p *parser) columnDef() ast.ColumnDef {
	start := p.pos
	column := ast.ColumnDef{Name: p.lastIdent()}
	if p.accept(":"); !p.atElementEnd() && !p.atColumnOption() {
		column.Type = p.dataType()
	}
	p.columnOptions(&column)
	column.Span = p.span(start)
	return column
}

func (p *parser) atColumnOption() bool {
	return p.atAny("as", "not", "null", "with", "default", "primary", "unique", "references", "constraint", "check", "generated", "comment", "options", "masking", "tag", "mask")
}

// atKeyList reports whether a PRIMARY KEY lists its columns. T-SQL needs no comma before one.
func (p *parser) atKeyList() bool {
	return p.at("primary") && p.peek(1) == "key" && (p.peek(2) == "(" || p.peekAny(2, "clustered", "nonclustered") && p.peek(3) == "(")
}

func (p *parser) columnOptions(column *ast.ColumnDef) {
	for !p.atElementEnd() && !p.atKeyList() {
		switch {
		case p.acceptWords("not", "null"):
			column.NotNull = true
		case p.acceptWords("primary", "key"):
			column.PrimaryKey = true
		case p.acceptWords("is", "not", "null"):
		case p.at("case"): // in a computed column, whose ELSE and END are no statements
			p.expr()
		case p.toks[p.pos].startsLine && p.isName(0) && isLiteralType(p.peek(1)) && !p.atColumnOption():
			p.expected(`","`)
		default:
			p.skip()
		}
	}
}
