package bind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A queuedUnit is a unit with its jobs, and its coverage before they are bound.
type queuedUnit struct {
	*unit.Unit
	jobs     []*job
	coverage Coverage
	// names are its plain names, and declares is set if it has more than queries.
	names    []plainName
	declares bool
}

// describe notes what the unit adds to the catalog, once its jobs have found their tables.
func (u *queuedUnit) describe() {
	u.names, u.declares = plainNames(u.jobs), slices.ContainsFunc(u.jobs, (*job).mayDeclare)
}

func (b *binder) queue(u parse.Unit) queuedUnit {
	first := len(b.jobs)
	b.enqueue(u)
	return queuedUnit{Unit: u.Unit, jobs: slices.Clone(b.jobs[first:]), coverage: *b.result.Coverage[u.Unit]}
}

// Update returns the plan as it is after a revision, whose units come parsed, and uses up r.
// The tables stay the same values. So does each statement whose unit stays, and whose tables
// still have the columns that it saw: binding depends on nothing else.
//
// If a unit now names other tables than by ref and source, that could change what names
// mean everywhere. Update then returns [errors.ErrUnsupported], and leaves r as it was.
func (r Result) Update(ctx context.Context, revision unit.Revision, replaced map[*unit.Unit]parse.Unit) (Result, error) {
	b := r.binder
	units, ok := b.replace(replaced)
	if !ok || !b.catalog.canRedeclare(revision.Tables) {
		return Result{}, errors.ErrUnsupported
	}
	changes := b.redeclare(revision.Tables)
	exposures := slices.Clone(r.Project.Exposures)
	for i, e := range exposures {
		exposures[i].Location = cmp.Or(revision.Exposures[e.Location], e.Location)
	}
	if len(replaced) == 0 && len(b.relisted) == 0 { // as after most edits of YAML
		changes.SameGraph = true
		return Result{&plan.Project{Tables: r.Project.Tables, Statements: r.Project.Statements, Exposures: exposures}, r.Coverage, changes, b}, nil
	}
	jobs, picks := b.jobs, b.picks
	before := make([]job, len(jobs))
	for i, j := range jobs {
		before[i] = *j
	}
	for _, p := range picks {
		p.undo()
	}
	for _, u := range replaced {
		if u.Output != nil {
			t := b.catalog.declared(u.Output)
			t.Location, t.Writers, t.Shape = u.Location, nil, nil
		}
	}
	rebind := b.bindAll
	if b.schedule.substitute(replacedJobs(b.units, units)) {
		rebind = b.schedule.runAgain
	}
	b.units, b.jobs, b.result = units, make([]*job, 0, len(jobs)), newResult()
	b.result.Project.Exposures = exposures
	for _, u := range units {
		b.jobs = append(b.jobs, u.jobs...)
		b.result.Coverage[u.Unit] = &Coverage{u.coverage.Understood, slices.Clip(u.coverage.Gaps)}
	}
	if err := rebind(ctx); err != nil {
		return Result{}, err
	}
	b.assemble()
	touched, inOrder := compareJobs(before, b.jobs)
	changes.Reordered, changes.Repicked = !inOrder || !slices.Equal(r.Project.Tables, b.result.Project.Tables), repicked(picks, b.picks)
	changes.SameGraph = !changes.Reordered && sameGraph(before, b.jobs)
	if changes.Mentioned, ok = b.updateMentions(touched, changes.Reordered); !ok {
		changes.Mentioned = b.result.Project.Tables
		for _, t := range slices.Concat(r.Project.Tables, changes.Mentioned, slices.Collect(maps.Values(b.catalog.late))) {
			t.Mentions = nil
		}
		b.gatherMentions()
	}
	b.result.Changes = changes
	return b.result, nil
}

// replacedJobs returns the jobs of the units that differ in two lists.
func replacedJobs(before, after []queuedUnit) (old, next []*job) {
	for i, u := range after {
		if before[i].Unit != u.Unit {
			old, next = append(old, before[i].jobs...), append(next, u.jobs...)
		}
	}
	return old, next
}

// compareJobs returns the tables that the jobs use which were bound anew or are gone, and
// reports whether the other jobs are in the same order.
func compareJobs(before []job, after []*job) (touched map[*plan.Table]bool, inOrder bool) {
	// A job's hooks are bound again whenever it is, so they identify one binding of it.
	gone := make(map[*boundHooks]int, len(before))
	for i := range before {
		gone[before[i].hooks] = i
	}
	touched, inOrder = map[*plan.Table]bool{}, true
	touch := func(j *job) {
		for t := range j.used {
			touched[t] = true
		}
	}
	last := 0
	for _, j := range after {
		if i, stays := gone[j.hooks]; stays {
			inOrder, last = inOrder && i >= last, i
			delete(gone, j.hooks)
		} else {
			touch(j)
		}
	}
	for _, i := range gone {
		touch(&before[i])
	}
	return touched, inOrder
}

// sameGraph reports whether each job that was bound anew has the place and the tables of an earlier one.
func sameGraph(before []job, after []*job) bool {
	if len(before) != len(after) {
		return false
	}
	// A model's one query, with no hook that reads a table, has no other ties.
	isPlain := func(j *job) bool {
		return j.plan.Verb == plan.Define && j.plan.Unit.Kind == unit.Model && j.plan.Alone && j.plan.Rel != nil && len(j.hooks.scans) == 0
	}
	for i, now := range after {
		if was := &before[i]; was.hooks != now.hooks && !(isPlain(was) && isPlain(now) && was.plan.Target == now.plan.Target &&
			slices.EqualFunc(was.plan.Scans, now.plan.Scans, func(a, b *plan.Scan) bool { return a.Table == b.Table })) {
			return false
		}
	}
	return true
}

// replace returns the units with some replaced, if they declare what the old ones did.
func (b *binder) replace(replaced map[*unit.Unit]parse.Unit) (units []queuedUnit, ok bool) {
	if !b.updatable || len(b.catalog.all) != b.declared { // Rebind can have added a table
		return nil, false
	}
	units = slices.Clone(b.units)
	for i, old := range units {
		u, found := replaced[old.Unit]
		if !found {
			continue
		}
		if u.Kind == unit.Script && (b.mayBeMigration(old.Unit) || b.mayBeMigration(u.Unit)) {
			return nil, false
		}
		aside := &binder{catalog: b.catalog, result: newResult()}
		units[i] = aside.queue(u)
		for _, j := range units[i].jobs {
			j.findTables()
		}
		if units[i].describe(); old.declares || units[i].declares || !slices.Equal(old.names, units[i].names) {
			return nil, false
		}
	}
	return units, true
}

// mayBeMigration reports whether [markSpent] could have anything to say of a script.
func (b *binder) mayBeMigration(u *unit.Unit) bool {
	reader, name, text := step.NewReader(), u.Location.Path(), u.Location.File.Text
	return b.migrations[name].Role != step.Plain || len(reader.Scripts(map[string]string{name: text})) > 0 ||
		reader.IsDown(name, func(string) bool { return true }) || len(reader.DownSections(text)) > 0
}

// mayDeclare reports whether a statement is more than a query.
func (j *job) mayDeclare() bool {
	switch j.stmt.(type) {
	case *ast.Query, *ast.Unknown:
		name, _ := created(j.stmt)
		return len(name.Parts) > 0
	}
	return true
}

// A plainName is all that [binder.declare] learns from a query's name for a table.
type plainName struct {
	tableName
	spelling string
	apart    bool
}

// plainNames returns the names in some jobs that no ref or source stands behind.
func plainNames(jobs []*job) (names []plainName) {
	for _, j := range jobs {
		for _, name := range j.tables {
			if referent(j.plan, name) != nil {
				continue
			}
			n := plainName{tableName: nameIn(j.plan, name)}
			for _, part := range name.Parts {
				n.spelling += fmt.Sprintf("%q %t ", part.Name, part.Quoted)
			}
			n.apart = j.readsNamesake(tableName{schema: "any", table: n.table})
			names = append(names, n)
		}
	}
	return ordered.Distinct(names)
}

// stillHolds reports whether a task's statements are bound, and would be bound alike again.
func (b *binder) stillHolds(t *task) bool {
	return (t.table == nil || len(t.table.Writers) == len(t.jobs)) && !slices.ContainsFunc(t.jobs, func(j *job) bool {
		return j.unbound == nil || b.relisted[j.plan.Target] || !b.schedule.seesAsBefore(t, j.plan.Scans)
	})
}

// seesAsBefore reports whether some scans would get the columns that they have.
func (s *schedule) seesAsBefore(reader *task, scans []*plan.Scan) bool {
	return !slices.ContainsFunc(scans, func(scan *plan.Scan) bool {
		shape, defined := s.shapeFor(reader, scan.Table)
		return defined != scan.Defined || !sameColumns(shape, scan.Shape)
	})
}

// sameColumns compares two results of [scanShape] for one table.
func sameColumns(a, b *plan.Shape) bool {
	return a == b || len(a.Opens) == len(b.Opens) && slices.EqualFunc(a.Fields, b.Fields, func(f, g plan.Field) bool { return f.Name == g.Name })
}

// startOver prepares a job for binding. One that was bound before gets a new statement,
// which is how later stages know that it has changed.
func (j *job) startOver() {
	if j.unbound == nil {
		j.unbound = new(*j.plan)
	} else {
		j.plan, j.evidence, j.hooks = new(*j.unbound), evidence{}, nil
	}
	if j.stmt == nil {
		j.stmt = flatten(j.reparse())[0]
	}
}

// renewShape replaces an inherited shape, if the table now has other columns.
func (t *task) renewShape() {
	if !t.inherited {
		return
	}
	if shape := scanShape(t.table, t.table.Shape); !sameColumns(shape, t.shape()) {
		t.shape = func() *plan.Shape { return shape }
	}
}

// repicked returns the tables with a window that other statements pick by in only one of two lists.
func repicked(before, after []pick) (tables []*plan.Table) {
	lists := map[pick]int{}
	for _, p := range slices.Concat(before, after) {
		lists[p]++
	}
	for p, n := range lists {
		if n == 1 && p.in != nil {
			tables = append(tables, p.in)
		}
	}
	return tables
}
