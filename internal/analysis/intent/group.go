package intent

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Grouping notes which traces have their rows counted or summed.
func (q *query) Grouping(s *rows.Select) {
	if len(s.Views) == 0 || (!s.Distinct || picksRows(s.Select)) && !s.Grouped {
		return
	}
	var aggregates []*plan.Expr
	for _, e := range append(s.Values(), s.Having) {
		e.Walk(func(e *plan.Expr) bool {
			if e.Groups() {
				aggregates = append(aggregates, e)
			}
			return true
		})
	}
	extremes := !slices.ContainsFunc(aggregates, func(e *plan.Expr) bool { return !function.Is(e.Name, function.Extreme|function.TrueIfAny) })
	keys := s.GroupBy
	if !s.Grouped {
		keys = s.Values()
	}
	keyed := map[*facts.Relation]bool{} // a table can have hundreds of views
	isKeyedBy := func(table *facts.Relation) bool {
		if _, known := keyed[table]; !known {
			keyed[table] = q.includesKey(keys, table)
		}
		return keyed[table]
	}
	for _, v := range s.Views {
		q.excuseGroup(v, aggregates, extremes)
		q.reduce(v, aggregates, extremes, isKeyedBy)
	}
	if len(aggregates) > 0 {
		q.findMaximum(s, aggregates)
	}
}

// picksRows reports whether a DISTINCT ON keeps more of a row than the values that it makes distinct.
func picksRows(sel *plan.Select) bool {
	return sel.DistinctOn != nil && (len(sel.Stars) > 0 || len(sel.Items) > len(sel.DistinctOn.Partition))
}

// excuseGroup finds the aggregates that need every row.
func (q *query) excuseGroup(v *rows.View, aggregates []*plan.Expr, extremes bool) {
	s, table := v.Select, v.Marker.Table
	switch {
	case v.Marker.Versions && extremes && (len(aggregates) > 0 || listsValues(s.Select)):
		// Repeated versions do not change the answer.
		q.excuse(&v.Trace, verdict.AsksWhatWasEverTrue, v.Range.Span)
	case v.Marker.Versions && !slices.ContainsFunc(aggregates, countsRepeats) && (takesKeyAlone(v) || onlyRepeatsRows(v)):
		q.excuse(&v.Trace, verdict.AsksWhatWasEverTrue, v.Range.Span)
	case v.Marker.Versions && s.Having != nil && len(s.Ranges) == 1 && !slices.ContainsFunc(aggregates, isSum) &&
		(q.includesKey(s.GroupBy, table) || partitionsBy(&plan.Window{Partition: s.GroupBy}, table.Build.UniqueKey)):
		q.excuse(&v.Trace, verdict.CountsVersions, s.Having.Span)
	case len(s.GroupBy) == 0:
		for _, e := range aggregates {
			if function.Is(e.Name, function.Extreme) && len(e.Args) == 1 && marker.IsCompanion(e.Args[0].Uncast().Name) && !slices.ContainsFunc(aggregates, isSum) {
				q.excuse(&v.Trace, verdict.ChecksLoad, e.Span)
			}
		}
	}
}

// totalsEveryStatus reports whether a view's marker is one value of a status, and its select
// has a total of the rows in all of them together.
func totalsEveryStatus(v *rows.View) bool {
	isTotal := func(e *plan.Expr) bool { return e.Groups() && function.Is(e.Name, function.Total) }
	isWholeTotal := func(e *plan.Expr) bool { return isTotal(e) && !v.Touches(e) }
	showsStatus := func(value *plan.Expr) bool {
		return v.Touches(value) && (v.Marker.IsAimedAt(value) || !value.Has(isTotal))
	}
	if !v.Marker.IsStatus() {
		return false
	}
	values := v.Select.Values()
	return !slices.ContainsFunc(values, showsStatus) && slices.ContainsFunc(values, func(value *plan.Expr) bool { return value.Has(isWholeTotal) })
}

// onlyRepeatsRows reports whether a select left joins a view for nothing, and has no window to see the repeated rows.
func onlyRepeatsRows(v *rows.View) bool {
	hasWindow := func(value *plan.Expr) bool { return value.Has(func(e *plan.Expr) bool { return e.Window != nil }) }
	u := useOf(&v.Trace)
	return u.unused && !u.counted && v.OptionalIn != nil && !slices.ContainsFunc(v.Select.Values(), hasWindow)
}

// listsValues reports whether a DISTINCT is narrow enough to be a list of values. A wide
// one is a list of rows, which versions that differ in any column still repeat.
func listsValues(sel *plan.Select) bool {
	const narrow = 2
	var columns []*plan.Column
	wide := func(e *plan.Expr) bool {
		if e.Op == plan.Ref && !slices.Contains(columns, e.Column) {
			columns = append(columns, e.Column)
		}
		return len(columns) > narrow
	}
	return len(sel.Stars) == 0 && (len(sel.Items) <= narrow || !slices.ContainsFunc(sel.Items, func(c *plan.Column) bool { return c.Expr.Has(wide) }))
}

// countsRepeats reports whether a row that is there twice can change an aggregate.
func countsRepeats(aggregate *plan.Expr) bool {
	return !aggregate.Distinct && !function.Is(aggregate.Name, function.Extreme|function.TrueIfAny)
}

func isSum(aggregate *plan.Expr) bool {
	return function.Is(aggregate.Name, function.Total) && aggregate.Name != "count"
}

// reduce notes what a select's aggregates, or its DISTINCT, make of a view's rows.
func (q *query) reduce(v *rows.View, aggregates []*plan.Expr, extremes bool, isKeyedBy func(*facts.Relation) bool) {
	s, u := v.Select, change(&v.Trace)
	// A join that only repeats rows adds to a sum of them all the same.
	u.unused = u.unused && (u.counted || u.link == verdict.OwnKey || !slices.ContainsFunc(aggregates, isSum))
	totalled := slices.ContainsFunc(aggregates, func(e *plan.Expr) bool { return q.totals(e, v) })
	if u.role == facts.Lookup {
		if v.Entry.Note.(*use).role != facts.Lookup && totalled {
			u.role, u.counted, u.link = facts.Decides, true, min(u.link, verdict.ParentKey)
		}
		return
	}
	// Grouped by its own key, a deleted row adds to no other row's figures.
	apart := isKeyedBy(v.Marker.Table)
	switch {
	case u.counted || u.reduced != 0 || apart || !extremes:
	case len(aggregates) > 0 && len(s.GroupBy) == 0:
		u.reduced = verdict.Extreme
	case len(aggregates) == 0 && listsValues(s.Select) && u.role == facts.Drives:
		u.reduced = verdict.Values
	}
	u.wholeCount = u.wholeCount || !u.counted && countsAll(s.Select, aggregates)
	u.labelled = u.labelled || !u.counted && labelsCount(v, aggregates)
	u.counted = u.counted || len(aggregates) > 0 && !apart
	u.aggregated = u.aggregated || len(aggregates) > 0 && !apart
	u.summed = u.summed || slices.ContainsFunc(aggregates, isSum)
	u.reported = u.reported || u.summed || len(s.GroupBy) > 0
	if totalled {
		u.link = min(u.link, verdict.ParentKey)
	}
}

// totals reports whether an aggregate adds up the rows of a view's own table, as
// opposed to using its attributes to add up another's.
func (q *query) totals(aggregate *plan.Expr, v *rows.View) bool {
	if !function.Is(aggregate.Name, function.Total) || len(aggregate.Args) == 0 {
		return false
	}
	sources := q.Lineage.OfExpr(aggregate.Args[0]).Sources
	own := len(sources) > 0 && !slices.ContainsFunc(sources, func(c *facts.Column) bool { return c.Relation != v.Entry.Read.Relation })
	return own && aggregate.Reads(v.Range)
}

// countsAll reports whether a select only asks how many rows its tables have.
func countsAll(sel *plan.Select, aggregates []*plan.Expr) bool {
	return len(aggregates) == 1 && aggregates[0].Name == "count" && sel.Where == nil && len(sel.GroupBy) == 0 &&
		!slices.ContainsFunc(sel.Ranges, func(r *plan.Range) bool { _, isTable := r.Rel.(*plan.Scan); return !isTable })
}

// labelsCount reports whether a select counts a table's rows, or those of some loads, and
// writes the table's name beside the count. That is how loads are checked.
func labelsCount(v *rows.View, aggregates []*plan.Expr) bool {
	sel := v.Select.Select
	counts := slices.DeleteFunc(slices.Clone(aggregates), func(e *plan.Expr) bool { return function.Is(e.Name, function.Extreme) })
	if len(counts) != 1 || counts[0].Name != "count" || counts[0].Distinct || len(sel.GroupBy) > 0 || plan.ScanOf(sel) == nil {
		return false
	}
	picksSubset := func(cond *plan.Expr) bool { return !cond.IsBound() && cond.Op != plan.Between && cond.Op != plan.Equal }
	if slices.ContainsFunc(sel.Where.Conjuncts(), picksSubset) {
		return false
	}
	return slices.ContainsFunc(sel.Items, func(item *plan.Column) bool {
		label := item.Expr.Uncast().Constant
		return label.Kind == ast.String && strings.EqualFold(naming.Bare(label.Text), naming.Bare(v.Entry.Read.Relation.Name))
	})
}
