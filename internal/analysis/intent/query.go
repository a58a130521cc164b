package intent

import (
	"github.com/tombcheck/tombcheck/internal/analysis/condition"
	"github.com/tombcheck/tombcheck/internal/analysis/lineage"
	"github.com/tombcheck/tombcheck/internal/analysis/repair"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/internal/sql/function"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Query is one statement, with what is known of it before its rows are followed.
type Query struct {
	*facts.Query
	Statement *plan.Statement
	Lineage   *lineage.Query
	// ReadOf gives the facts about each table reference.
	ReadOf map[*plan.Scan]*facts.Read
	// Traces returns the traces in a table.
	Traces func(*plan.Table) []rows.Trace
	// SetAside and OneOff are as in [verdict.Read].
	SetAside, OneOff bool
}

// An Outcome is what a query does with the markers that it reads.
type Outcome struct {
	Readings []*Reading
	// PassedOn are the traces that the readers of its target need.
	PassedOn []rows.Trace
	// Hidden are the markers whose deleted rows it stores with nothing to show them.
	Hidden []*facts.Marker
	// Peeks has the query itself, if it is one.
	Peeks []Peek
}

// A query is the [rows.Observer] of one statement.
type query struct {
	Query
	repair *repair.Writer
	checks *condition.Checker
	// runByHand is as [query.isRunByHand] gives it.
	runByHand bool
	// matchedRole is the role that the optional side of an outer join has, if that join
	// turns out to decide which rows there are.
	matchedRole map[*rows.View]facts.Role
	// joined holds the views whose own rows are joined to those that drive a select.
	joined map[*rows.View]bool
	// whereTests holds the filter that WHERE applies to the optional side of an outer join.
	whereTests map[*rows.View]*facts.Test
	// views holds those of each range so far, and required the subqueries that must find a row.
	views    map[*plan.Range][]*rows.View
	required map[*plan.Select]bool
	// readsFact remembers whether a fact's rows drive a relation.
	readsFact     map[plan.Rel]bool
	origins       originFinder
	copies        map[*plan.Expr][]*facts.Column   // as copiedFrom gives them
	columnOrigins map[*plan.Column][]*facts.Column // as originsOf gives them
	equalities    map[equality]sharedOrigins
	shown         map[*facts.Relation]bool // as shownTables gives them
	demand        *demand                  // nil until it is needed
}

// Follow follows the markers through a query, and adds its flows, tests and picks to its facts.
func Follow(of Query) Outcome {
	q := &query{
		Query: of, repair: repair.NewWriter(of.Statement), origins: newOriginFinder(of), copies: map[*plan.Expr][]*facts.Column{}, columnOrigins: map[*plan.Column][]*facts.Column{},
		whereTests: map[*rows.View]*facts.Test{}, joined: map[*rows.View]bool{}, matchedRole: map[*rows.View]facts.Role{}, readsFact: map[plan.Rel]bool{},
		views: map[*plan.Range][]*rows.View{}, required: map[*plan.Select]bool{}, equalities: map[equality]sharedOrigins{},
	}
	q.checks, q.Merges = condition.NewChecker(of.Query, of.Lineage, q.repair), q.merges()
	q.runByHand = q.isRunByHand()
	walk := rows.Walk{Statement: q.Statement, Observer: q, Table: func(scan *plan.Scan) ([]rows.Trace, *facts.Read) {
		return q.Traces(scan.Table), q.ReadOf[scan]
	}}
	return q.finish(walk.Output())
}

func (q *query) excuse(t *rows.Trace, kind verdict.Excuses, span ast.Span) {
	if !useOf(t).excused.Has(kind) {
		excuseAt(t, kind, q.Statement.SQL.Site(span))
	}
}

func (q *query) Test(v *rows.View, cond *plan.Expr, clause facts.Clause) *facts.Test {
	test := q.checks.Check(v, cond, clause)
	if test != nil && v.HoldsGone() && !test.Leak.IsValid() { // a leak has its own finding
		q.noteLooseFilter(v, cond)
	}
	return test
}

func (q *query) Filtered(v *rows.View, test *facts.Test) {
	if test.Query == nil {
		// It drops deleted rows by the way, if at all, and says nothing of what is wanted.
		if v.Removal == test {
			v.Removal = nil
		}
		return
	}
	// A filter that falls short of a stated condition is no choice. A leak has its own finding.
	if v.Marker.Required && v.HoldsGone() && !test.Leak.IsValid() {
		return
	}
	// To drop a change log's deletes is not to choose the images of rows before their updates.
	if !v.Marker.Versions && test.Passes.Has(facts.Superseded) && test.Passes.Has(facts.Live) && !test.Passes.Has(facts.Deleted) && !useOf(&v.Trace).picked {
		return
	}
	addExcuse(&v.Trace, verdict.FilteredOnMarker, test.Site)
	if u := change(&v.Trace); test.Arrives.Has(rows.Gone) && test.Passes.Has(facts.Live|facts.LiveNull) {
		u.filtered, u.filter = true, test.Site
		if test.Clause == facts.Where && v.OptionalIn != nil {
			q.whereTests[v] = test
		}
	}
}

func (q *query) Compared(t *rows.Trace, kind ast.SetKind) {
	demote(t, facts.Decides)
	change(t).absent = kind == ast.Except
}

func (q *query) Subquery(s *rows.Select, e *plan.Expr, t *rows.Trace, inFilter bool) bool {
	// A maximum of the whole table is a watermark, and says nothing of any one row.
	if q.joinToMaximum(t, s.Views) || useOf(t).maximum != nil && len(e.Sub.Outer) == 0 {
		return false
	}
	q.noteSubqueryLink(s, e, t)
	q.noteUnusedValue(e, t)
	if e.Op == plan.Scalar && len(t.Carriers) > 0 {
		q.excuse(t, verdict.TestedInValue, e.Span)
	}
	if e.Op == plan.Scalar && !useOf(t).counted && !inFilter {
		demote(t, facts.Lookup)
	}
	demote(t, facts.Decides)
	if isNegated(s.Select, e.Sub.Rel) {
		change(t).absent = true
	}
	q.excuseSameRowsIn(s, e, t)
	q.excuseKnownKeys(e, t)
	return true
}

func (q *query) Output(v *rows.View, out *rows.Trace, items []*plan.Column) bool {
	tests := len(q.Tests)
	q.checks.CheckItems(v, items, out.Carriers)
	if len(q.Tests) == tests && totalsEveryStatus(v) {
		items = nil // they are about other statuses, and show no thought of the deleted one
	}
	for i, item := range items {
		if testsMarker(v, item.Expr) && !onlyRestates(v, item.Expr, out.Carriers[i]) {
			q.excuse(out, verdict.TestedInValue, item.Expr.Span)
		}
		if appliesCondition(v, item.Expr) {
			q.excuse(out, verdict.ConditionInValue, item.Expr.Span)
		}
	}
	if packing := packsRow(v); packing != nil {
		q.excuse(out, verdict.TestedInValue, packing.Span)
	}
	// To name a key is not to think of the rows that a list of deletions has.
	if len(items) > 0 && !q.Statement.Unit.OffersColumns && v.Marker.Deletions == nil && !useOf(out).named {
		change(out).named = true
	}
	if v.HoldsGone() && v.Visible() && !out.Visible() {
		change(out).lostAt = q.placeOfList(v.Select.Select)
	}
	// A lookup in a table that was filtered upstream leaves nothing to say.
	return len(out.Carriers) > 0 || out.HoldsGone() || roleOf(out) != facts.Lookup || useOf(out).filtered
}

// placeOfList returns where a select's list was typed. In a macro, that is not where its arguments were.
func (q *query) placeOfList(sel *plan.Select) facts.Location {
	if macro := q.Statement.SQL.InMacro(sel.Ranges[0].Span); macro.IsValid() {
		for i := range sel.Shape.Fields {
			if span := sel.Shape.Field(i).Span; q.Statement.SQL.Written(span).File == macro.File {
				return q.Statement.Written(span)
			}
		}
	}
	return q.Statement.Written(sel.ListStart())
}

// packsRow returns the value that has a view's whole row, and so its marker, as JSON.
func packsRow(v *rows.View) *plan.Expr {
	if !v.HoldsGone() || !v.Visible() {
		return nil
	}
	isPacking := func(e *plan.Expr) bool {
		return len(e.Args) == 1 && v.IsWholeRow(e.Args[0]) && function.Is(e.Name, function.MakesJSON)
	}
	for _, item := range v.Select.Items {
		if item.Expr.Has(isPacking) {
			return item.Expr
		}
	}
	return nil
}

// testsMarker reports whether a value is chosen or summed up by the marker.
func testsMarker(v *rows.View, e *plan.Expr) bool {
	return e.Has(func(e *plan.Expr) bool {
		if e.Op != plan.Case {
			return (e.Op == plan.Aggregate || e.Sub != nil) && v.Touches(e)
		}
		for i := 0; i < len(e.Args)-1; i += 2 {
			if v.Touches(e.Args[i]) {
				return true
			}
		}
		return false
	})
}

// onlyRestates reports whether a value is just the marker in another form, or a row's place in
// the order of its versions. That decides nothing until something uses it.
func onlyRestates(v *rows.View, e *plan.Expr, as rows.Carrier) bool {
	if e.Window != nil && function.Is(e.Name, function.Rank) {
		return true
	}
	return v.Tells(as) && !e.Has(func(e *plan.Expr) bool {
		return e.Op == plan.Aggregate || e.Sub != nil || e.Op == plan.Ref && !v.Touches(e)
	})
}

// isNegated reports whether a subquery stands in NOT EXISTS or NOT IN.
func isNegated(in *plan.Select, sub plan.Rel) bool {
	return in.Where.Has(func(e *plan.Expr) bool { return e.Op == plan.Not && e.Args[0].Sub != nil && e.Args[0].Sub.Rel == sub })
}
