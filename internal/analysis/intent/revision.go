package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A revision finds the flows and tests at each table reference.
type revision struct {
	// places lists where each file reads each table, in order.
	places map[tableInFile][]facts.Location
	reads  map[markerAt]*history
	// totals sums up all the reads of a marker by one model, or else by one file.
	totals map[markerAt]*history
	// proven holds the markers that are, with no place.
	proven map[markerAt]bool
	files  map[string]queryFile
	// former gives the names that the earlier revision has for this one's files and models.
	former renames
}

type tableInFile struct{ path, table string }

// A markerAt names a marker at one table reference, in words that hold in both revisions.
type markerAt struct {
	tableInFile
	// place counts the file's references to the table.
	place         int
	owner, column string
}

// A history counts what happens to a marker, over the variants of a query and the paths in it.
type history struct {
	// cases counts the tests that drop no rows, and open the paths that no filter closes.
	cases, filters, open int
	// tight counts the filters that let no unwanted row by.
	tight int
	// columns counts the outputs of the queries that count the rows.
	columns int
	// filter is where one of the filters was typed, which can be in a macro.
	filter facts.Location
	// level is the gravest verdict, and lost is set if the marker was proven and lost.
	level facts.Level
	lost  bool
	// holes counts the parts of its query that are only known when it runs.
	holes int
	// harmful is set if the filter was itself a fault, which to remove is a mend if the marker is passed on.
	harmful bool
}

// newRevision describes a project. earlier may be nil.
func newRevision(p *facts.Project, earlier *revision) *revision {
	rev := &revision{
		places: map[tableInFile][]facts.Location{}, reads: map[markerAt]*history{}, totals: map[markerAt]*history{},
		proven: map[markerAt]bool{}, files: queryFiles(p),
	}
	if earlier != nil {
		rev.former = findRenames(earlier.files, rev.files)
	}
	for _, r := range p.Relations {
		for _, m := range r.Markers {
			rev.proven[markerAt{owner: r.Name, column: m.Name()}] = m.Proof == facts.Proven
		}
	}
	harmful := map[*facts.Test]bool{}
	for _, q := range p.Queries {
		for _, read := range q.Reads {
			k := rev.tableOf(read)
			rev.places[k] = append(rev.places[k], read.Location)
		}
		for _, pick := range q.Picks {
			harmful[pick.Removal] = harmful[pick.Removal] || pick.Revives()
		}
		for _, flow := range q.Flows {
			harmful[flow.Removal] = harmful[flow.Removal] || flow.Stranded
		}
	}
	for k, places := range rev.places {
		slices.SortFunc(places, facts.Location.Compare)
		rev.places[k] = slices.Compact(places)
	}
	for _, q := range p.Queries {
		rev.add(q, harmful)
	}
	return rev
}

func (rev *revision) add(q *facts.Query, harmful map[*facts.Test]bool) {
	each := func(read *facts.Read, m *facts.Marker, count func(*history)) {
		count(entry(rev.reads, rev.key(read, m)))
		count(entry(rev.totals, rev.totalKey(read, m)))
	}
	holes := countHoles(q)
	filters := map[markerAt]*facts.Test{}
	for _, test := range q.Tests {
		if test.Clause == facts.Conditional {
			each(test.Read, test.Marker, func(h *history) { h.cases++ })
		} else if test.Arrives.Has(rows.Gone) {
			filters[rev.key(test.Read, test.Marker)] = test
		}
	}
	for _, flow := range q.Flows {
		test := filters[rev.key(flow.Read, flow.Marker)]
		filtered := flow.Fate == facts.Removed && flow.Removal != nil && flow.Removal.Query == q ||
			test != nil && flow.Fate == facts.Decided && flow.States.Has(facts.Live) && slices.ContainsFunc(flow.Excuses, isFilter)
		each(flow.Read, flow.Marker, func(h *history) {
			h.level, h.harmful = max(h.level, flow.Verdict.Level), h.harmful || flow.Removal != nil && harmful[flow.Removal]
			if h.holes = max(h.holes, holes); flow.Use == verdict.Counted.Verb() {
				h.columns += len(q.Columns)
			}
			h.lost = h.lost || flow.Fate == facts.Lost && flow.Marker.Proof == facts.Proven
			if filtered && !flow.States.Has(rows.Gone) {
				h.tight++
			}
			if filtered {
				h.filters, h.filter = h.filters+1, cmp.Or(flow.Removal, test).Location
			} else if flow.Fate != facts.Removed {
				h.open++
			}
		})
	}
}

// countHoles counts the parts of a query that are only known when it runs. The open end of a program's
// fragment is one, and so is syntax that cannot be read.
func countHoles(q *facts.Query) (holes int) {
	if q.Partial && len(q.Flows) > 0 {
		holes = max(strings.Count(q.SQL().Text, ast.HoleMark), 1)
	}
	if q.OpenEnded {
		holes++
	}
	return holes
}

func entry(histories map[markerAt]*history, k markerAt) *history {
	if histories[k] == nil {
		histories[k] = &history{}
	}
	return histories[k]
}

func (rev *revision) tableOf(read *facts.Read) tableInFile {
	return tableInFile{rev.former.path(read.Location), read.Relation.Name}
}

func (rev *revision) key(read *facts.Read, m *facts.Marker) markerAt {
	k := rev.tableOf(read)
	place, _ := slices.BinarySearchFunc(rev.places[k], read.Location, facts.Location.Compare)
	return markerAt{k, place, m.Table.Name, m.Name()}
}

// totalKey follows a view from one migration to the next.
func (rev *revision) totalKey(read *facts.Read, m *facts.Marker) markerAt {
	k := markerAt{owner: m.Table.Name, column: m.Column}
	if q := read.Query; q.Purpose == facts.Defines && !q.Target.Temporary {
		k.table = rev.former.name(q)
	} else {
		k.path = rev.former.path(read.Location)
	}
	return k
}

func isFilter(e facts.Excuse) bool { return e == verdict.FilteredOnMarker.At(e.Location) }
