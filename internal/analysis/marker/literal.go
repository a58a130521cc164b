package marker

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/bind"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/internal/sql/sqltext"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A Literal is a constant with its SQL, which keeps a prefix or a cast, as in b'0'.
type Literal struct {
	plan.Constant
	Written string
}

// LiteralIn returns the literal that an expression of some SQL is, if it is one.
func LiteralIn(sql string, e *plan.Expr) (Literal, bool) {
	if e.Uncast().Op != plan.Const {
		return Literal{}, false
	}
	l := plainLiteral(e.Uncast().Constant)
	written := sql[e.Span.Start:e.Span.End]
	if strings.Count(written, "'") > max(strings.Count(l.Written, "'"), 2) {
		return l, true // in dynamic SQL, its quotes are doubled
	}
	// A function such as zeroifnull implies a constant that it does not write.
	if l.Kind == ast.String && strings.ContainsAny(written, `'"$`) && !sqltext.HasComment(written) || e.Op == plan.Cast {
		l.Written = written
	}
	return l, true
}

// defaultOf returns the value that a column's DDL gives a new row.
func defaultOf(c *unit.Column) (Literal, bool) {
	if c.Default == "" || c.Default == "''" && strings.Contains(c.Type, "varchar2") { // to Oracle that is NULL
		return Literal{}, false
	}
	sql := c.Default
	if logic.ClassOf(c.Type) == logic.NumberType {
		sql = strings.Trim(sql, "'") // mysqldump quotes numbers
	} else if logic.ClassOf(c.Type) == logic.TextType && !strings.Contains(sql, "'") {
		sql = "'" + sql + "'"
	}
	e, err := bind.Condition(sql)
	if err != nil {
		return Literal{}, false
	}
	return LiteralIn(sql, e)
}

func plainLiteral(k plan.Constant) Literal { return Literal{k, k.SQL()} }

// Flag returns a truth value as it is written beside this literal: for true and b'0' it is b'1'.
func (l Literal) Flag(value bool) (sql string, ok bool) {
	like, ok := logic.SpellLike(value, l.Constant)
	if !ok || l.Kind == ast.Bool {
		return like.Text, ok
	}
	// Look inside the quotes, since a prefix can be the same letter, as in N'N'.
	start := strings.IndexAny(l.Written, `'"`) + 1
	return l.Written[:start] + strings.Replace(l.Written[start:], l.Text, like.Text, 1), true
}

// falseOfType returns how a type spells false. Text has no one way.
func falseOfType(typ string, d ast.Dialect) (Literal, bool) {
	isBit := strings.HasPrefix(typ, "bit")
	switch class := logic.ClassOf(typ); {
	case isBit && d == ast.Postgres:
		return Literal{plan.Constant{Kind: ast.String, Text: "0"}, "b'0'"}, true
	case isBit && d != ast.Generic || class == logic.NumberType:
		return plainLiteral(plan.Constant{Kind: ast.Number, Text: "0"}), true
	case class == logic.BoolType:
		return plainLiteral(plan.Constant{Kind: ast.Bool, Text: "false"}), true
	}
	return Literal{}, false
}

// FlagLike returns a literal of an expression's type, if its SQL shows that to be a truth
// value or a number. The analysis holds every flag as a truth value, but SQL must match.
func FlagLike(e *plan.Expr, d ast.Dialect) (Literal, bool) {
	// Enough for a chain of models, and an end to a cycle of them.
	const deepest = 64
	for range deepest {
		switch e.Op {
		case plan.Const:
			return plainLiteral(e.Constant), e.Constant.Kind != ast.String && isFlag(e.Constant)
		case plan.Cast:
			return falseOfType(e.Name, d)
		case plan.And, plan.Or, plan.Not, plan.Equal, plan.NotEqual, plan.Less, plan.LessOrEqual, plan.Same, plan.In, plan.Between, plan.Match, plan.Exists, plan.InRows:
			return falseOfType("boolean", d)
		case plan.Case, plan.Coalesce, plan.NullIf:
			e = e.Args[either(e.Args[len(e.Args)-1].IsNull() && e.Op == plan.Case, 1, len(e.Args)-1)]
		case plan.Ref:
			c := definition(e.Column)
			if e = c.Expr; e != nil {
				continue
			}
			if c.Table != nil && c.Table.Declared(c.Name) != nil {
				return falseOfType(c.Table.Declared(c.Name).Type, d)
			}
			return Literal{}, false
		default:
			return Literal{}, false
		}
	}
	return Literal{}, false
}
