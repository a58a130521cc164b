package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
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
		return own != nil && isColumnOf(v, own) && q.isForeignKey(own, other)
	}
	isReference := func(conditions []*plan.Expr) bool {
		if len(conditions) != 1 {
			return false
		}
		left, right := joinKey(conditions[0])
		return refersToKey(left, right) || refersToKey(right, left)
	}
	sums := func(value *plan.Expr) bool {
		return value.Has(func(e *plan.Expr) bool { return e.Groups() && isSum(e) })
	}
	return !slices.ContainsFunc(v.Select.Values(), sums) && slices.ContainsFunc(v.Select.Where.Conjuncts(), func(cond *plan.Expr) bool {
		if key := cond.NullTested(); key != nil && len(key.Targets) == 1 {
			join := joinOf(v.Select, key.Targets[0])
			return join != nil && join.Kind == ast.LeftJoin && isReference(join.On.Conjuncts()) && join.IsOn(key.Name, key.Targets...)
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

// isForeignKey reports whether every value of a column should be in another: a constraint says so, or the
// column is named for the other's table. A list of rows to leave out, such as test_accounts, has another name.
func (q *query) isForeignKey(from, to *plan.Expr) bool {
	own := q.Lineage.OfExpr(from).Sources
	if len(own) != 1 || len(to.Targets) == 0 {
		return false
	}
	scan, isTable := to.Targets[0].Rel.(*plan.Scan)
	if !isTable {
		return false
	}
	key := &facts.Column{Relation: q.Lineage.Relation(scan.Table), Name: to.Name}
	return refersTo(own[0], key) || isKey(key, key.Relation) && naming.IsNamedFor(own[0].Name, key.Relation)
}
