package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// noteIntegrityCheck notes a search for rows that break a key, which a deleted row does like any other.
// A model or a load that looks the same is more often finding the rows that are new.
func (q *query) noteIntegrityCheck(v *rows.View) {
	if q.Purpose != facts.AdHoc && q.Purpose != facts.Probes || roleOf(&v.Trace) != facts.Drives || v.Marker.Versions {
		return
	}
	if q.seeksRepeatedKeys(v) || q.seeksOrphans(v) {
		change(&v.Trace).reduced = verdict.Checked
	}
}

// seeksRepeatedKeys reports whether a select groups one table by its key, and keeps the groups of several rows.
func (q *query) seeksRepeatedKeys(v *rows.View) bool {
	s := v.Select
	isLeastCount := func(cond *plan.Expr) bool {
		return cond.IsBound() && cond.Args[0].Op == plan.Const && cond.Args[1].Groups() && !isSum(cond.Args[1])
	}
	_, isTable := v.Range.Rel.(*plan.Scan)
	return isTable && len(s.Ranges) == 1 && slices.ContainsFunc(s.Having.Conjuncts(), isLeastCount) && q.includesKey(s.GroupBy, v.Marker.Table)
}

// seeksOrphans reports whether a select keeps only the rows that refer to a row which is not there.
// Rows that nothing refers to, such as customers with no order, are a report like any other.
func (q *query) seeksOrphans(v *rows.View) bool {
	refersToKey := func(own, other *plan.Expr) bool {
		return own != nil && isColumnOf(v, own) && q.linkOf(own, other, v.Marker.Table) == verdict.ParentKey
	}
	isReference := func(conditions []*plan.Expr) bool {
		if len(conditions) != 1 {
			return false
		}
		left, right := joinKey(conditions[0])
		return refersToKey(left, right) || refersToKey(right, left)
	}
	return slices.ContainsFunc(v.Select.Where.Conjuncts(), func(cond *plan.Expr) bool {
		if key := cond.NullTested(); key != nil && len(key.Targets) == 1 {
			join := joinOf(v.Select, key.Targets[0])
			return join != nil && join.Kind == ast.LeftJoin && isReference(join.On.Conjuncts()) && joinsOn(join, key)
		}
		search, negated := cond.Unnegated()
		if !negated || search.Sub == nil {
			return false
		}
		parents, ok := search.Sub.Rel.(*plan.Select)
		if ok && search.Op == plan.InRows {
			return parents.Where == nil && len(parents.Items) == 1 && refersToKey(search.Args[0], parents.Items[0].Expr)
		}
		return ok && isReference(parents.Conditions())
	})
}
