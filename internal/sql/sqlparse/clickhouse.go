package sqlparse

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// ClickHouse is no dialect of its own, so each of its clauses is told from a
// name by the words around it.

func (p *parser) atArrayJoin() bool {
	return p.atWords("array", "join") || p.atWords("left", "array", "join")
}

// arrayJoin reads ARRAY JOIN, as a join with the elements of each array.
func (p *parser) arrayJoin(left ast.TableExpr, start int) ast.TableExpr {
	kind := ast.CrossJoin
	if p.accept("left") {
		kind = ast.LeftJoin
	}
	p.seek(p.pos + 2)
	for ok := true; ok && p.err == nil; ok = p.accept(",") {
		first := p.pos
		array := p.expr()
		// With no alias, the element goes by the array's name, and that column stands for it.
		element := ast.Ident{Span: p.span(first), Name: "array join"}
		if p.accept("as") || p.atTableAlias() {
			element = p.ident()
		}
		call := &ast.Call{Span: p.span(first), Name: p.impliedName("unnest", first), Args: []ast.Arg{{Value: array}}}
		right := &ast.TableFunc{Span: call.Span, Call: call, Alias: ast.Alias{Columns: []ast.Ident{element}}}
		left = &ast.Join{Span: p.span(start), Kind: kind, Left: left, Right: right}
		p.link()
	}
	return left
}

// atFinalBeforeAlias tells the FINAL that follows a table's name from an alias of that name.
func (p *parser) atFinalBeforeAlias() bool {
	if !p.at("final") {
		return false
	}
	p.next()
	aliasFollows := p.at("as") || p.atTableAlias()
	p.seek(p.pos - 1)
	if aliasFollows || !p.has(guessing) {
		return aliasFollows
	}
	for i := max(p.pos-maxLookahead, 0); i < min(p.pos+maxLookahead, len(p.toks)); i++ {
		if p.textAt(i) == "final" && p.textAt(i+1) == "." {
			return false
		}
	}
	return true
}

func (p *parser) atSettings() bool { return p.at("settings") && p.isName(1) && p.peek(2) == "=" }

func (p *parser) skipSettings() {
	p.next()
	list(p, (*parser).expr)
}

// limitBy reads the keys of LIMIT n BY. To keep one row for each is DISTINCT ON.
func (p *parser) limitBy(query *ast.Query) {
	keys := list(p, (*parser).expr)
	count, _ := query.Limit.(*ast.Literal)
	s, _ := query.Body.(*ast.Select)
	if p.err == nil && s != nil && s.DistinctOn == nil && count != nil && count.Value == "1" {
		s.Distinct, s.DistinctOn, s.End, query.Limit = true, keys, p.span(p.pos).End, nil
	}
}

// skipFill passes ORDER BY's WITH FILL, which adds rows of defaults and removes none.
func (p *parser) skipFill() {
	if p.startsCTE(p.pos+1) || !p.acceptWords("with", "fill") {
		return
	}
	for p.acceptAny("from", "to", "step", "staleness") {
		p.expr()
	}
}

// skipCluster passes the ON CLUSTER that follows the name of a statement's table.
func (p *parser) skipCluster() {
	if !p.acceptWords("on", "cluster") {
		return
	}
	if p.atParam() {
		p.param()
	} else {
		p.ident()
	}
}

// atStorageProperty tells MODIFY TTL, ADD PROJECTION and the like from another engine's change to a column of that name.
func (p *parser) atStorageProperty() bool {
	switch p.text {
	case "ttl":
		return p.peek(-1) == "modify" && p.has(guessing) && !isLiteralType(p.peek(1))
	case "setting":
		return p.peek(2) == "="
	case "projection":
		return p.peek(1) == "if" || p.isSubquery(p.pos+2) || p.peek(-1) == "drop" && p.isName(1) && !p.peekAny(1, "cascade", "restrict")
	}
	return p.peek(1) == "by"
}

// mutation reads the DELETE or UPDATE that an ALTER TABLE runs.
func (p *parser) mutation(start int, name ast.Name) ast.Stmt {
	m, table := p.mark(), &ast.Table{Span: name.Span, Name: name}
	if p.accept("delete") {
		where := p.rowFilter(m)
		return &ast.Delete{Span: p.span(start), Table: table, Where: where}
	}
	p.next()
	set := p.assignments()
	where := p.rowFilter(m)
	return &ast.Update{Span: p.span(start), Table: table, Set: set, Where: where}
}

// atLastOption reports whether a statement ends with a view's COMMENT, or the FORMAT of a result.
// Elsewhere these words could be a column and its alias, or an alias.
func (p *parser) atLastOption() bool {
	if !p.has(guessing) || p.peekKind(2) > tokEnd || p.peekAny(-1, "select", ",", "by") {
		return false
	}
	return p.at("comment") && p.peekKind(1) == tokString || p.at("format") && isOutputFormat(p.peek(1))
}

func isOutputFormat(word string) bool {
	return slices.ContainsFunc([]string{"json", "csv", "tsv", "tabseparated", "pretty", "parquet", "arrow", "native", "rowbinary", "vertical"},
		func(family string) bool { return strings.HasPrefix(word, family) })
}

// skipLambdaHead passes the parameters of a function that is defined as (a, b) -> value.
func (p *parser) skipLambdaHead() {
	if arrow := p.after(p.pos); p.has(guessing) && p.at("(") && p.textAt(arrow) == "->" && !p.isSubquery(p.pos) {
		p.seek(arrow + 1)
	}
}
