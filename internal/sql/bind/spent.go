package bind

import (
	"cmp"
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A scriptRun is one variant of a script, with the jobs of its statements.
type scriptRun struct {
	parse.Script
	unit      *unit.Unit
	jobs      []*job
	migration step.Script
}

// markSpent finds the statements that will not run again, and returns the migrations by path.
func markSpent(runs []*scriptRun) map[string]step.Script {
	reader, texts := step.NewReader(), map[string]string{}
	for _, r := range runs {
		if file := r.unit.Location.File; file != nil {
			texts[r.unit.Location.Path()] = file.Text
		}
	}
	migrations := reader.Scripts(texts)
	chains := map[string][]*scriptRun{}
	var plain []*scriptRun
	for _, r := range runs {
		name := r.unit.Location.Path()
		if reader.IsDown(name, func(other string) bool { _, found := texts[other]; return found }) {
			supersede(r.jobs, &plan.Spent{Reason: "this script only undoes a migration", At: r.unit.Location})
			for _, j := range r.jobs {
				j.undoes = true
			}
			continue
		}
		r.markDownSections(reader.DownSections(texts[name]))
		if r.migration = migrations[name]; r.migration.Role != step.Plain {
			chains[r.migration.Chain] = append(chains[r.migration.Chain], r)
		} else {
			plain = append(plain, r)
		}
	}
	markRedefined(plain, reader)
	for _, chain := range chains {
		slices.SortStableFunc(chain, func(a, b *scriptRun) int { return a.migration.Compare(b.migration) })
		h := newHistory()
		for _, r := range chain {
			h.replay(r)
		}
	}
	return migrations
}

func (r *scriptRun) markDownSections(sections []step.Section) {
	if len(sections) == 0 {
		return
	}
	for _, j := range r.jobs {
		at := r.SQL.Site(j.plan.Span)
		i, _ := slices.BinarySearchFunc(sections, at.Start, func(s step.Section, offset int) int { return cmp.Compare(s.End-1, offset) })
		if at.File == r.unit.Location.File && i < len(sections) && sections[i].Start <= at.Start {
			heading := facts.Location{File: at.File, Start: sections[i].Start, End: sections[i].Body}
			j.plan.Spent = &plan.Spent{Reason: "this section only undoes the migration", At: heading}
			j.undoes, j.superseded = true, true
		}
	}
}

func supersede(jobs []*job, why *plan.Spent) {
	for _, j := range jobs {
		j.plan.Spent, j.superseded = why, true
	}
}

// fills returns the table that a job is declared to fill, or nil. A superseded statement is
// bound alone, and gives its table no columns, rows or dependencies.
func (j *job) fills() *plan.Table {
	t := cmp.Or(j.unbound, j.plan).Target
	// A temporary table is as old as the statements that fill it.
	if t != nil && j.superseded && !t.Temporary {
		return nil
	}
	return t
}

// text returns the SQL of a statement.
func (r *scriptRun) text(stmt ast.Stmt) string {
	if span := stmt.Pos(); 0 <= span.Start && span.Start <= span.End && span.End <= len(r.SQL.String) {
		return r.SQL.String[span.Start:span.End]
	}
	return "" // the tree can come from anyone's parser
}
