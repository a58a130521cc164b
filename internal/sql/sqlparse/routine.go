package sqlparse

import (
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// DynamicReason explains a statement that runs SQL held in a variable.
const DynamicReason = "the text of this dynamic SQL is not known until it runs"

// routine reads a function or procedure, from its name on.
func (p *parser) routine(start int, isProcedure bool) ast.Stmt {
	p.acceptWords("if", "not", "exists")
	p.tableName()
	language := p.language()
	block := &ast.Block{}
	hasBody := p.skipRoutineHeader()
	switch {
	case language != "" && !isSQL(language) && (hasBody || isProcedure):
		p.commandRest(start)
		if isProcedure || !p.has(sealedFunctions) && language != "js" && language != "javascript" {
			return p.unknown(start, start, "a body written in "+language+" is not analysed")
		}
	case hasBody:
		inRoutine := p.inRoutine
		p.inRoutine = true
		p.routineBody(block, isProcedure)
		p.inRoutine = inRoutine
	}
	return p.finish(block, start)
}

// language returns the name that the statement's LANGUAGE clause gives, or "".
func (p *parser) language() string {
	for i := p.pos; p.tokenAt(i+1).kind > tokEnd && !p.has(batches); i = p.after(i) {
		switch p.textAt(i) {
		case "language":
			return strings.ToLower(p.identAt(i + 1).Name)
		case "return", "begin", "select", ";":
			return ""
		}
	}
	return ""
}

func isSQL(language string) bool { return language == "sql" || language == "plpgsql" }

// skipRoutineHeader moves to a routine's body, and reports whether it has one.
func (p *parser) skipRoutineHeader() bool {
	for !p.atEnd() {
		switch {
		case p.atWords("execute", "as"), p.atWords("exec", "as"), p.at("as") && p.peekKind(-1) == tokParam && !p.peekAny(-2, "as"):
			p.seek(p.pos + 2)
		case p.accept("as"), p.has(guessing) && p.accept("is"):
			return true
		case p.atResultType():
			p.next()
		case p.atAny("begin", "return") || p.atScriptLabel() && !p.has(batches):
			return true
		case p.has(bareBodies) && p.atAny("select", "insert", "update", "delete", "call", "if", "with") || p.has(bareBodies) && p.at("set") && p.peek(-1) != "character":
			return true
		default:
			p.skip()
		}
	}
	return false
}

func (p *parser) routineBody(block *ast.Block, isProcedure bool) {
	start := p.pos
	switch {
	case p.kind() == tokString && p.has(quotedBodies):
		block.Stmts = p.quoted(func(p *parser) []ast.Stmt { return p.quotedRoutine(isProcedure) })
		for !p.atEnd() {
			p.skip()
		}
	case p.atWords("external", "name"):
		p.commandRest(start)
		block.Stmts = append(block.Stmts, p.unknown(start, start, "a body in an external assembly is not analysed"))
	case p.has(batches):
		block.Stmts = p.statements(func(p *parser) bool { return p.atBatchStart() })
	case p.peekAny(-1, "as", "is") && p.atDeclarations():
		p.declarations(block)
	case isProcedure || p.atAny("begin", "return", "declare") || p.atScriptLabel():
		block.Stmts = append(block.Stmts, p.nestedStatement())
	default:
		p.functionValue(block)
	}
}

// atBatchStart reports whether GO came just before the cursor.
func (p *parser) atBatchStart() bool {
	last := p.tokenAt(p.pos - 1)
	return last.kind == tokEnd && p.src[last.start] != ';'
}

// functionValue reads a body that is an expression or a query. DuckDB can list several.
func (p *parser) functionValue(block *ast.Block) {
	for {
		if p.accept("table") || p.atQueryStart() || p.isSubquery(p.pos) && p.continuesQuery(p.after(p.pos)) {
			block.Stmts = append(block.Stmts, p.query())
		} else {
			p.skipLambdaHead()
			p.value(block)
		}
		if !p.accept(",") {
			break
		}
		p.skipParens()
		p.expect("as")
	}
	if p.acceptAny("options", "language") {
		p.skip()
	}
}

// quotedRoutine reads the inside of a quoted body: statements, or one expression.
func (p *parser) quotedRoutine(isProcedure bool) []ast.Stmt {
	if p.at("#") { // a PL/pgSQL compiler option
		p.seek(p.pos + 3)
	}
	m := p.mark()
	isStatement := p.atAny("begin", "declare", "<<", "insert", "update", "delete", "merge") || p.atQueryStart() || p.isSubquery(p.pos)
	if isProcedure || isStatement || p.atEnd() || !p.has(expressionBodies) {
		return p.script()
	}
	block := &ast.Block{Exprs: []ast.Expr{p.expr()}}
	block.Span = p.span(m.pos)
	if p.accept(";"); p.kind() != tokEOF {
		p.expected("the end of the body")
	}
	if p.err != nil {
		return []ast.Stmt{p.recover(m, never)}
	}
	return []ast.Stmt{p.withUnread(block, m)}
}

// anonymousBlock reads Postgres's DO.
func (p *parser) anonymousBlock() ast.Stmt {
	start := p.pos
	language := p.language()
	if p.next(); p.has(bareBodies) {
		return p.commandRest(start)
	}
	if p.accept("language") {
		p.next()
	}
	if p.kind() != tokString {
		p.expected("a quoted body")
		return &ast.Unknown{}
	}
	if language != "" && !isSQL(language) {
		p.commandRest(start)
		return p.unknown(start, start, "a body written in "+language+" is not analysed")
	}
	stmts := p.quoted(func(p *parser) []ast.Stmt {
		p.inRoutine = true
		return p.quotedRoutine(true)
	})
	if p.accept("language") {
		p.next()
	}
	return p.enclosing(start, stmts...)
}

// automation reads a trigger, task, alert, rule, event or pipe, for the statements that it runs.
func (p *parser) automation(start int) ast.Stmt {
	object, block := p.text, &ast.Block{}
	p.next()
	_ = p.acceptWords("if", "not", "exists") || p.acceptWords("if", "exists")
	p.ident()
	for !p.atEnd() && !p.acceptActionStart(object) {
		if p.atWords("(", "exists") || p.isSubquery(p.pos) || object == "rule" && p.accept("where") {
			block.Exprs = append(block.Exprs, p.expr())
		} else {
			p.skip()
		}
	}
	switch {
	case p.atEnd() || p.accept("nothing"):
	case object == "rule" && p.at("(") && !p.isSubquery(p.pos):
		p.next()
		block.Stmts = p.statements(func(p *parser) bool { return p.at(")") })
		p.expect(")")
	default:
		inRoutine := p.inRoutine
		p.inRoutine = object == "trigger" || object == "event"
		p.routineBody(block, true)
		p.inRoutine = inRoutine
	}
	return p.finish(block, start)
}

func (p *parser) acceptActionStart(object string) bool {
	switch object {
	case "trigger":
		if p.has(batches) {
			return !p.peekAny(-1, "execute", "exec") && p.accept("as")
		}
		if p.at("begin") {
			return true
		}
		if !p.atWords("for", "each", "row") || p.peekAny(3, "execute", "when") {
			return false
		}
		if p.seek(p.pos + 3); p.acceptAny("follows", "precedes") {
			p.next()
		}
		return true
	case "alert":
		return p.accept("then")
	case "rule", "event":
		return p.acceptWords("do", "instead") || p.acceptWords("do", "also") || p.accept("do")
	}
	return p.peek(-1) != "execute" && p.accept("as")
}
