package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Peek is a statement that shows whole rows of a table, as people write to look at their data.
type Peek struct {
	script *unit.Unit
	at     facts.Location // the same in each variant
}

// isRunByHand reports whether the query could be picked from a script and run, to see its rows.
// One with a parameter belongs to a program or a report.
func (q *query) isRunByHand() bool {
	takesParameter := func(cond *plan.Expr) bool { return cond.Has(isParameter) }
	return q.Purpose == facts.AdHoc && !q.Statement.Alone && !q.Statement.InBlock &&
		!slices.ContainsFunc(q.Statement.Selects, func(sel *plan.Select) bool { return slices.ContainsFunc(sel.Conditions(), takesParameter) })
}

// peeks returns the query as a peek, if it is one.
func (q *query) peeks() []Peek {
	sel, ok := q.Statement.Rel.(*plan.Select)
	if !ok || !q.runByHand || len(sel.Stars) == 0 {
		return nil
	}
	if scan, isTable := sel.Stars[0].Range.Rel.(*plan.Scan); !isTable || scan.Table.Temporary {
		return nil
	}
	return []Peek{{q.Statement.Unit, q.Location}}
}

// worksheets returns the scripts that have several peeks. The other selects there are seldom reports.
func worksheets(peeks []Peek) map[*unit.Unit]bool {
	const several = 3
	seen, counts, found := map[Peek]bool{}, map[*unit.Unit]int{}, map[*unit.Unit]bool{}
	for _, p := range peeks {
		if !seen[p] {
			seen[p] = true
			counts[p.script]++
			found[p.script] = counts[p.script] >= several
		}
	}
	return found
}

func isParameter(e *plan.Expr) bool { return e.Op == plan.Parameter }
