package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

func (p *parser) alter() ast.Stmt {
	start := p.pos
	p.next()
	mods := p.modifiers()
	switch {
	case p.at("table") && p.peek(1) != "all":
		return p.alterTable(start)
	case p.at("view") && p.find("as") > 0 && p.startsDefinition(p.find("as")+1):
		p.next()
		return p.createView(start, mods)
	case p.has(batches) && p.atAny("function", "procedure", "proc"):
		isProcedure := !p.at("function")
		p.next()
		return p.routine(start, isProcedure)
	case p.atAny("task", "event") || p.has(batches) && p.at("trigger"):
		return p.automation(start)
	}
	return p.objectCommand(start)
}

func (p *parser) startsDefinition(i int) bool { return p.startsQuery(i) || p.isSubquery(i) }

func (p *parser) alterTable(start int) ast.Stmt {
	p.next()
	p.acceptWords("if", "exists")
	p.accept("only")
	alter := &ast.AlterTable{Name: p.tableName()}
	p.skipCluster()
	switch {
	case p.acceptWords("modify", "query"): // of ClickHouse's materialized view
		return &ast.CreateView{Name: alter.Name, Materialized: true, As: p.query(), Span: p.span(start)}
	case p.atAny("delete", "update") && p.find("where") > 0:
		return p.mutation(start, alter.Name)
	}
	p.accept("*")
	if p.atWords("partition", "(") {
		p.next()
		p.skip()
	}
	_ = p.acceptWords("with", "check") || p.acceptWords("with", "nocheck")
	if !isAlterVerb(p.text) && p.peek(1) != "=" && !p.at(",") {
		p.expected("a change to the table")
	}
	// An entry with no verb of its own continues the one before, as in ADD a int, b int.
	verb := ""
	for ok := true; ok; ok = p.accept(",") {
		if isAlterVerb(p.text) && (verb == "" || !isLiteralType(p.peek(1)) || p.atAny("add", "drop")) || p.peek(1) == "=" {
			verb = p.text
			p.next()
		} else if p.atElementEnd() && !p.at(",") {
			p.expected("a change to the table")
		}
		if p.atWords("search", "optimization") || p.at("constraint") && verb == "drop" {
			verb = "set" // the entries that follow are not columns either
		}
		alter.Actions = append(alter.Actions, p.alterActions(verb)...)
		for !p.atElementEnd() {
			p.skip()
		}
	}
	alter.Span = p.span(start)
	return alter
}

func isAlterVerb(word string) bool {
	switch word {
	case "add", "drop", "alter", "modify", "change", "rename", "replace", "set", "unset", "reset", "owner", "enable", "disable",
		"cluster", "recluster", "suspend", "resume", "refresh", "swap", "switch", "attach", "detach", "validate", "inherit", "no",
		"of", "not", "force", "replica", "check", "nocheck", "rebuild", "recover", "remove", "convert", "default", "character",
		"charset", "collate", "comment", "engine", "algorithm", "lock", "order", "partition", "truncate", "exchange", "reorganize",
		"coalesce", "analyze", "optimize", "repair", "discard", "import", "with", "without", "execute", "append", "row", "unlink",
		"split", "merge", "touch", "archive", "unarchive", "concatenate", "auto_increment", "sync", "create", "options", "write",
		"materialize", "clear", "freeze", "unfreeze", "move":
		return true
	}
	return false
}

func (p *parser) alterActions(verb string) []ast.AlterAction {
	switch verb {
	case "add", "replace":
		return p.addColumns()
	case "drop":
		return p.dropColumns()
	case "rename":
		return p.rename()
	case "alter", "modify", "change":
		if !p.acceptAny("column", "columns") && p.atTableProperty() {
			return nil
		}
		p.acceptWords("if", "exists")
		var actions []ast.AlterAction
		for _, some := range oneOrList(p, func(p *parser) []ast.AlterAction { return p.alterColumn(verb) }) {
			actions = append(actions, some...)
		}
		return actions
	}
	return nil
}

// atTableProperty reports whether ADD, DROP or ALTER names something other than a column.
func (p *parser) atTableProperty() bool {
	switch p.text {
	case "constraint", "primary", "foreign", "unique", "check", "index", "key", "partition", "partitions", "fulltext", "spatial", "period",
		"row", "search", "clustering", "all", "default", "distkey", "diststyle", "sortkey", "compound", "encode", "feature", "files", "exclude":
		return !isLiteralType(p.peek(1)) && p.peek(1) != "string"
	case "data", "storage", "aggregation", "join":
		return p.peekAny(1, "metric", "lifecycle", "policy")
	case "ttl", "setting", "projection", "order", "sample":
		return p.atStorageProperty()
	case "if":
		return p.peekAny(2, "partition") || p.peek(3) == "partition"
	}
	return false
}

func (p *parser) addColumns() []ast.AlterAction {
	if !p.acceptAny("column", "columns") && p.atTableProperty() {
		return AddKey(p.constraint())
	}
	p.acceptWords("if", "not", "exists")
	var added ast.CreateTable
	if p.at("(") {
		p.tableElements(&added)
	} else {
		added.Columns = []ast.ColumnDef{p.columnDef()}
		MarkKey(added.Columns, p.constraint())
	}
	return AddColumns(added.Columns)
}

// AddColumns returns the actions that add the columns.
func AddColumns(columns []ast.ColumnDef) []ast.AlterAction {
	var actions []ast.AlterAction
	for _, column := range columns {
		actions = append(actions, ast.AlterAction{Verb: ast.AddColumn, Column: column})
	}
	return actions
}

// AddKey returns what ADD PRIMARY KEY does to its columns.
func AddKey(key []ast.Ident) []ast.AlterAction {
	var actions []ast.AlterAction
	for _, name := range key {
		actions = append(actions, ast.AlterAction{Verb: ast.SetNotNull, Column: ast.ColumnDef{Span: name.Span, Name: name, NotNull: true, PrimaryKey: true}})
	}
	return actions
}

func (p *parser) dropColumns() []ast.AlterAction {
	if !p.acceptAny("column", "columns") && (p.atTableProperty() || p.has(batches) && p.peek(-1) == "drop") {
		return nil
	}
	p.acceptWords("if", "exists")
	var actions []ast.AlterAction
	for _, name := range oneOrList(p, (*parser).lastIdent) {
		actions = append(actions, ast.AlterAction{Verb: ast.DropColumn, Column: ast.ColumnDef{Span: name.Span, Name: name}})
	}
	return actions
}

func (p *parser) rename() []ast.AlterAction {
	if p.atAny("constraint", "index", "key", "partition") && p.peek(1) != "to" {
		return nil
	}
	if p.acceptAny("to", "as") || !p.at("column") && p.peek(1) != "to" {
		if p.at("partition") {
			return nil
		}
		return []ast.AlterAction{{Verb: ast.RenameTable, NewName: p.tableName()}}
	}
	p.accept("column")
	p.acceptWords("if", "exists")
	name := p.lastIdent()
	p.expect("to")
	return []ast.AlterAction{{Verb: ast.RenameColumn, Column: ast.ColumnDef{Span: name.Span, Name: name}, NewName: p.name()}}
}

func (p *parser) alterColumn(verb string) []ast.AlterAction {
	start := p.pos
	p.accept("column")
	column := ast.ColumnDef{Name: p.lastIdent()}
	var actions []ast.AlterAction
	if verb == "change" && p.isName(1) && !p.atAny("set", "drop", "type", "comment", "after") && !isLiteralType(p.text) {
		column.Span = column.Name.Span
		actions = append(actions, ast.AlterAction{Verb: ast.RenameColumn, Column: column, NewName: p.name()})
		column.Name = p.identAt(p.pos - 1)
	}
	var verbs []ast.AlterVerb
	switch {
	case p.acceptWords("set", "not", "null"), p.acceptWords("not", "null"):
		verbs = append(verbs, ast.SetNotNull)
	case p.acceptWords("drop", "not", "null"):
		verbs = append(verbs, ast.DropNotNull)
	case p.acceptWords("set", "data", "type"), p.accept("type"), p.isName(0) && !p.atColumnOption() && !p.atAny("set", "drop", "add", "unset", "reset", "restart", "first", "after", "sync", "encode"):
		column.Type = p.dataType()
		p.columnOptions(&column)
		p.constraint()
		verbs = append(verbs, ast.SetType)
		if column.NotNull {
			verbs = append(verbs, ast.SetNotNull)
		} else if p.has(restatedColumns) {
			verbs = append(verbs, ast.DropNotNull)
		}
	}
	for !p.atElementEnd() {
		p.skip()
	}
	column.Span = p.span(start)
	for _, v := range verbs {
		actions = append(actions, ast.AlterAction{Verb: v, Column: column})
	}
	return actions
}
