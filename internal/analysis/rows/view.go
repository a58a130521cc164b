package rows

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A View is a trace inside one select, where expressions can be evaluated over it.
type View struct {
	Trace
	Select *Select
	Range  *plan.Range

	// OptionalIn is the first outer join in this select that pads it. A later condition
	// can keep only the rows that found a match there.
	OptionalIn *plan.From
	MustMatch  bool
	// paddedBefore says whether an earlier select had padded it too.
	paddedBefore bool
	listJoin     *listJoin

	evaluators []*logic.Evaluator
	aliases    map[*plan.Column]bool // whether each depends on the marker
}

// With returns a view of another trace in the same place.
func (v *View) With(t Trace) *View { return &View{Trace: t, Select: v.Select, Range: v.Range} }

// CarrierOf returns the carrier that a reference reads, or nil.
func (v *View) CarrierOf(ref *plan.Expr) *Carrier {
	if c := v.Carrier(ref.Name); c != nil && v.isReadBy(ref) {
		return c
	}
	if j := v.listJoin; j != nil && slices.Contains(ref.Targets, j.list) && (len(ref.Targets) == 1 || v.Marker.Deletions.AreIn(j.list.Rel, ref.Name)) {
		return &j.match
	}
	return nil
}

// isReadBy reports whether a reference has this range's value. A column of USING has that of each side.
func (v *View) isReadBy(ref *plan.Expr) bool {
	return slices.Contains(ref.Targets, v.Range) ||
		ref.Merged && len(ref.Targets) > 0 && slices.Contains(v.Select.Ranges, ref.Targets[0])
}

// Touches reports whether an expression depends on the marker.
func (v *View) Touches(e *plan.Expr) bool {
	if e == nil || len(v.Carriers) == 0 {
		return false
	}
	if e.IsAlias() {
		touches, done := v.aliases[e.Column]
		if !done {
			touches = v.Touches(e.Column.Expr)
			if v.aliases == nil {
				v.aliases = map[*plan.Column]bool{}
			}
			v.aliases[e.Column] = touches
		}
		return touches
	}
	switch {
	case e.Op == plan.Ref:
		return v.CarrierOf(e) != nil
	case e.Op == plan.Part && len(v.Marker.Path) > 0:
		return slices.Contains(v.Marker.Path, e.Name) && v.Touches(e.Args[0])
	}
	for child := range e.Children() {
		if v.Touches(child) {
			return true
		}
	}
	return false
}

// Eval returns the values of an expression for the rows of one case.
func (v *View) Eval(c int, e *plan.Expr) logic.Value { return v.evaluator(c, false).Eval(e) }

// output is like Eval for an expression that is computed after grouping. A subtotal
// sums up rows of every case, and its keys do not show which.
func (v *View) output(c int, e *plan.Expr) logic.Value {
	if v.Select.Subtotals {
		return v.Eval(c, e).Union(logic.Any())
	}
	return v.Eval(c, e)
}

// Passes reports whether the rows of one case can pass a condition in a clause.
func (v *View) Passes(c int, cond *plan.Expr, clause facts.Clause) bool {
	if clause == facts.Having || clause == facts.Qualify {
		return v.output(c, cond).MayHold()
	}
	return v.Eval(c, cond).MayHold()
}

// Alone is like Eval for a row that is alone in its group.
func (v *View) Alone(c int, e *plan.Expr) logic.Value { return v.evaluator(c, true).Eval(e) }

func (v *View) evaluator(c int, alone bool) *logic.Evaluator {
	if v.evaluators == nil {
		v.evaluators = make([]*logic.Evaluator, 2*v.Cases())
	}
	i := c
	if alone {
		i += v.Cases()
	}
	if v.evaluators[i] == nil {
		v.evaluators[i] = &logic.Evaluator{Path: v.Marker.Path, OneRowGroups: alone, Column: func(ref *plan.Expr) logic.Value {
			if carrier := v.CarrierOf(ref); carrier != nil && (!ref.Merged || v.StateOf(c) != facts.Padded) {
				return carrier.Values[c]
			}
			return logic.Any()
		}}
		if c < len(v.Marker.Cases) {
			v.evaluators[i].Assumed = v.Marker.Cases[c].Assumed
		}
		if v.Marker.Deletions != nil {
			v.evaluators[i].Subquery = func(e *plan.Expr) logic.Value { return v.isListed(c, e) }
		}
	}
	return v.evaluators[i]
}

// Drop removes the cases that a test rejects.
func (v *View) Drop(test *facts.Test, rejects func(c int) bool) {
	before := v.States()
	for c := range v.Cases() {
		if rejects(c) {
			v.ruleOut(c)
		}
	}
	// The deletes are gone even if old versions remain, as a change feed's pre-images do.
	deletes := facts.Deleted
	if v.First(deletes) < 0 {
		deletes = facts.Superseded
	}
	if before.Has(deletes) && !v.States().Has(deletes) {
		v.Removal = test
	}
}

// Atoms returns the smallest parts of a condition that depend on the marker and
// are joined by AND and OR.
func (v *View) Atoms(cond *plan.Expr) []*plan.Expr {
	if !v.Touches(cond) {
		return nil
	}
	inner, _ := cond.Unnegated()
	if inner.Op != plan.And && inner.Op != plan.Or {
		return []*plan.Expr{cond}
	}
	var atoms []*plan.Expr
	for _, arg := range inner.Args {
		atoms = append(atoms, v.Atoms(arg)...)
	}
	return atoms
}

// IsStored reports whether an expression is the marker's own column, unconverted.
func (v *View) IsStored(e *plan.Expr) bool {
	if e.Op == plan.Part && slices.Contains(v.Marker.Path, e.Name) {
		e = e.Args[0]
	}
	c := v.CarrierOf(e)
	return c != nil && c.Stored
}

// IsWholeRow reports whether an expression is the bare name of the view's range, and no column's.
func (v *View) IsWholeRow(e *plan.Expr) bool {
	return e.Op == plan.Ref && e.Name == v.Range.Name && v.Range.Rel.Output().Known(e.Name) == nil
}

// IsLiveTest reports whether a condition admits live rows and no gone ones.
func (v *View) IsLiveTest(cond *plan.Expr) bool {
	if v.Marker.Required {
		return v.Touches(cond) && !v.Rejects(cond, facts.Live) && v.Rejects(cond, Gone)
	}
	return v.Touches(cond) && v.Eval(v.First(facts.Live), cond).MayHold() && !v.Eval(v.First(Gone), cond).MayHold()
}
