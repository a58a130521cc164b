package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// scripting reads a statement of a procedural language, or returns nil.
func (p *parser) scripting() ast.Stmt {
	switch p.text {
	case "begin":
		return p.begin()
	case "declare":
		return p.declare()
	case "if":
		if p.has(batches) {
			return p.batchBranch()
		}
		return p.branches()
	case "while":
		if p.has(batches) {
			return p.batchBranch()
		}
		return p.loop()
	case "case":
		return p.branches()
	case "loop", "repeat", "for", "foreach":
		return p.loop()
	case "let":
		start, block := p.pos, &ast.Block{}
		p.next()
		p.declaration(block)
		return p.finish(block, start)
	case "return":
		return p.returnStatement()
	case "open":
		return p.openCursor()
	case "perform":
		start := p.pos
		query := QueryOf(p.selectBlock())
		p.queryTail(query)
		query.Span = p.span(start)
		return query
	case "async":
		start := p.pos
		p.next()
		return p.enclosing(start, p.parenStatement())
	case "do":
		return p.anonymousBlock()
	}
	return nil
}

// finish closes a block. One that turned out to hold nothing is a command.
func (p *parser) finish(block *ast.Block, start int) ast.Stmt {
	block.Span = p.span(start)
	if len(block.Stmts) == 0 && len(block.Exprs) == 0 {
		return &ast.Command{Span: block.Span, Verb: p.textAt(start)}
	}
	return block
}

func (p *parser) atScriptLabel() bool {
	if p.at("<<") {
		return p.peek(2) == ">>"
	}
	return p.isName(0) && p.peek(1) == ":" && (p.has(batches) || p.peekAny(2, "begin", "loop", "while", "repeat", "for"))
}

func (p *parser) labelled() ast.Stmt {
	start := p.pos
	p.accept("<<")
	p.seek(p.pos + 2)
	if p.has(batches) {
		return &ast.Command{Span: p.span(start), Verb: p.textAt(start)}
	}
	return p.nestedStatement()
}

func (p *parser) atAssignment() bool {
	i := p.pos + 1
	if p.at(":") && p.inRoutine && p.isName(1) { // a trigger's :new.column
		i++
	} else if !p.isName(0) || p.kind() == tokHole {
		return false
	}
	for p.textAt(i) == "." || p.textAt(i) == "[" && p.inRoutine {
		if p.textAt(i) == "." {
			i++
		}
		i = p.after(i)
	}
	return p.textAt(i) == ":=" || p.textAt(i) == "=" && p.inRoutine && !p.has(batches)
}

func (p *parser) assignmentStatement() ast.Stmt {
	start, block := p.pos, &ast.Block{}
	for !p.acceptAny(":=", "=") && p.err == nil {
		p.skip()
	}
	p.assignedValue(block, start)
	return p.finish(block, start)
}

// assignedValue reads what the variable at name is set to.
func (p *parser) assignedValue(block *ast.Block, name int) {
	start := p.pos
	if block.Stmts = append(block.Stmts, p.storedStatements(name)...); p.pos == start {
		p.value(block)
	}
}

// value reads what a variable is set to, or what a routine returns.
func (p *parser) value(block *ast.Block) {
	start := p.pos
	p.accept("async")
	switch {
	case p.at("(") && p.peekAny(1, "execute", "call", "insert", "update", "delete", "merge", "show", "create", "describe"):
		block.Stmts = append(block.Stmts, p.parenStatement())
	case p.atAny("select", "with"):
		block.Stmts = append(block.Stmts, p.query())
	default:
		x := p.expr()
		if !p.at("from") {
			block.Exprs = append(block.Exprs, x)
			return
		}
		// PL/pgSQL evaluates an expression as a SELECT, so it can have clauses.
		m := p.mark()
		s := &ast.Select{Items: []ast.Item{{Span: x.Pos(), Expr: x}}}
		p.selectClauses(s)
		s.Span, s.Unread = p.span(start), p.claim(m)
		query := QueryOf(s)
		p.queryTail(query)
		query.Span = p.span(start)
		block.Stmts = append(block.Stmts, query)
	}
}

func (p *parser) parenStatement() ast.Stmt {
	p.expect("(")
	stmt := p.nestedStatement()
	p.expect(")")
	return stmt
}

// body reads the statements of a block, up to a word that closes or divides it.
func (p *parser) body(block *ast.Block) {
	inRoutine := p.inRoutine
	p.inRoutine = true
	block.Stmts = append(block.Stmts, p.statements(func(p *parser) bool {
		return p.atAny("end", "else", "elsif", "elseif", "when", "until") || p.atWords("exception", "when")
	})...)
	p.inRoutine = inRoutine
}

// end reads END and the words after it. A block that lacks it keeps its statements.
func (p *parser) end(block *ast.Block, start int) ast.Stmt {
	if p.err == nil && !p.accept("end") {
		block.Stmts = append(block.Stmts, p.missing(`"end"`))
	} else if p.has(batches) {
		p.acceptAny("try", "catch")
	} else if p.acceptAny("if", "loop", "while", "repeat", "for", "case"); p.isName(0) && p.peekKind(1) <= tokEnd {
		p.next() // the label
	}
	block.Span = p.span(start)
	return block
}

func (p *parser) begin() ast.Stmt {
	start := p.pos
	p.next()
	opensBlock := p.has(batches) || p.inRoutine && !p.atEnd()
	if p.atAny("transaction", "tran", "distributed") || !opensBlock && (p.atEnd() || p.atAny("work", "isolation", "read", "name", "deferrable", "deferred", "immediate", "exclusive")) {
		return p.commandRest(start)
	}
	if p.atWords("atomic", "with", "(") {
		p.seek(p.after(p.pos + 2))
	}
	_ = p.acceptAny("try", "catch", "atomic") || p.acceptWords("not", "atomic")
	block := &ast.Block{}
	if p.body(block); p.accept("exception") {
		for p.accept("when") {
			for !p.accept("then") && p.err == nil {
				p.skip()
			}
			p.body(block)
		}
	}
	return p.end(block, start)
}

// branches reads IF ... END IF and CASE ... END CASE.
func (p *parser) branches() ast.Stmt {
	start, block := p.pos, &ast.Block{}
	if p.accept("case") && !p.at("when") {
		block.Exprs = append(block.Exprs, p.expr())
	}
	for p.acceptAny("if", "elsif", "elseif", "when") {
		for ok := true; ok; ok = p.accept(",") {
			block.Exprs = append(block.Exprs, p.conditionUntil(func(p *parser) bool { return p.atAny("then", ",") }))
		}
		p.expect("then")
		p.body(block)
	}
	if p.accept("else") {
		p.body(block)
	}
	return p.end(block, start)
}

// batchBranch reads T-SQL's IF and WHILE, which govern one statement.
func (p *parser) batchBranch() ast.Stmt {
	start, block := p.pos, &ast.Block{}
	closes := func(p *parser) bool { return p.atAny("else", "end") }
	for p.acceptAny("if", "while") {
		block.Exprs = append(block.Exprs, p.conditionUntil(func(p *parser) bool {
			return p.at("with") || p.atNextStatement() && !p.atWords("update", "(")
		}))
		if p.err != nil {
			break
		}
		block.Stmts = append(block.Stmts, p.terminated(closes))
		if !p.accept("else") && !p.acceptWords(";", "else") {
			break
		}
		if !p.at("if") {
			block.Stmts = append(block.Stmts, p.terminated(closes))
			break
		}
	}
	block.Span = p.span(start)
	return block
}

func (p *parser) loop() ast.Stmt {
	start, word, block := p.pos, p.text, &ast.Block{}
	if p.next(); word != "loop" && word != "repeat" {
		p.inLoopHead = true
		p.loopHead(word, block)
		p.inLoopHead = false
		if !p.accept("do") {
			p.expect("loop")
		}
	}
	if p.body(block); p.accept("until") {
		block.Exprs = append(block.Exprs, p.expr())
	}
	return p.end(block, start)
}

func (p *parser) loopHead(word string, block *ast.Block) {
	if word == "while" {
		block.Exprs = append(block.Exprs, p.expr())
		return
	}
	for !p.atQueryStart() && !p.acceptAny("in", "as") && p.err == nil {
		p.skip()
	}
	p.acceptAny("reverse", "array")
	if p.atAny("execute", "insert", "update", "delete") {
		block.Stmts = append(block.Stmts, p.nestedStatement())
		return
	}
	if p.peekAny(1, ".") && p.peek(2) == "." { // low..high
		p.seek(p.pos + 3)
	}
	for p.value(block); p.acceptAny("to", "by") || p.acceptWords(".", "."); {
		p.value(block)
	}
}

// atStatementWord reports whether a statement can start with the word at the cursor, though it is not reserved.
func (p *parser) atStatementWord() bool {
	return p.atCommand() || p.atScriptLabel() || p.atAny("begin", "declare", "end", "insert", "update", "delete", "merge", "alter", "drop",
		"truncate", "if", "while", "for", "loop", "repeat", "open", "return", "execute", "grant", "values", "explain", "copy")
}

func (p *parser) returnStatement() ast.Stmt {
	start, block := p.pos, &ast.Block{}
	// In T-SQL, a function with no BEGIN returns a table.
	inline := p.has(batches) && p.peekAny(-1, "as", "table", "schemabinding")
	p.next()
	switch {
	case p.accept("query"):
		block.Stmts = append(block.Stmts, p.nestedStatement())
	case p.atAny("select", "with"), p.isSubquery(p.pos) && (inline || p.continuesQuery(p.after(p.pos))):
		block.Stmts = append(block.Stmts, p.query())
	default:
		if p.accept("next"); !p.atCommandEnd() {
			p.value(block)
		}
	}
	return p.finish(block, start)
}

func (p *parser) openCursor() ast.Stmt {
	start := p.pos
	p.next()
	if i := p.find("for"); !p.has(batches) && i > 0 {
		if p.seek(i + 1); p.kind() == tokString || p.isName(0) && p.peekAny(1, ";", "using", "||") { // as in PL/SQL
			return p.dynamic(start)
		}
		return p.enclosing(start, p.nestedStatement())
	}
	p.ident()
	return p.commandRest(start)
}
