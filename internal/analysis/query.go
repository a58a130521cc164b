package analysis

import (
	"github.com/tombcheck/tombcheck/internal/analysis/filters"
	"github.com/tombcheck/tombcheck/internal/analysis/intent"
	"github.com/tombcheck/tombcheck/internal/analysis/lineage"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/suppression"
	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A query is the analysis of one statement.
type query struct {
	*facts.Query
	intent.Outcome
	output []lineage.Column
	fault  error // why it could not be followed
	stmt   *plan.Statement
	// unjudge takes its readings' verdicts back, once it is kept.
	unjudge func()
}

func (a *Analysis) analyse(s *plan.Statement) *query {
	q := &query{Query: a.describe(s)}
	if err := fault.Catch(func() { a.follow(q, s) }); err != nil {
		q = &query{Query: a.describe(s), fault: err}
		q.Partial = true
		giveFilters(q.Query, s, nil)
	}
	q.stmt = s
	return q
}

// follow works out a query's columns, and what becomes of the rows that it reads.
func (a *Analysis) follow(q *query, s *plan.Statement) {
	reads := make(map[*plan.Scan]*facts.Read, len(s.Scans))
	var inherited []*facts.Marker
	for _, scan := range s.Scans {
		if t := a.tables[scan.Table]; !scan.Self {
			reads[scan] = &facts.Read{Query: q.Query, Relation: t.Relation, Location: s.SQL.Site(scan.Span), Span: s.Within(scan.Span)}
			q.Reads, inherited = append(q.Reads, reads[scan]), append(inherited, t.hidden...)
		}
	}
	giveFilters(q.Query, s, reads)
	values := a.lineage.Query(s)
	q.output = values.Output()
	q.Columns = make([]*facts.Column, len(q.output))
	for i, c := range q.output {
		q.Columns[i] = c.Column
	}
	for _, star := range s.Rel.Output().Stars {
		q.Stars = append(q.Stars, facts.Star{Relation: a.tables[star.Table].Relation, Location: s.SQL.Site(star.Span)})
	}
	q.Outcome = intent.Follow(intent.Query{
		Query: q.Query, Statement: s, Lineage: values, ReadOf: reads, SetAside: a.isSetAside(q.Query, s.Unit), OneOff: a.isOneOff(q.Query, s),
		Traces: func(t *plan.Table) []rows.Trace { return a.tables[t].traces },
	})
	q.Hidden = ordered.Distinct(append(q.Hidden, inherited...))
	screened := func(t *plan.Table) bool { return a.tables[t].screened }
	for _, scan := range suppression.Unscreened(s.Rel, values, a.config.Suppression, screened) {
		reads[scan].Unscreened = true
	}
}

// giveFilters lets rules ask for a query's filters. Few do, so they are found on demand.
func giveFilters(q *facts.Query, s *plan.Statement, reads map[*plan.Scan]*facts.Read) {
	q.Filters = func(read *facts.Read) []facts.Filter {
		found, _ := filters.Of(read, s, reads)
		return found
	}
	q.JoinKeys = func(read *facts.Read) []facts.JoinKey {
		_, keys := filters.Of(read, s, reads)
		return keys
	}
}
