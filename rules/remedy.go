package rules

import (
	"slices"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// canFilter reports whether a filter at the table reference would do no harm.
func canFilter(q *facts.Query, flow *facts.Flow) bool {
	return flow.Marker.Versions || !q.Merges && !needsPick(flow) && !picksVersions(q, flow.Marker) && !feedsConsumerOfDeletes(q, flow)
}

// remedy says how to handle a lost marker without creating another fault.
func remedy(q *facts.Query, flow *facts.Flow) string {
	test := "a test of " + list(flow.Entered)
	if flow.Filter != "" {
		test = oneLine(flow.Filter)
	}
	pickedHere := flow.Picked && slices.ContainsFunc(q.Picks, func(p *facts.Pick) bool { return p.Marker == flow.Marker })
	switch {
	case flow.Verdict.Kind == facts.WrongAlias:
		return "write " + test + " in place of the repeated test"
	case flow.Verdict.Kind == facts.LetIn && flow.Verdict.Location.IsValid():
		return "put the filter back as it was"
	case flow.Marker.Versions && !flow.States.Has(facts.Superseded):
		return "also filter on " + oneLine(flow.Marker.Live)
	case flow.Marker.Versions && flow.Live == "":
		return "keep the current rows, or those valid at some time, or output the validity columns"
	case flow.FilterIn == facts.BeforeJoin && flow.Live != "" && !needsPick(flow) && !pickedHere:
		return filterBeforeJoin(flow.Live)
	case flow.Marker.Versions && flow.FilterIn == facts.On:
		return "add " + test + " or a point in time to the join, or output the validity columns"
	case flow.Marker.Versions:
		return "filter on " + test + " or on a point in time, or output the validity columns"
	case flow.FilterIn == facts.On && !needsPick(flow) && !pickedHere:
		return "add " + test + " to the join"
	case q.Merges && flow.Role == facts.Drives && flow.Use == "count" && !flow.Picked:
		return "count only the rows with " + test + " inside each aggregate, as in sum(case when ... end): a filter would leave a stale total where a group has no live row left"
	case q.Merges && flow.Role == facts.Drives:
		return "keep the marker in the output and delete the marked rows in a post-hook: a filter would leave earlier copies in this incremental model"
	case picksVersions(q, flow.Marker):
		return "filter on " + test + " after the latest row is picked, not before"
	case pickedHere && flow.Role != facts.Drives && flow.Marker.Deletes != facts.LogDeletes:
		return "filter on " + test + " where the table is read, so that a deleted row cannot be picked over a live one"
	case feedsConsumerOfDeletes(q, flow):
		return "keep " + list(flow.Entered) + " in the output: a model downstream needs to see the deletes, so filter only after it"
	case needsPick(flow):
		return "filter on " + test + "; if the table is a change log with several rows for each key, pick the latest row first"
	case q.OffersColumns:
		return "add " + test + " where it always applies: in an explore's sql_always_where, or in a dataset's SQL"
	case flow.Role != facts.Drives || flow.Use != "list" || flow.Verdict.Kind == facts.LetIn || flow.Marker.DeletedIn != "":
		return "filter on " + test
	}
	return "filter on " + test + ", or name " + list(flow.Entered) + " in the select list"
}

func filterBeforeJoin(live string) string {
	return "filter on " + oneLine(live) + " in a subquery or CTE, before the full join"
}

// needsPick reports whether a flow may still hold several events for one row.
func needsPick(flow *facts.Flow) bool {
	return flow.Marker.Deletes == facts.LogDeletes && !flow.Picked
}

// picksVersions reports whether a query picks the latest version of a marker's rows.
func picksVersions(q *facts.Query, m *facts.Marker) bool {
	return slices.ContainsFunc(q.Picks, func(p *facts.Pick) bool { return p.Marker == m && p.NeedsDeletes() })
}

// feedsConsumerOfDeletes reports whether a flow's rows go on to drive a
// de-duplication or an incremental model, which needs the deletes that a filter here would remove.
func feedsConsumerOfDeletes(q *facts.Query, flow *facts.Flow) bool {
	if q.Target == nil || flow.Role != facts.Drives {
		return false
	}
	seen := map[*facts.Relation]bool{}
	var feeds func(*facts.Relation) bool
	feeds = func(r *facts.Relation) bool {
		seen[r] = true
		return slices.ContainsFunc(r.Readers, func(reader *facts.Query) bool {
			// Once the marker is lost, no pick downstream is recorded for it.
			consumes := reader.Merges || picksVersions(reader, flow.Marker) || needsPick(flow) && reader.PicksLatest
			leadsOn := reader.Target != nil && !seen[reader.Target]
			isDriver := func(read *facts.Read) bool { return read.Relation == r && !read.Joined }
			return (consumes || leadsOn) && slices.ContainsFunc(reader.Reads, isDriver) && (consumes || feeds(reader.Target))
		})
	}
	return feeds(q.Target)
}

// fix returns a fix, or nil if there are no edits.
func fix(title string, safe bool, edits []facts.Edit) *lint.Fix {
	if len(edits) == 0 {
		return nil
	}
	return &lint.Fix{Title: title, Safe: safe, Edits: edits}
}

// writeInstead advises a test's rewrite, or else the marker's own live test.
func writeInstead(test *facts.Test) string {
	if test.Rewrite != "" {
		return "write " + oneLine(test.Rewrite)
	}
	table, live := test.Marker.Table, test.Marker.Live
	for _, flow := range test.Query.Flows {
		if flow.Read == test.Read && flow.Marker == test.Marker && flow.Live != "" {
			table, live = flow.Read.Relation, flow.Live // a model on the way can have renamed the column
		}
	}
	return "live rows of " + table.Name + " are those where " + oneLine(live)
}
