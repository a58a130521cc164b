package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// noteLooseFilter notes a test of a view's marker that is inverted, or widened by OR. That is the
// author's choice, unless an edit has made it so. A test that merely cannot be worked out is neither.
func (q *query) noteLooseFilter(v *rows.View, filter *plan.Expr) {
	for _, cond := range filter.Conjuncts() {
		if !v.Touches(cond) {
			continue
		}
		isInverted := !v.Eval(v.First(facts.Live), cond).MayHold()
		isWidened := cond.Op == plan.Or && slices.ContainsFunc(cond.Args, v.IsLiveTest) &&
			slices.ContainsFunc(cond.Args, func(branch *plan.Expr) bool { return choosesByOtherColumn(v, branch) })
		if isInverted || isWidened {
			change(&v.Trace).looseFilter = q.Statement.Written(cond.Span)
		}
	}
}

// choosesByOtherColumn reports whether a condition admits some of a view's rows whatever their marker. A test
// for NULL is taken to be for an outer join, and a name such as include_deleted for a routine's parameter.
func choosesByOtherColumn(v *rows.View, cond *plan.Expr) bool {
	return !v.Touches(cond) && cond.NullTested() == nil && cond.Has(func(e *plan.Expr) bool {
		if e.Op != plan.Ref || !isColumnOf(v, e) {
			return false
		}
		_, isSwitch := naming.Marker(e.Name)
		return !isSwitch
	})
}
