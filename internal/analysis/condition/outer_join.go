package condition

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// rejecting returns the marker test in WHERE that alone drops the unmatched rows of
// the view's outer join, or nil.
func (v view) rejecting() *plan.Expr {
	if v.OptionalIn == nil || v.Marker.Proof == facts.Possible {
		return nil
	}
	conditions, dropped := v.droppingUnmatched(v.Range, v.OptionalIn)
	if dropped || slices.ContainsFunc(conditions, func(cond *plan.Expr) bool { return !v.Select.TestsMarker(cond, v.Range) }) {
		return nil
	}
	return first(conditions, func(cond *plan.Expr) bool { return v.Touches(cond) && !v.Eval(v.First(rows.Gone), cond).MayHold() })
}

// droppingUnmatched returns the conditions in WHERE that the unmatched rows of an outer join
// fail, and whether a later join has dropped those already.
func (v view) droppingUnmatched(r *plan.Range, join *plan.From) (conditions []*plan.Expr, dropped bool) {
	ev, dropped := v.Select.Unmatched(r, join)
	for _, cond := range v.Select.Where.Conjuncts() {
		if !ev.Eval(cond).MayHold() {
			conditions = append(conditions, cond)
		}
	}
	return conditions, dropped
}

func first(conditions []*plan.Expr, fits func(*plan.Expr) bool) *plan.Expr {
	if i := slices.IndexFunc(conditions, fits); i >= 0 {
		return conditions[i]
	}
	return nil
}

// CheckEmptied finds a filter in WHERE that belongs in the outer join of a view's rows, of which each row
// of the other side can have many. Where all of those are deleted, that row is lost, and not left with none.
func (c *Checker) CheckEmptied(of *rows.View, test *facts.Test) {
	v := view{of, c}
	if v.Marker.Versions || !v.Marker.Plain || v.Marker.Proof == facts.Possible {
		return
	}
	// HAVING can drop the empty groups anyway, and people can leave an offered count out.
	if v.Select.Having != nil || v.Select.Statement.Unit.OffersColumns || !v.expectsUnmatched() {
		return
	}
	if conditions, dropped := v.droppingUnmatched(v.Range, v.OptionalIn); dropped || len(conditions) > 0 {
		return
	}
	if cond := first(v.Select.Where.Conjuncts(), v.keepsLiveOrUnmatched); cond != nil {
		test.DropsEmptied, test.MoveToJoin = true, v.repair.MoveToJoin(of, cond, test)
	}
}

// keepsLiveOrUnmatched reports whether a condition is a test for live rows, alone or as in
// `t.id is null or not t.deleted`.
func (v view) keepsLiveOrUnmatched(cond *plan.Expr) bool {
	isOther := func(branch *plan.Expr) bool {
		column := branch.NullTested()
		return !v.IsLiveTest(branch) && (column == nil || !slices.Contains(column.Targets, v.Range) || !v.isSetInEveryMatch(column))
	}
	return v.IsLiveTest(cond) || cond.Op == plan.Or && slices.ContainsFunc(cond.Args, v.IsLiveTest) && !slices.ContainsFunc(cond.Args, isOther)
}

// isSetInEveryMatch reports whether a column of the view is its table's key, or one that its outer join is on.
func (v view) isSetInEveryMatch(column *plan.Expr) bool {
	return naming.IsOwnID(v.Entry.Read.Relation, column.Name) || v.OptionalIn.IsOn(column.Name, v.Range)
}

// expectsUnmatched reports whether the select list provides for rows in which the view's
// outer join found no match: it counts each group's matches, or gives their NULLs a fallback.
// A grand total does not, and a select whose WHERE undoes another outer join too only writes its joins that way.
func (v view) expectsUnmatched() bool {
	if v.Select.Grouped && len(v.Select.GroupBy) == 0 || slices.ContainsFunc(v.Select.Joins, v.undoesOtherJoin) {
		return false
	}
	own := func(e *plan.Expr) bool { return slices.Contains(e.Uncast().Targets, v.Range) }
	return slices.ContainsFunc(v.Select.Values(), func(value *plan.Expr) bool {
		return value.Has(func(e *plan.Expr) bool {
			counts := e.Op == plan.Aggregate && e.Name == "count" && len(e.Args) == 1
			return (counts || e.Op == plan.Coalesce || e.NullTested() != nil) && e.Args[0].Has(own)
		})
	})
}

// undoesOtherJoin reports whether a condition that tests no marker drops the unmatched rows of another left join.
func (v view) undoesOtherJoin(join *plan.From) bool {
	r := join.Right.Range
	if join.Kind != ast.LeftJoin || r == nil || r == v.Range {
		return false
	}
	conditions, _ := v.droppingUnmatched(r, join)
	return slices.ContainsFunc(conditions, func(cond *plan.Expr) bool { return cond.Reads(r) && !v.Select.TestsMarker(cond, r) })
}
