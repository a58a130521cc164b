// Package condition says how a condition treats each state of a marker, and finds the
// conditions that do not do what they seem to.
package condition

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/lineage"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/repair"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Checker adds the tests in one statement to a query's facts.
type Checker struct {
	query   *facts.Query
	lineage *lineage.Query
	repair  *repair.Writer
}

// NewChecker returns a checker for the statement that w writes edits to.
func NewChecker(q *facts.Query, values *lineage.Query, w *repair.Writer) *Checker {
	return &Checker{q, values, w}
}

type view struct {
	*rows.View
	*Checker
}

// Check records how a condition treats each state of a view's marker. It returns nil
// if the condition does not depend on it, and an empty test if it is not aimed at it.
func (c *Checker) Check(v *rows.View, cond *plan.Expr, clause facts.Clause) *facts.Test {
	return view{v, c}.judge(cond, clause)
}

// CheckItems records the tests in the select items that depend on a view's marker, and
// marks the carriers that a faulty one computes.
func (c *Checker) CheckItems(of *rows.View, items []*plan.Column, carriers []rows.Carrier) {
	v, earlier := view{of, c}, len(c.query.Tests)
	for i, item := range items {
		carriers[i].Faulty = v.judgeConditionals(item.Expr, false) || v.readsFaulty(item.Expr)
	}
	excuseNullCounts(c.query.Tests[earlier:])
}

func (v view) judge(cond *plan.Expr, clause facts.Clause) *facts.Test {
	atoms := v.Atoms(cond)
	if len(atoms) == 0 {
		return nil
	}
	if !slices.ContainsFunc(atoms, v.Marker.IsAimedAt) && !slices.ContainsFunc(atoms, v.testsRestatedMarker) {
		return &facts.Test{}
	}
	test := v.newTest(cond, atoms[0], clause)
	// Whether a test of a mere state is faulty depends on what it is for, which is not known.
	if v.Marker.Proof != facts.Proven && v.Marker.Sense != naming.Deleted && v.Marker.Writer == "" {
		return test
	}
	if v.Marker.Required {
		v.judgeStated(test, cond)
		return test
	}
	if v.readsFaulty(cond) {
		return test
	}
	if atom, misreading := v.misreading(atoms, test.Passes); atom != nil {
		test.Misreading = misreading
		v.pointAt(test, atom)
		return test
	}
	if atom := v.missesCurrent(cond, atoms); atom != nil {
		test.DropsNull = facts.Live
		v.locate(test, atom) // with no rewrite, as the test for live rows would ask something else
		return test
	}
	if atom, set := v.dropsLive(cond, atoms); atom != nil {
		test.DropsNull = facts.Live
		set.pointAt(test, atom)
		return test
	}
	var culprit *plan.Expr
	if culprit, test.DropsNull = v.dropsNull(cond, clause); culprit != nil {
		v.pointAt(test, culprit)
	}
	v.judgePlace(test, cond, culprit != nil)
	return test
}

// testsRestatedMarker reports whether a condition tests a flag that an earlier select made from the
// marker, as `status = 'deleted' as is_deleted` does, and that says no more than it.
func (v view) testsRestatedMarker(cond *plan.Expr) bool {
	return cond.Has(func(e *plan.Expr) bool {
		if e.Op != plan.Ref {
			return false
		}
		c := v.CarrierOf(e)
		return c != nil && !c.Stored && v.Tells(*c) && c.Values[max(v.First(facts.Live), 0)].IsSingle()
	})
}

// judgeStated checks the place of a test of live:. A stated condition has no one live value
// to misread, and a test that falls short of it is reported as the loss that it is.
func (v view) judgeStated(test *facts.Test, cond *plan.Expr) {
	if v.Marker.Condition == "" && v.Marker.Deletions == nil {
		v.judgePlace(test, cond, false)
	}
}

// judgePlace finds a test that undoes an outer join, or that an OR undoes. pointed is set
// if the test already points at another fault.
func (v view) judgePlace(test *facts.Test, cond *plan.Expr, pointed bool) {
	clause := test.Clause
	if clause == facts.Where && test.Passes.Has(facts.Live) {
		if conjunct := v.rejecting(); conjunct != nil {
			test.RejectsUnmatched, test.ExpectsUnmatched = true, v.Marker.Plain && v.expectsUnmatched()
			if !pointed {
				v.pointAt(test, v.Atoms(conjunct)[0])
			}
			test.MoveToJoin = v.repair.MoveToJoin(v.View, conjunct, test)
		}
	}
	if clause != facts.Conditional && clause != facts.Hook && test.Passes.Has(rows.Gone) && test.Arrives.Has(rows.Gone) {
		if leak := v.leak(cond); leak != nil {
			test.Leak = v.Select.Statement.Written(leak.Span)
		}
	}
}

func (v view) newTest(cond, atom *plan.Expr, clause facts.Clause) *facts.Test {
	q := v.query
	test := &facts.Test{
		Marker: v.Marker.Marker, Query: q, Read: v.Entry.Read, Trail: v.Entry.Trail(), Clause: clause,
		Arrives: v.States(), Optional: v.States().Has(facts.Padded),
	}
	v.locate(test, atom)
	for c := range v.Cases() {
		if v.Passes(c, cond, clause) {
			test.Passes |= v.StateOf(c)
		}
	}
	q.Tests = append(q.Tests, test)
	return test
}

// locate gives a test the place of one of its parts.
func (v view) locate(test *facts.Test, atom *plan.Expr) {
	s := v.Select.Statement
	test.Location, test.Site, test.Span = s.Written(atom.Span), s.SQL.Site(atom.Span), s.Within(atom.Span)
}

// pointAt points a test at its faulty part, and says what to write there.
func (v view) pointAt(test *facts.Test, atom *plan.Expr) {
	if v.locate(test, atom); v.Marker.Required {
		return
	}
	test.Rewrite = v.repair.Rewrite(v.View, atom, test.Misreading)
	if at, ok := v.Select.Statement.SQL.Editable(atom.Span); ok && test.Rewrite != "" {
		test.Replace = []facts.Edit{{Location: at, NewText: test.Rewrite}}
	}
}

// readsFaulty reports whether an expression reads a column that a faulty test computed.
func (v view) readsFaulty(e *plan.Expr) (faulty bool) {
	e.Walk(func(e *plan.Expr) bool {
		if e.Op == plan.Ref {
			c := v.CarrierOf(e)
			faulty = faulty || c != nil && c.Faulty || e.IsAlias() && e.Column.Expr.Op == plan.Case && v.Touches(e)
		}
		return !faulty
	})
	return faulty
}
