package bind

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

func (l *lowering) query(q *ast.Query, outer *scope) plan.Rel {
	sc := l.with(q.With, outer)
	for _, u := range q.Unread {
		l.unread(u)
	}
	if len(q.Unread) > 0 {
		sc = &scope{parent: sc, unread: true}
	}
	if sel, ok := q.Body.(*ast.Select); ok {
		return l.selectBlock(sel, q, sc)
	}
	return l.body(q.Body, sc)
}

// with returns a scope that has the CTEs in it.
func (l *lowering) with(ctes []*ast.CTE, outer *scope) *scope {
	if len(ctes) == 0 {
		return outer
	}
	sc := &scope{parent: outer, ctes: make(map[string]plan.Rel, len(ctes))}
	for _, cte := range ctes {
		name := fold(cte.Name.Name)
		if mayRecurse(cte, l.dialect) {
			sc.ctes[name] = opaque(identNames(cte.Columns))
		}
		sc.ctes[name] = rename(l.cteBody(cte.Stmt, sc), identNames(cte.Columns))
	}
	return sc
}

// mayRecurse reports whether a CTE's own name means the CTE inside it. Some
// dialects need no RECURSIVE, and then only a union can refer to itself.
func mayRecurse(cte *ast.CTE, d ast.Dialect) bool {
	q, ok := cte.Stmt.(*ast.Query)
	if !ok {
		return false
	}
	_, union := q.Body.(*ast.SetOp)
	return union && (cte.Recursive || d == ast.TSQL || d == ast.Snowflake || d == ast.Generic)
}

func (l *lowering) cteBody(stmt ast.Stmt, sc *scope) plan.Rel {
	switch stmt := stmt.(type) {
	case *ast.Query:
		return l.query(stmt, sc)
	case *ast.Unknown:
		l.unread(stmt)
	default:
		// What a data change returns is not followed, but its names are evidence.
		l.change(stmt, sc)
	}
	return opaque(nil)
}

func (l *lowering) body(body ast.Body, sc *scope) plan.Rel {
	switch body := body.(type) {
	case *ast.Select:
		return l.selectBlock(body, nil, sc)
	case *ast.Query:
		return l.query(body, sc)
	case *ast.SetOp:
		return l.setOp(body, sc)
	case *ast.Values:
		return l.values(body, sc, nil)
	case *ast.Unknown:
		l.unread(body)
	}
	return opaque(nil)
}

// opaque returns rows of unknown origin, with the named columns or else with any.
func opaque(names []string) plan.Rel {
	var fields []plan.Field
	for _, name := range names {
		fields = append(fields, plan.Field{Name: name, Column: &plan.Column{Name: name}})
	}
	var opens []plan.Open
	if len(names) == 0 {
		opens = []plan.Open{{}}
	}
	return &plan.Generated{Out: plan.Out{Shape: plan.NewShape(fields, opens, nil)}}
}

func (l *lowering) setOp(op *ast.SetOp, sc *scope) plan.Rel {
	// A chain of one operator becomes one node, so that long unions stay linear.
	bodies := []ast.Body{op.Right}
	first := op.Left
	for {
		left, ok := first.(*ast.SetOp)
		if !ok || left.Kind != op.Kind || left.ByName != op.ByName {
			break
		}
		bodies, first = append(bodies, left.Right), left.Left
	}
	bodies = append(bodies, first)
	slices.Reverse(bodies)

	rel := &plan.SetOp{Kind: op.Kind}
	var names []string
	shapes := make([]*plan.Shape, len(bodies))
	for i, body := range bodies {
		branch := l.body(body, sc)
		if i == 0 && !op.ByName && len(branch.Output().Opens) == 0 {
			for _, f := range branch.Output().Fields {
				names = append(names, f.Name)
			}
		}
		if len(branch.Output().Fields) == len(names) {
			branch = rename(branch, names)
		}
		rel.Branches, shapes[i] = append(rel.Branches, branch), branch.Output()
	}
	rel.Shape = shapes[0]
	if op.Kind == ast.Union {
		rel.Shape = mergeByName(shapes)
		if names != nil && len(rel.Shape.Opens) > 0 {
			// The first branch fixes the columns, whatever the others' stars hold.
			rel.Shape = plan.NewShape(rel.Shape.OwnFields()[:min(len(names), len(rel.Shape.Fields))], nil, rel.Shape.Stars)
		}
	}
	return rel
}
