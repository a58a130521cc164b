package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

func (p *parser) declare() ast.Stmt {
	start, block := p.pos, &ast.Block{}
	p.next()
	if p.peek(1) == "handler" {
		p.handler(block)
		return p.finish(block, start)
	}
	if p.at("begin") {
		return p.nestedStatement()
	}
	p.acceptWords("or", "replace")
	if p.atAny("variable", "var") && p.isName(1) && p.peekKind(2) > tokEnd {
		p.next()
	}
	for p.declaration(block); p.accept(","); {
		p.declaration(block)
	}
	if !p.atSectionEntry() {
		return p.finish(block, start)
	}
	for p.atSectionEntry() {
		p.next()
		p.declaration(block)
	}
	if p.expect(";"); !p.atAny("begin", "declare") {
		p.expected(`"begin"`)
	}
	block.Stmts = append(block.Stmts, p.nestedStatement())
	return p.finish(block, start)
}

// atSectionEntry reports whether another declaration follows under the same DECLARE.
func (p *parser) atSectionEntry() bool {
	if !p.at(";") || !p.has(declareSections) || !p.isName(1) {
		return false
	}
	here := p.pos
	p.next()
	isEntry := !p.atStatementWord() || isLiteralType(p.peek(1)) && !p.atAny("set", "begin", "update")
	p.seek(here)
	return isEntry
}

// handler reads DECLARE CONTINUE HANDLER FOR conditions statement.
func (p *parser) handler(block *ast.Block) {
	p.seek(p.pos + 2)
	p.expect("for")
	for ok := true; ok; ok = p.accept(",") {
		p.acceptAny("not", "sqlstate")
		p.accept("value")
		p.skip()
	}
	block.Stmts = append(block.Stmts, p.nestedStatement())
}

// declaration reads a variable or a cursor, with its value or query.
func (p *parser) declaration(block *ast.Block) {
	name := p.pos
	p.name()
	for !p.at(",") && !p.atCommandEnd() {
		switch {
		case p.acceptAny(":=", "=", "default"):
			p.assignedValue(block, name)
			return
		case p.atAny("for", "is") && p.startsDefinition(p.pos+1) && p.peek(2) != "of": // TYPE t IS TABLE OF
			p.next()
			block.Stmts = append(block.Stmts, p.query())
			return
		case p.peek(1) == "<" && isContainerType(p.text):
			p.dataType()
		default:
			p.skip()
		}
	}
}
