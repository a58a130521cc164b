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

func (q *query) Joining(_ *rows.Select, f *plan.From, left, right []*rows.View) (_, _ []*rows.View) {
	q.noteJoin(f)
	right = slices.DeleteFunc(right, func(v *rows.View) bool { return q.joinToMaximum(&v.Trace, left) })
	left = slices.DeleteFunc(left, func(v *rows.View) bool { return q.joinToMaximum(&v.Trace, right) })

	other := right
	switch f.Kind {
	case ast.RightJoin:
		other = left
	case ast.FullJoin:
		other = slices.Concat(left, right)
	}
	for _, v := range other {
		q.joined[v] = roleOf(&v.Trace) == facts.Drives && f.Kind != ast.SemiJoin && !useOf(&v.Trace).counted
		if f.Kind != ast.FullJoin {
			demote(&v.Trace, facts.Decides)
		}
		if f.Kind == ast.AntiJoin {
			change(&v.Trace).absent = true
		}
		if v.OptionalIn == nil {
			q.matchedRole[v] = roleOf(&v.Trace)
		}
		if (f.Kind == ast.LeftJoin || f.Kind == ast.RightJoin) && !useOf(&v.Trace).counted {
			demote(&v.Trace, facts.Lookup)
		}
	}
	return left, right
}

func (q *query) Joined(s *rows.Select) {
	conditions := s.Conditions()
	if len(s.Ranges) > 0 {
		q.noteFilters(conditions)
	}
	for _, v := range s.Views {
		// An outer join that WHERE turns into an inner or an anti-join is no mere lookup.
		if unmatched := q.keepsUnmatched(v); v.MustMatch || unmatched {
			u := change(&v.Trace)
			u.role, u.absent = q.matchedRole[v], u.absent || unmatched
		}
		if v.HoldsGone() || useOf(&v.Trace).filtered {
			q.noteLinks(v, conditions)
			q.noteIntegrityCheck(v)
		}
		if test := q.whereTests[v]; test != nil && q.leftJoinsMany(v) {
			q.checks.CheckEmptied(v, test)
		}
		if v.Marker.Versions && v.HoldsGone() && !useOf(&v.Trace).readsAttribute {
			q.noteAttributes(v)
		}
		if v.Marker.Versions && v.HoldsGone() && len(v.Marker.Columns) == 1 && v.Marker.Flag {
			q.excuseAsOf(v, conditions)
		}
	}
	noteAmongDeleted(s)
	q.noteUnused(s)
	q.noteDisabledFilters(s)
	q.excuseSameRows(s, conditions)
	q.noteSlips(s)
}

// leftJoinsMany reports whether a view's rows are the details that an outer join finds for each row
// of another table: it is on that table's key, or on no known key in a select that sums the rows up.
func (q *query) leftJoinsMany(v *rows.View) bool {
	join := v.OptionalIn
	if join == nil || join.Kind == ast.FullJoin || len(v.Range.Outer) > 0 || useOf(&v.Trace).picked {
		return false
	}
	link := verdict.UnknownLink
	for _, cond := range join.On.Conjuncts() {
		own, other := joinKey(cond)
		if own != nil && !isColumnOf(v, own) {
			own, other = other, own
		}
		if own != nil && isColumnOf(v, own) {
			link = max(link, q.linkOf(own, other, v.Marker.Table))
		}
	}
	return link == verdict.ParentKey || link == verdict.UnknownLink && v.Select.Grouped
}

// noteAmongDeleted notes the views that are joined to nothing but deleted rows of another table.
func noteAmongDeleted(s *rows.Select) {
	i := slices.IndexFunc(s.Views, func(v *rows.View) bool {
		return v.States() == facts.Deleted && v.Marker.Plain && kindOf(&v.Trace) == verdict.Deletes && !useOf(&v.Trace).absent && len(v.Entry.Carriers) > 0
	})
	if i < 0 {
		return
	}
	for _, v := range s.Views {
		if v.HoldsGone() && v.Marker.Table != s.Views[i].Marker.Table {
			change(&v.Trace).amongDeleted = true
		}
	}
}

// keepsUnmatched reports whether WHERE keeps only the rows that found no match in a view.
// That takes a column which every match has: `left_at is null` asks for the current members.
func (q *query) keepsUnmatched(v *rows.View) bool {
	return v.OptionalIn != nil && slices.ContainsFunc(v.Select.Where.Conjuncts(), func(cond *plan.Expr) bool {
		column := cond.NullTested()
		if column == nil || !slices.Contains(column.Targets, v.Range) || v.Select.TestsMarker(cond, v.Range) {
			return false
		}
		isAlwaysSet := slices.ContainsFunc(q.copiedFrom(column), func(c *facts.Column) bool { return c.NotNull })
		return isAlwaysSet || naming.IsAnyKey(column.Name) || v.OptionalIn.IsOn(column.Name, column.Targets...)
	})
}

// joinOf returns the join that brings a range into a select, or nil.
func joinOf(s *rows.Select, r *plan.Range) *plan.From {
	if i := slices.IndexFunc(s.Joins, func(j *plan.From) bool { return j.Right.Range == r }); i >= 0 {
		return s.Joins[i]
	}
	return nil
}

// excuseLateralUse excuses a view whose marker a lateral subquery filters on, or makes a value from that
// is then used, or that a table function makes its rows from. What comes of these is not followed.
func (q *query) excuseLateralUse(v *rows.View) {
	if !v.Visible() {
		return
	}
	s := v.Select
	for _, r := range s.Ranges {
		if made, ok := r.Rel.(*plan.Generated); ok && slices.ContainsFunc(made.Args, v.Touches) && len(v.Marker.Path) == 0 {
			q.excuse(&v.Trace, verdict.TestedInValue, r.Span)
		}
		i := slices.IndexFunc(r.Outer, v.Touches)
		if i < 0 {
			continue
		}
		usesMarker := func(e *plan.Expr) bool {
			return e.Op == plan.Ref && slices.Contains(e.Targets, r) && (e.Column == nil || e.Column.Root().Expr == nil || v.Touches(e.Column.Root().Expr))
		}
		isUsed := slices.ContainsFunc(slices.Concat(s.Values(), s.Conditions()), func(e *plan.Expr) bool { return e.Has(usesMarker) })
		if isUsed || dropsRowsByMarker(v, r) {
			q.excuse(&v.Trace, verdict.TestedInValue, r.Outer[i].Span)
		}
	}
}

// dropsRowsByMarker reports whether a view's rows need a match in a lateral subquery that tests their marker.
func dropsRowsByMarker(v *rows.View, lateral *plan.Range) bool {
	sub, ok := lateral.Rel.(*plan.Select)
	join := joinOf(v.Select, lateral)
	isOptional := join != nil && join.Kind == ast.LeftJoin
	return ok && !isOptional && (!sub.Grouped || len(sub.GroupBy) > 0) && slices.ContainsFunc(sub.Conditions(), v.Touches)
}
