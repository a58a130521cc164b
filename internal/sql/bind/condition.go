package bind

import (
	"errors"
	"fmt"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/internal/sql/sqlparse"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// Condition binds a condition on one table's columns, such as configuration
// gives. Its spans are offsets in sql.
func Condition(sql string) (*plan.Expr, error) {
	const prefix = "select 1 from t where "
	stmts := sqlparse.Parser{}.Parse(prefix+sql, ast.Generic)
	var where ast.Expr
	var err error
	for _, stmt := range stmts {
		ast.Inspect(stmt, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Unknown:
				err = fmt.Errorf("cannot read the condition: %s", n.Reason)
			case *ast.Subquery, *ast.Hole:
				err = errors.New("the condition must test the table's own columns")
			case *ast.Select:
				if where != nil {
					err = errors.New("the condition must test the table's own columns")
				}
				where = n.Where
			}
			return err == nil
		})
	}
	if err != nil || where == nil || len(stmts) != 1 {
		return nil, errors.Join(err, errors.New("write one SQL condition, such as status <> 'DELETED'"))
	}
	l := &lowering{evidence: &evidence{}, stmt: &plan.Statement{Unit: &unit.Unit{}, SQL: &source.Text{String: prefix + sql}}}
	cond := l.condition(where, &scope{sel: &plan.Select{Ranges: []*plan.Range{{Rel: opaque(nil)}}}})
	shifted := map[*plan.Expr]bool{}
	cond.Walk(func(e *plan.Expr) bool {
		if !shifted[e] {
			shifted[e], e.Span.Start, e.Span.End = true, e.Span.Start-len(prefix), e.Span.End-len(prefix)
		}
		return true
	})
	return cond, nil
}
