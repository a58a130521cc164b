package intent

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A slip is a filter that the author wrote for some rows, and that misses them.
// It shows what was wanted better than any habit does.
type slip struct {
	kind verdict.Slip
	cond *plan.Expr
}

// noteSlips finds the slips in a select, once its joins and WHERE have been applied.
func (q *query) noteSlips(s *rows.Select) {
	for _, v := range s.Views {
		// A later condition can drop the rows that found no match, and so make the test work.
		if useOf(&v.Trace).slip.kind == verdict.InOuterJoin && len(s.Conditions()) > 0 {
			change(&v.Trace).slip = slip{}
		}
		if !v.HoldsGone() || useOf(&v.Trace).filtered || !v.Visible() {
			continue
		}
		if cond := q.testWithWrongAlias(v); cond != nil {
			change(&v.Trace).slip = slip{verdict.WrongAlias, cond}
		} else if cond := testInOuterJoin(v); cond != nil {
			change(&v.Trace).slip = slip{verdict.InOuterJoin, cond}
		}
	}
}

// testInOuterJoin returns a test for a view's live rows in a join that keeps them all. Where they are
// optional themselves, or only give keys, such a test is a way to stop at a deleted link.
func testInOuterJoin(v *rows.View) *plan.Expr {
	s := v.Select
	isAttribute := func(e *plan.Expr) bool { return isColumnOf(v, e) && !naming.IsAnyKey(e.Name) }
	givesAttribute := func(value *plan.Expr) bool { return value.Has(isAttribute) }
	if v.OptionalIn != nil || s.Having != nil || len(s.Stars) == 0 && !slices.ContainsFunc(s.Values(), givesAttribute) {
		return nil
	}
	for _, join := range s.Joins {
		if join.Kind != ast.LeftJoin && join.Kind != ast.RightJoin || !v.Touches(join.On) {
			continue
		}
		conditions := join.On.Conjuncts()
		if i := slices.IndexFunc(conditions, v.IsLiveTest); i >= 0 {
			return conditions[i]
		}
	}
	return nil
}

// testWithWrongAlias returns a test that stands where a view's filter belongs, and only repeats the filter on
// another table's marker of the same name. That is what is left when a line is copied and not changed.
func (q *query) testWithWrongAlias(v *rows.View) *plan.Expr {
	for _, cond := range placeOfFilter(v) {
		readsRepeatedMarker := func(ref *plan.Expr) bool {
			return ref.Op == plan.Ref && len(ref.Targets) == 1 && v.Carrier(ref.Name) != nil &&
				slices.ContainsFunc(q.views[ref.Targets[0]], func(other *rows.View) bool { return q.repeatsFilter(cond, other) })
		}
		if !cond.Reads(v.Range) && cond.Has(readsRepeatedMarker) {
			return cond
		}
	}
	return nil
}

// placeOfFilter returns the conditions among which a view's filter belongs, and no other table's:
// those of the join that brings it in, or the WHERE of a subquery that reads nothing else.
func placeOfFilter(v *rows.View) []*plan.Expr {
	s := v.Select
	if len(s.Ranges) == 1 {
		return s.Where.Conjuncts()
	}
	if join := joinOf(s, v.Range); join != nil {
		return join.On.Conjuncts()
	}
	return nil
}

// repeatsFilter reports whether a view is filtered, and a condition is not the only one to do that.
func (q *query) repeatsFilter(cond *plan.Expr, v *rows.View) bool {
	if !v.Touches(cond) || !useOf(&v.Trace).filtered || !v.Eval(v.First(facts.Live), cond).MayHold() {
		return false
	}
	text := func(e *plan.Expr) string {
		return strings.ToLower(strings.Join(strings.Fields(q.Statement.Text(e.Span)), ""))
	}
	return slices.ContainsFunc(v.Select.Conditions(), func(other *plan.Expr) bool {
		return other != cond && v.Touches(other) && (v.IsLiveTest(cond) && v.IsLiveTest(other) || text(other) == text(cond))
	})
}

// addSlip gives a reading its trace's slip. A test of the wrong table can also drop rows that
// are wanted, so the filter takes its place.
func (q *query) addSlip(r *Reading, s slip) {
	if s.cond == nil {
		return
	}
	r.read.Slip, r.slipAt = s.kind, q.Statement.Written(s.cond.Span)
	if s.kind != verdict.WrongAlias {
		return
	}
	at, editable := q.Statement.SQL.Editable(s.cond.Span)
	if r.AddFilter = nil; editable && r.Filter != "" && !r.Marker.Versions && !s.cond.Has(isParameter) {
		r.AddFilter = []facts.Edit{{Location: at, NewText: r.Filter}}
	}
}

// noteSkippedFilter notes that one kind of run of an incremental model lacks the filter by which the
// other keeps all such rows out. filtered is a read in any variant of the reading's query.
func (r *Reading) noteSkippedFilter(filtered *facts.Read) {
	if filtered.Location != r.Read.Location || filtered.Query.Incremental == r.Read.Query.Incremental {
		return
	}
	var filter *facts.Test
	for _, flow := range filtered.Query.Flows {
		if flow.Marker == r.Marker && flow.States.Has(rows.Gone) {
			return
		}
		if flow.Marker == r.Marker && flow.Read == filtered {
			filter = flow.Removal
		}
	}
	if filter != nil {
		r.read.Slip, r.slipAt = verdict.InSomeRuns, filter.Location
	}
}
