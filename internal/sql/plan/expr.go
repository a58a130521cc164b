package plan

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// An Op is what an expression computes from its Args.
type Op uint8

// The operations.
const (
	Const     Op = iota
	Ref          // a column
	Parameter    // a value that depends on no row: a parameter, or a hole that can only be a value
	Unread       // anything: a hole or unknown syntax that could hide a filter or a column

	And // of any number of Args
	Or
	Not
	Equal
	NotEqual
	Less
	LessOrEqual
	Same    // IS NOT DISTINCT FROM, which also stands for IS NULL and IS TRUE
	In      // Args[0] equals one of the others
	Between // Args[0] is from Args[1] to Args[2]
	Match   // some other test of its Args that is NULL if one of them is, such as LIKE

	Case     // condition, result, condition, result, ..., else
	Coalesce // the first that is not NULL
	NullIf
	Cast      // to the type Name
	Part      // the field Name of a struct or JSON value
	Compose   // a struct or object, whose members have Keys
	Func      // any other function or operator
	Aggregate // also a window function, if Window is set

	Scalar // the value of the subquery Sub
	Exists
	InRows // Args[0] is among the rows of Sub
)

// An Expr is an expression.
type Expr struct {
	Op Op
	// Strict marks a Func that is NULL if any argument is.
	Strict bool
	// Distinct marks an Aggregate that takes each value once.
	Distinct bool
	// Bracketed is set if the expression stands in brackets of its own.
	Bracketed bool
	// Merged is set for a Ref that names a column of USING with no qualifier. Where its
	// own range found no match, it has the other side's value and not NULL.
	Merged bool
	// Implied is set for a comparison that is not written as one, such as each
	// WHEN of a simple CASE. Its span is not an expression.
	Implied  bool
	Span     ast.Span
	Name     string
	Args     []*Expr
	Constant Constant

	// Column is what a Ref refers to. Targets are the ranges that it may be
	// read from; there are none if it is an alias in the same select list.
	Column  *Column
	Targets []*Range

	Window *Window
	Sub    *Subquery
	rare   *rareParts
}

// rareParts are kept apart, since expressions are half of the memory that a project takes.
type rareParts struct {
	filter *Expr
	keys   []string
}

// Filter returns an aggregate's condition, or nil.
func (e *Expr) Filter() *Expr {
	if e.rare == nil {
		return nil
	}
	return e.rare.filter
}

// Keys returns the key of each argument of a Compose, or its alias in a pivot.
func (e *Expr) Keys() []string {
	if e.rare == nil {
		return nil
	}
	return e.rare.keys
}

// AddKeyed adds an argument with its key.
func (e *Expr) AddKeyed(key string, arg *Expr) {
	e.Args, e.rare = append(e.Args, arg), cmp.Or(e.rare, &rareParts{})
	e.rare.keys = append(e.rare.keys, key)
}

// MakeAggregate makes e an aggregate of the rows that pass a filter, which may be nil.
func (e *Expr) MakeAggregate(filter *Expr) {
	if e.Op = Aggregate; filter != nil {
		e.rare = &rareParts{filter: filter}
	}
}

// MakeCompose makes e a struct with the given members.
func (e *Expr) MakeCompose(keys []string, values []*Expr) {
	e.Op, e.Args, e.rare = Compose, values, &rareParts{keys: keys}
}

// Reshaped names the function that stands for the values that a pivot makes.
const Reshaped = "reshape"

// A Constant is a literal value.
type Constant struct {
	Kind ast.LiteralKind
	Text string
}

// A Subquery is a relation inside an expression.
type Subquery struct {
	Rel Rel
	// Outer holds its references to the columns of enclosing queries.
	Outer []*Expr
}

// A Window puts rows in order within groups.
type Window struct {
	Span      ast.Span
	Partition []*Expr
	Order     []*Expr
	// Descending is the direction of the first sort key.
	Descending bool
	// Grouping is set if the order is that of a plain aggregate such as max_by,
	// whose groups are those of its select.
	Grouping bool
	// Picks is set if only the first row of each group is used.
	Picks bool
}

// Children yields the expressions directly inside e. For a subquery they include
// its references to outer columns, and nothing else of it.
func (e *Expr) Children() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		each := func(list []*Expr) bool {
			for _, child := range list {
				if !yield(child) {
					return false
				}
			}
			return true
		}
		_ = each(e.Args) &&
			(e.Filter() == nil || yield(e.Filter())) &&
			(e.Window == nil || each(e.Window.Partition) && each(e.Window.Order)) &&
			(e.Sub == nil || each(e.Sub.Outer))
	}
}

// Walk calls visit for e and, while it returns true, for the expressions inside.
// A nil expression is skipped.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	if e.rare == nil && e.Window == nil && e.Sub == nil { // as nearly all are
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
		return
	}
	for child := range e.Children() {
		child.Walk(visit)
	}
}

// Conjuncts returns the conditions that must all hold for e to hold. The caller must not
// change the list.
func (e *Expr) Conjuncts() []*Expr {
	if e != nil && e.Op == And && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg == nil || arg.Op == And }) {
		return slices.Clip(e.Args)
	}
	return e.appendConjuncts(nil)
}

func (e *Expr) appendConjuncts(all []*Expr) []*Expr {
	if e == nil {
		return all
	}
	if e.Op != And {
		return append(all, e)
	}
	for _, arg := range e.Args {
		all = arg.appendConjuncts(all)
	}
	return all
}

// IsNull reports whether e is the constant NULL.
func (e *Expr) IsNull() bool { return e.Op == Const && e.Constant.Kind == ast.Null }

// IsBound reports whether e says that Args[0] is less than Args[1], or at most that.
func (e *Expr) IsBound() bool { return e.Op == Less || e.Op == LessOrEqual }

// IsAlias reports whether e refers to an item of its own select list.
func (e *Expr) IsAlias() bool { return e.Op == Ref && len(e.Targets) == 0 && e.Column.Expr != nil }

// Groups reports whether e is an aggregate that collapses its select's rows.
func (e *Expr) Groups() bool { return e.Op == Aggregate && (e.Window == nil || e.Window.Grouping) }

// Uncast returns e without the casts around it.
func (e *Expr) Uncast() *Expr {
	for e.Op == Cast {
		e = e.Args[0]
	}
	return e
}

// Unnegated strips the NOTs from a condition, and reports whether their number was odd.
func (e *Expr) Unnegated() (_ *Expr, negated bool) {
	for e.Op == Not {
		e, negated = e.Args[0], !negated
	}
	return e, negated
}

// NullTested returns the value that a condition requires to be NULL, if it is such a test.
func (e *Expr) NullTested() *Expr {
	if e.Op == Same && e.Args[1].IsNull() {
		return e.Args[0]
	}
	return nil
}

// Sides splits a comparison with a constant. For anything else, operand is e itself.
func (e *Expr) Sides() (operand, constant *Expr) {
	switch e.Op {
	case Equal, NotEqual, Same, In, Less, LessOrEqual:
		if len(e.Args) < 2 {
			break
		}
		if e.Args[1].Op == Const {
			return e.Args[0], e.Args[1]
		}
		if e.Args[0].Op == Const {
			return e.Args[1], e.Args[0]
		}
	}
	return e, nil
}

// JoinKey returns the two columns of a condition that equates columns of different ranges.
func (e *Expr) JoinKey() (left, right *Expr) { return e.JoinKeyInside((*Expr).Uncast) }

// JoinKeyInside is like JoinKey, for columns that unwrap finds inside each side.
func (e *Expr) JoinKeyInside(unwrap func(*Expr) *Expr) (left, right *Expr) {
	if e.Op != Equal && e.Op != Same {
		return nil, nil
	}
	left, right = unwrap(e.Args[0]), unwrap(e.Args[1])
	if len(left.Targets) == 0 || len(right.Targets) == 0 || len(left.Targets) == 1 && slices.Equal(left.Targets, right.Targets) {
		return nil, nil
	}
	return left, right
}

// Has reports whether a test holds for e or for an expression inside it.
func (e *Expr) Has(test func(*Expr) bool) (found bool) {
	e.Walk(func(e *Expr) bool {
		found = found || test(e)
		return !found
	})
	return found
}

// HasUnread reports whether some of e could not be read.
func (e *Expr) HasUnread() bool { return e.Has(func(e *Expr) bool { return e.Op == Unread }) }

// Reads reports whether e may read a range directly.
func (e *Expr) Reads(r *Range) bool {
	return e.Has(func(e *Expr) bool { return slices.Contains(e.Targets, r) || e.IsAlias() })
}

// SQL returns the constant as a literal.
func (c Constant) SQL() string {
	if c.Kind == ast.String {
		return "'" + strings.ReplaceAll(c.Text, "'", "''") + "'"
	}
	return c.Text
}
