package vitess

import (
	"cmp"

	vt "vitess.io/vitess/go/vt/sqlparser"

	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/parser/internal/retrace"
)

func (c converter) from(tables []vt.TableExpr) ast.TableExpr {
	return retrace.From(c.Reader, tables, c.table)
}

func (c converter) table(node vt.TableExpr) ast.TableExpr {
	from := c.Index()
	var table ast.TableExpr
	switch n := node.(type) {
	case *vt.AliasedTableExpr:
		if derived, ok := n.Expr.(*vt.DerivedTable); ok {
			table = c.Derived(derived.Lateral, n.As.NotEmpty(), c.subquery(derived.Select))
		} else {
			table = c.namedTable(n)
		}
	case *vt.ParenTableExpr:
		table = c.from(n.Exprs)
	case *vt.JoinTableExpr:
		table = c.join(from, n)
	case *vt.JSONTableExpr:
		table = &ast.TableFunc{Call: c.call(c.Open(), n), Alias: c.Alias(true), Span: c.Span(from)}
	default:
		table = c.Unsupported()
	}
	return c.BracketedTable(from, table)
}

func (c converter) namedTable(n *vt.AliasedTableExpr) *ast.Table {
	first := c.Open()
	table := &ast.Table{Name: c.TableName()}
	c.partitions()
	table.Alias = c.Alias(n.As.NotEmpty())
	for range n.Hints {
		c.SkipUntil("(")
		c.Skip()
	}
	c.partitions()
	table.Span = c.Span(first)
	return table
}

func (c converter) partitions() {
	if c.Accept("partition") {
		c.Skip()
	}
}

func (c converter) join(from int, n *vt.JoinTableExpr) ast.TableExpr {
	join := &ast.Join{Left: c.table(n.LeftExpr), Natural: c.At("natural")}
	// MySQL has no FULL JOIN, and Vitess takes the word for an alias.
	c.Require(c.Peek(-1) != "full" || c.Peek(-2) == "as")
	switch n.Join {
	case vt.LeftJoinType, vt.NaturalLeftJoinType:
		join.Kind = ast.LeftJoin
	case vt.RightJoinType, vt.NaturalRightJoinType:
		join.Kind = ast.RightJoin
	}
	condition := cmp.Or(n.Condition, &vt.JoinCondition{})
	var on func() ast.Expr
	if condition.On != nil {
		on = func() ast.Expr { return c.expr(condition.On) }
	}
	return c.Join(from, join, func() ast.TableExpr { return c.table(n.RightExpr) }, on, condition.Using != nil)
}
