package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// star reads * and its modifiers.
func (p *parser) star(of ast.Expr, start int) ast.Expr {
	p.next()
	if of == nil && p.atWords("columns", "(") {
		return p.columnsStar(start)
	}
	star := &ast.Star{Of: of}
	for {
		switch {
		case p.at("exclude") && (p.startsOperand(1)), p.atWords("except", "(") && !p.isSubquery(p.pos+1), p.at("except") && p.isName(1) && p.peekAny(2, "from", ","):
			p.next()
			star.Except = append(star.Except, oneOrList(p, (*parser).lastIdent)...)
		case p.at("replace") && p.startsOperand(1):
			p.next()
			star.Replace = append(star.Replace, oneOrList(p, (*parser).aliased)...)
		case p.at("rename") && p.startsOperand(1):
			p.next()
			star.Rename = append(star.Rename, oneOrList(p, (*parser).renamedColumn)...)
		case p.acceptWords("not", "like"), p.acceptWords("not", "ilike"), p.acceptAny("ilike", "like", "glob"), p.acceptWords("similar", "to"):
			p.primary()
			star.Pattern = true
		default:
			star.Span = p.span(start)
			return star
		}
	}
}

func (p *parser) renamedColumn() ast.Item {
	start := p.pos
	item := ast.Item{Expr: &ast.Column{Name: p.name()}}
	p.accept("as")
	item.Alias = p.ident()
	item.Span = p.span(start)
	return item
}

// columnsStar reads DuckDB's COLUMNS(...).
func (p *parser) columnsStar(start int) ast.Expr {
	p.seek(p.pos + 2)
	star, ok := p.lambdaOrExpr().(*ast.Star)
	if !ok {
		star = &ast.Star{Pattern: true}
	}
	p.expect(")")
	star.Span = p.span(start)
	return star
}

// oneOrList reads a list in brackets, or one element without them.
func oneOrList[T any](p *parser, element func(*parser) T) []T {
	if p.at("(") {
		return parenList(p, element)
	}
	return []T{element(p)}
}
