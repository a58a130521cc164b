package intent

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A slip is a filter that the author wrote for some rows, and that misses them.
// It shows what was wanted better than any habit does.
type slip struct {
	at  facts.Location
	why string
}

// The ways in which a filter misses.
const (
	wrongAlias      = "this repeats a test of another table, and seems meant for this one"
	inOuterJoin     = "this test is in an outer join, which keeps the rows that fail it"
	incrementalOnly = "this filter applies to incremental runs alone, and not to a full refresh"
	refreshOnly     = "this filter applies to a full refresh alone, and not to incremental runs"
)

// noteSlips finds the slips in a select, once its joins and WHERE have been applied.
func (q *query) noteSlips(s *rows.Select) {
	for _, v := range s.Views {
		if !isUnfiltered(v) {
			continue
		}
		if cond := q.testWithWrongAlias(v); cond != nil {
			change(&v.Trace).slip = slip{q.Statement.SQL.Site(cond.Span), wrongAlias}
		} else if cond := testInOuterJoin(v); cond != nil {
			change(&v.Trace).slip = slip{q.Statement.SQL.Site(cond.Span), inOuterJoin}
		}
	}
}

func isUnfiltered(v *rows.View) bool {
	return v.HoldsGone() && !useOf(&v.Trace).filtered && v.Visible()
}

// testInOuterJoin returns a test for a view's live rows in a join that keeps them all. Where they are
// optional themselves, or only give keys, such a test is a way to stop at a deleted link.
func testInOuterJoin(v *rows.View) *plan.Expr {
	isAttribute := func(e *plan.Expr) bool { return isColumnOf(v, e) && !naming.IsAnyKey(e.Name) }
	givesAttribute := func(value *plan.Expr) bool { return value.Has(isAttribute) }
	if v.OptionalIn != nil || len(v.Select.Stars) == 0 && !slices.ContainsFunc(v.Select.Values(), givesAttribute) {
		return nil
	}
	for _, join := range v.Select.Joins {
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

// testWithWrongAlias returns a test that stands where a view's filter belongs, and only repeats one of
// another table's marker of the same name. That is what is left when a line is copied and not changed.
func (q *query) testWithWrongAlias(v *rows.View) *plan.Expr {
	for _, cond := range placeOfFilter(v) {
		if cond.Reads(v.Range) {
			continue
		}
		repeats := cond.Has(func(ref *plan.Expr) bool {
			if ref.Op != plan.Ref || len(ref.Targets) != 1 || v.Carrier(ref.Name) == nil {
				return false
			}
			return slices.ContainsFunc(q.views[ref.Targets[0]], func(other *rows.View) bool { return q.isRepeated(cond, other) })
		})
		if repeats {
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
	if i := slices.IndexFunc(s.Joins, func(j *plan.From) bool { return j.Right.Range == v.Range }); i >= 0 {
		return s.Joins[i].On.Conjuncts()
	}
	return nil
}

// isRepeated reports whether a view's select has another condition that tests its marker as one does.
func (q *query) isRepeated(cond *plan.Expr, v *rows.View) bool {
	if !v.Touches(cond) || !v.Eval(v.First(facts.Live), cond).MayHold() {
		return false
	}
	text := func(e *plan.Expr) string {
		return strings.ToLower(strings.Join(strings.Fields(q.Statement.Text(e.Span)), ""))
	}
	return slices.ContainsFunc(v.Select.Conditions(), func(other *plan.Expr) bool {
		return other != cond && v.Touches(other) && (v.IsLiveTest(cond) && v.IsLiveTest(other) || text(other) == text(cond))
	})
}

// noteIncrementalSlip notes that one kind of run of an incremental model lacks the filter by which the
// other keeps all such rows out. filtered is a read in any variant of the reading's query.
func (r *Reading) noteIncrementalSlip(filtered *facts.Read) {
	if filtered.Location != r.Read.Location || filtered.Query.Incremental == r.Read.Query.Incremental {
		return
	}
	var filter facts.Location
	for _, flow := range filtered.Query.Flows {
		if flow.Marker == r.Marker && flow.States.Has(rows.Gone) {
			return
		}
		if flow.Marker == r.Marker && flow.Read == filtered && flow.Removal != nil {
			filter = flow.Removal.Location
		}
	}
	if r.slip = (slip{filter, incrementalOnly}); r.Read.Query.Incremental {
		r.slip.why = refreshOnly
	}
}
