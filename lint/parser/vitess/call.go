package vitess

import (
	"slices"

	vt "vitess.io/vitess/go/vt/sqlparser"

	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/parser/internal/retrace"
)

// The parts of a call. Vitess has a type for each of a hundred functions, so the
// parts are found by walking the node, and the name is taken from the text.
type callParts struct {
	args    []vt.Expr
	orderBy vt.OrderBy
	limit   *vt.Limit
	over    *vt.OverClause
}

func partsOf(node vt.SQLNode) callParts {
	var parts callParts
	inspect(node, func(child vt.SQLNode) bool {
		switch n := child.(type) {
		case vt.Expr:
			parts.args = append(parts.args, n)
		case vt.OrderBy:
			parts.orderBy = n
		case *vt.Limit:
			parts.limit = n
		case *vt.OverClause:
			parts.over = n
		case *vt.JtOnResponse, *vt.JtColumnDefinition: // constants and paths
		default:
			return true
		}
		return false
	})
	// The fields of these types are not in the order of the text.
	switch n := node.(type) {
	case *vt.RegexpReplaceExpr:
		parts.args = []vt.Expr{n.Expr, n.Pattern, n.Repl, n.Position, n.Occurrence, n.MatchType}[:len(parts.args)]
	case *vt.RegexpSubstrExpr:
		parts.args = []vt.Expr{n.Expr, n.Pattern, n.Position, n.Occurrence, n.MatchType}[:len(parts.args)]
	case *vt.IntervalDateExpr:
		if n.Syntax == vt.IntervalDateExprTimestampadd {
			slices.Reverse(parts.args)
		}
	}
	return parts
}

func (c converter) call(first int, node vt.SQLNode) *ast.Call {
	call, parts := &ast.Call{Name: c.Function()}, partsOf(node)
	if match, ok := node.(*vt.MatchExpr); ok {
		c.fullTextMatch(call, match)
	} else if c.Accept("(") {
		call.Distinct = c.Accept("distinct")
		c.Accept("all")
		call.Args = retrace.Args(c.arguments(node, parts.args))
		call.OrderBy = c.orderBy(parts.orderBy)
		if c.At("separator", "using", "as", "returning", "null", "error", "default", "columns") {
			c.SkipUntil("limit")
		}
		call.Limit = c.limit(parts.limit)
		c.Expect(")")
	} else {
		c.Require(parts.args == nil) // such as CURRENT_DATE
	}
	if over := parts.over; over != nil {
		c.SkipPast("over")
		call.Over = c.window(over.WindowSpec, false)
	}
	call.Span = c.Span(first)
	return call
}

func (c converter) arguments(function vt.SQLNode, nodes []vt.Expr) []ast.Expr {
	values := c.leadingArgument(function)
	_, takesInterval := function.(*vt.IntervalDateExpr)
	for i, n := range nodes {
		separated := c.Accept(",", "from", "for", "in")
		if c.Require(separated || i == 0); takesInterval && i > 0 && c.At("interval") && c.Peek(-1) == "," && isPlainInterval(n) {
			values = append(values, c.interval(n))
		} else {
			values = append(values, c.expr(n))
		}
	}
	return values
}

// isPlainInterval reports whether INTERVAL before a node is the call's, and not the start of the node.
func isPlainInterval(n vt.Expr) bool {
	sum, ok := n.(*vt.IntervalDateExpr)
	return !ok || sum.Syntax != vt.IntervalDateExprBinaryAddLeft
}

// leadingArgument reads an argument that the tree holds as an option, if there is one.
func (c converter) leadingArgument(function vt.SQLNode) []ast.Expr {
	switch n := function.(type) {
	case *vt.CountStar, *vt.Default:
		return []ast.Expr{c.Column()}
	case *vt.ExtractFuncExpr, *vt.TimestampDiffExpr:
		return []ast.Expr{c.Keyword()}
	case *vt.IntervalDateExpr:
		if n.Syntax == vt.IntervalDateExprTimestampadd {
			return []ast.Expr{c.Keyword()}
		}
	case *vt.TrimFuncExpr:
		if c.At("leading", "trailing", "both") {
			return []ast.Expr{c.Keyword()}
		}
	case *vt.CurTimeFuncExpr:
		if !c.At(")") {
			return []ast.Expr{c.Constant()}
		}
	}
	return nil
}

func (c converter) fullTextMatch(call *ast.Call, n *vt.MatchExpr) {
	bracketed := c.Accept("(")
	columns := retrace.List(c.Reader, n.Columns, c.column)
	if bracketed {
		c.Expect(")")
	}
	c.Expect("against", "(")
	call.Args = retrace.Args(append(columns, c.expr(n.Expr)))
	c.SkipPast(")")
}

func (c converter) window(n *vt.WindowSpecification, named bool) *ast.Window {
	return c.Window(named, n != nil && n.Name.NotEmpty(), func(w *ast.Window) {
		if c.AcceptWords("partition", "by") {
			w.PartitionBy = retrace.List(c.Reader, n.PartitionClause, c.expr)
		}
		w.OrderBy = c.orderBy(n.OrderClause)
	})
}
