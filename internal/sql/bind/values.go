package bind

import (
	"cmp"

	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// values lowers a VALUES list. Where a column has nothing but literals, it is the given one if that is not nil.
func (l *lowering) values(values *ast.Values, sc *scope, literals *plan.Column) *plan.Generated {
	width := 0
	for _, row := range values.Rows {
		width = max(width, len(row))
	}
	rel, fields := &plan.Generated{}, make([]plan.Field, 0, width)
	for _, row := range values.Rows {
		for i, e := range row {
			if i == len(fields) {
				fields = append(fields, plan.Field{Name: unnamed(i), Span: e.Pos()})
			}
			// Seed scripts hold millions of literals, and none has any lineage.
			if _, literal := e.(*ast.Literal); literal {
				continue
			}
			f, value := &fields[i], l.value(e, sc)
			if f.Column == nil {
				f.Column = &plan.Column{Name: f.Name}
			}
			rel.Args, f.Column.AnyOf = append(rel.Args, value), append(f.Column.AnyOf, &plan.Column{Expr: value})
		}
	}
	for i := range fields {
		f := &fields[i]
		if f.Column = cmp.Or(f.Column, literals); f.Column == nil {
			f.Column = &plan.Column{Name: f.Name}
		}
	}
	rel.Shape = plan.NewShape(fields, nil, nil)
	return rel
}

// insertedRows lowers the source of an INSERT, and gives its columns their names in the table.
// Migrations can hold a hundred thousand INSERTs of one wide row each, so those are kept small.
func (l *lowering) insertedRows(source *ast.Query, names []string, sc *scope) plan.Rel {
	values, ok := source.Body.(*ast.Values)
	if !ok || len(source.With)+len(source.Unread) > 0 {
		return rename(l.query(source, sc), names)
	}
	rows := l.values(values, sc, l.literals)
	if len(l.stmt.Scans) > 0 {
		return rename(rows, names)
	}
	// No table's column comes through these rows, so nothing asks what a field was called before.
	fields := rows.Shape.Fields
	for i := range min(len(names), len(fields)) {
		fields[i].Name = names[i]
	}
	rows.Shape = plan.NewShape(fields, nil, nil)
	return rows
}
