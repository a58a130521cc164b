package plan

import (
	"cmp"
	"slices"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// A Rel is a relational operator: a [*Scan], [*Select], [*SetOp], [*Rename] or
// [*Generated]. Every reference to a CTE shares its Rel.
type Rel interface{ Output() *Shape }

// Out holds an operator's columns.
type Out struct{ Shape *Shape }

// Output returns the operator's columns.
func (o Out) Output() *Shape { return o.Shape }

// A Scan reads a table.
type Scan struct {
	Out
	Table *Table
	Span  ast.Span // of the name
	// Self is set if the statement reads the table that it fills.
	Self bool
	// Defined is set if its columns are those of the queries that define the table.
	Defined bool
}

// Generated yields rows that come from no table: VALUES, a table function, the
// inner reference of a recursive CTE, or something that could not be read.
type Generated struct {
	Out
	Args []*Expr
}

// A Rename gives its input's columns other names. A column that is not in Names
// keeps its own.
type Rename struct {
	Out
	Input Rel
	Names map[string]string
}

// A SetOp combines branches whose columns already have the names of the result.
type SetOp struct {
	Out
	Kind     ast.SetKind
	Branches []Rel
}

// A Select joins, filters, groups and projects, in that order.
type Select struct {
	Out
	From   *From // nil without a FROM clause
	Ranges []*Range
	// FromEnd is the offset after the FROM clause, where a WHERE clause can go.
	FromEnd int
	Where   *Expr
	// Grouped is set if it has GROUP BY or an aggregate.
	Grouped bool
	GroupBy []*Expr
	// Subtotals is set if ROLLUP, CUBE or GROUPING SETS add rows whose keys are NULL.
	Subtotals  bool
	Having     *Expr
	Qualify    *Expr
	Distinct   bool
	DistinctOn *Window
	// NoRows is set if its limit is zero.
	NoRows bool
	// LimitedBy is what it sorts by, if it has a limit.
	LimitedBy []*Expr
	// FirstBy is what it sorts by, if it keeps only the first row.
	FirstBy *Expr
	// Items are the columns that it computes or names, and Stars bring the rest.
	Items []*Column
	Stars []Star
	// Others are expressions that decide rows in ways that are not modelled,
	// such as CONNECT BY.
	Others []*Expr
	// Unread is set if a hole or unknown syntax could be one more clause.
	Unread bool
}

// A Star passes on the columns of one range.
type Star struct {
	Range  *Range
	Except []string
}

// A Range is one entry of a FROM clause.
type Range struct {
	Name string // the alias, or the table's own name
	Rel  Rel
	Span ast.Span
	// Written is the span of its name, if it is a table. Aliased is set if that is an alias.
	Written ast.Span
	Aliased bool
	// Outer holds a lateral subquery's references to the entries on its left.
	Outer []*Expr

	alone [1]*Range
}

// Alone returns the list of just this range, which all references to it share. It is for binding.
func (r *Range) Alone() []*Range {
	r.alone[0] = r
	return r.alone[:]
}

// A From is a range or a join.
type From struct {
	Range *Range // nil for a join

	Kind        ast.JoinKind
	Left, Right *From
	On          *Expr
	Using       bool // On was written as USING or NATURAL
	Marked      bool // On was written in WHERE, with (+) after the optional side's columns
}

// HasOnClause reports whether a join's condition is written after ON.
func (f *From) HasOnClause() bool { return f.On != nil && !f.Using && !f.Marked }

// IsOn reports whether a join's condition reads a column of one of some ranges.
func (f *From) IsOn(column string, of ...*Range) bool {
	isAmong := func(r *Range) bool { return slices.Contains(of, r) }
	return f.On.Has(func(e *Expr) bool { return e.Op == Ref && e.Name == column && slices.ContainsFunc(e.Targets, isAmong) })
}

// Ranges returns the ranges under f, from left to right.
func (f *From) Ranges() []*Range { return f.appendRanges(nil) }

func (f *From) appendRanges(ranges []*Range) []*Range {
	if f.Range != nil {
		return append(ranges, f.Range)
	}
	return f.Right.appendRanges(f.Left.appendRanges(ranges))
}

// Before returns the name that one of its columns has in its input.
func (r *Rename) Before(name string) string {
	for before, after := range r.Names {
		if after == name {
			return before
		}
	}
	return name
}

// ScanOf returns the scan whose rows rel passes on, looking through CTEs and
// subqueries that read nothing else. It returns nil if there is no single one.
func ScanOf(rel Rel) *Scan {
	for {
		switch r := rel.(type) {
		case *Scan:
			return r
		case *Rename:
			rel = r.Input
		case *Select:
			if len(r.Ranges) != 1 {
				return nil
			}
			rel = r.Ranges[0].Rel
		default:
			return nil
		}
	}
}

// Values returns the expressions of the select's items.
func (s *Select) Values() []*Expr {
	values := make([]*Expr, len(s.Items))
	for i, item := range s.Items {
		values[i] = item.Expr
	}
	return values
}

// Source returns the column that an output column is a plain copy of, and the ranges that
// it may be read from. There are none if it is no copy.
func (s *Select) Source(name string) (_ []*Range, column string) {
	if i := slices.IndexFunc(s.Items, func(item *Column) bool { return item.Name == name }); i >= 0 {
		if e := s.Items[i].Expr; e.Op == Ref {
			return e.Targets, e.Name
		}
		return nil, ""
	}
	var ranges []*Range
	for _, star := range s.Stars {
		if !slices.Contains(star.Except, name) {
			ranges = append(ranges, star.Range)
		}
	}
	return ranges, name
}

// Copies returns the column of the select's only range that an output column is a plain copy of, or "".
func (s *Select) Copies(name string) string {
	if ranges, column := s.Source(name); len(s.Ranges) == 1 && slices.Contains(ranges, s.Ranges[0]) {
		return column
	}
	return ""
}

// Conditions returns the conjuncts of the select's WHERE and of its joins.
func (s *Select) Conditions() []*Expr {
	return s.From.appendConditions(s.Where.appendConjuncts(nil))
}

func (f *From) appendConditions(all []*Expr) []*Expr {
	if f == nil || f.Range != nil {
		return all
	}
	return f.On.appendConjuncts(f.Right.appendConditions(f.Left.appendConditions(all)))
}

// ListStart returns a span in the select list, or at worst in the FROM clause.
func (s *Select) ListStart() ast.Span {
	if len(s.Shape.Fields) > 0 {
		return cmp.Or(s.Shape.Field(0).Span, s.Shape.Span)
	}
	return s.Ranges[0].Span
}

// OuterMark is Oracle's way to write an outer join in WHERE. Snowflake and Redshift have it too.
const OuterMark = "(+)"
