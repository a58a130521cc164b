package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
)

// untidied returns a value without what people put around a key so that it matches: casts,
// trims, changes of case and a constant for NULL.
func untidied(e *plan.Expr) *plan.Expr {
	varies := func(arg *plan.Expr) bool { return arg.Op != plan.Const }
	for {
		e = e.Uncast()
		tidies := e.Op == plan.Coalesce || e.Op == plan.NullIf || e.Op == plan.Func && function.Is(e.Name, function.Tidies|function.Unwraps)
		if !tidies || len(e.Args) == 0 || slices.ContainsFunc(e.Args[1:], varies) {
			return e
		}
		e = e.Args[0]
	}
}

// joinKey is like [plan.Expr.JoinKey], for columns that may be tidied.
func joinKey(cond *plan.Expr) (left, right *plan.Expr) { return cond.JoinKeyInside(untidied) }
