// Package bind resolves the names in parsed SQL and lowers it to a plan.
//
// Statements are bound in parallel, each after those that fill the tables it reads.
// Names resolve by declarations alone, never by what other queries mention, so the
// result does not depend on which is bound first.
package bind

import (
	"context"
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Result is a plan, and how much of each unit it covers.
type Result struct {
	Project  *plan.Project
	Coverage map[*unit.Unit]*Coverage
	Changes  plan.Changes // since the result that it is an update of

	binder *binder
}

// Coverage says what was understood of one unit.
type Coverage struct {
	Understood bool // at least one statement was
	Gaps       []facts.Gap
}

// A job is the binding of one statement.
type job struct {
	stmt   ast.Stmt
	plan   *plan.Statement
	tables []ast.Name // those that it seems to read or write
	// needs takes the place of those names once it is scheduled.
	needs []*plan.Table
	// unread is the first text of its model that could hide a CTE.
	unread *ast.Unknown
	// preHooks and postHooks are for a model's query.
	preHooks, postHooks []parse.Script
	// undoes is set in a down migration. superseded is set there too, and in a
	// definition that a later one replaces.
	undoes, superseded bool

	// reparse is set for the only statement of a text, whose syntax tree need not be kept.
	reparse func() []ast.Stmt
	// unbound is its plan as it was before binding, once it has been bound.
	unbound    *plan.Statement
	understood bool
	evidence   evidence
	hooks      *boundHooks // nil until they are bound
}

type binder struct {
	catalog  *catalog
	schedule *schedule
	result   Result
	jobs     []*job
	scripts  []*scriptRun
	// migrations holds the scripts that a migration tool runs, by path.
	migrations map[string]step.Script
	// listed holds the tables that are in the project.
	listed map[*plan.Table]bool
	// literals stands for each column that an INSERT fills with nothing else. No query can refer to one.
	literals *plan.Column
	// picks are the ranks that statements were found to keep the first row of.
	picks []pick
	// updatable makes it keep its jobs and units, and count its tables, for [Result.Update].
	updatable bool
	units     []queuedUnit
	declared  int
	// relisted holds the tables whose declarations list other columns since the last update.
	relisted map[*plan.Table]bool
}

// Bind binds the units against the tables and exposures of set.
func Bind(ctx context.Context, set unit.Set, units []parse.Unit) (Result, error) {
	b := &binder{
		catalog: newCatalog(set.Tables), result: newResult(), literals: &plan.Column{Name: plan.UnnamedPrefix}, updatable: set.Revise != nil,
	}
	for _, u := range units {
		if queued := b.queue(u); b.updatable {
			b.units = append(b.units, queued)
		}
	}
	if err := parallel.Each(ctx, len(b.jobs), func(i int) { b.jobs[i].findTables() }); err != nil {
		return Result{}, err
	}
	for i := range b.units {
		b.units[i].describe()
	}
	b.migrations = markSpent(b.scripts)
	b.declare()
	for _, e := range set.Exposures {
		exposure := plan.Exposure{Exposure: e.Exposure}
		for _, t := range e.Reads {
			exposure.Reads = append(exposure.Reads, b.catalog.declared(t))
		}
		b.result.Project.Exposures = append(b.result.Project.Exposures, exposure)
	}
	b.scripts = nil
	if err := b.bindAll(ctx); err != nil {
		return Result{}, err
	}
	b.assemble()
	b.gatherMentions()
	if !b.updatable {
		b.jobs = nil
		b.schedule.forgetJobs()
	}
	return b.result, nil
}

// bindAll binds the jobs that need it, by a new schedule.
func (b *binder) bindAll(ctx context.Context) error {
	b.schedule = newSchedule(b.catalog, b.jobs, b.bindTask, b.schedule)
	return b.schedule.Run(ctx)
}

// assemble puts the plan together from all the jobs, and leaves them in its order.
func (b *binder) assemble() {
	b.listed, b.picks, b.jobs = make(map[*plan.Table]bool, len(b.schedule.tasks)), nil, make([]*job, 0, len(b.jobs))
	for _, t := range b.schedule.tasks {
		for _, j := range t.jobs {
			b.collect(j)
			b.picks, b.jobs = j.markPicks(b.picks), append(b.jobs, j)
		}
		b.list(t.table)
	}
	attachPurges(b.result.Project.Statements)
	b.declared, b.result.binder = len(b.catalog.all), b
}

func newResult() Result {
	return Result{Project: &plan.Project{}, Coverage: map[*unit.Unit]*Coverage{}}
}

// Rebind binds a new version of a model against the project as it was. The result
// lists the model's statements, and the tables that it is the first to name. It
// adds no evidence. Calls must not overlap.
func (r Result) Rebind(u parse.Unit) Result {
	b := *r.binder
	b.result, b.jobs = newResult(), nil
	b.enqueue(u)
	for _, j := range b.jobs {
		b.bind(j, nil)
		b.collect(j)
		for _, p := range j.markPicks(nil) {
			if p.in != nil {
				p.undo()
			}
		}
	}
	return b.result
}

// maxStatements bounds the memory that a data dump can take.
const maxStatements = 100_000

// enqueue makes a job of each statement of a unit.
func (b *binder) enqueue(u parse.Unit) {
	coverage := &Coverage{Gaps: slices.Clone(u.Gaps)}
	b.result.Coverage[u.Unit] = coverage
	for i := range u.Parsed {
		parsed, variant := &u.Parsed[i], &u.Variants[i]
		stmts := flatten(parsed.Main.Stmts)
		coverage.Understood = coverage.Understood || len(stmts) == 0
		if len(stmts) > maxStatements {
			reason := fmt.Sprintf("the file has more than the limit of %d statements", maxStatements)
			coverage.Gaps = append(coverage.Gaps, facts.Gap{Location: parsed.Main.SQL.Site(stmts[maxStatements].Pos()), Reason: reason})
			continue
		}
		var output *job
		var place plan.Place
		var unread *ast.Unknown
		if u.Kind == unit.Model {
			unread = firstUnread(stmts)
		}
		for _, stmt := range stmts {
			j := &job{stmt: stmt, unread: unread, plan: &plan.Statement{
				Unit: u.Unit, Variant: variant, SQL: parsed.Main.SQL, Span: stmt.Pos(), Place: place, Alone: len(stmts) == 1,
				InBlock: !isAmong(stmt, parsed.Main.Stmts),
			}}
			if len(stmts) == 1 {
				j.reparse = parsed.Main.Again
			}
			b.jobs, place = append(b.jobs, j), j.use(place)
			if _, ok := stmt.(*ast.Query); ok {
				output = j
			}
		}
		if u.Kind == unit.Script && u.Output == nil {
			jobs := slices.Clone(b.jobs[len(b.jobs)-len(stmts):])
			b.scripts = append(b.scripts, &scriptRun{Script: parsed.Main, unit: u.Unit, jobs: jobs})
		}
		if u.Output != nil && output != nil {
			output.preHooks, output.postHooks = parsed.PreHooks, parsed.PostHooks
			output.plan.Verb, output.plan.Target = plan.Define, b.catalog.declared(u.Output)
			b.enqueueCopies(output.plan, slices.Concat(parsed.PreHooks, parsed.PostHooks))
		}
	}
}

// flatten lists the statements inside blocks. A block stays in the list only for
// the sake of its own expressions.
func flatten(stmts []ast.Stmt) []ast.Stmt {
	var flat []ast.Stmt
	for _, stmt := range stmts {
		block, ok := stmt.(*ast.Block)
		if !ok || len(block.Exprs) > 0 {
			flat = append(flat, stmt)
		}
		if ok {
			flat = append(flat, flatten(block.Stmts)...)
		}
	}
	return flat
}

// isAmong reports whether a statement is one of some that are in the order of their text.
func isAmong(stmt ast.Stmt, stmts []ast.Stmt) bool {
	_, found := slices.BinarySearchFunc(stmts, stmt.Pos().Start, func(s ast.Stmt, start int) int { return s.Pos().Start - start })
	return found
}

// bindTask binds the statements of a task, and gives its table their shape.
func (b *binder) bindTask(t *task) {
	if b.stillHolds(t) {
		if b.relisted[t.table] {
			t.renewShape()
		}
		return
	}
	if t.table != nil {
		t.table.Writers, t.table.Shape = nil, nil
		defer t.renewShape()
	}
	var shapes []*plan.Shape
	for _, j := range t.jobs {
		b.bind(j, t)
		if t.table == nil {
			continue
		}
		t.table.Writers, j.plan.Fills = append(t.table.Writers, j.plan), true
		if j.plan.Verb == plan.Define && j.plan.Rel != nil {
			shapes = append(shapes, j.plan.Rel.Output())
		}
	}
	if len(shapes) > 0 {
		t.table.Shape = mergeByName(shapes)
	}
}

// collect adds a bound statement to the result. It binds its hooks, which can read any table.
func (b *binder) collect(j *job) {
	s := j.plan
	coverage := b.result.Coverage[s.Unit]
	coverage.Understood = coverage.Understood || j.understood
	for _, gap := range s.Gaps {
		if s.InHook {
			gap = hookGap(s.Unit, gap)
		}
		coverage.Gaps = append(coverage.Gaps, gap)
	}
	if j.hooks == nil || !b.schedule.seesAsBefore(nil, j.hooks.scans) {
		j.hooks = &boundHooks{}
		j.hooks.pre, j.hooks.post = b.bindHooks(j, j.preHooks), b.bindHooks(j, j.postHooks)
	}
	s.PreHooks, s.PostHooks, s.UnreadHook = j.hooks.pre, j.hooks.post, len(j.hooks.gaps) > 0
	coverage.Gaps = append(coverage.Gaps, j.hooks.gaps...)
	if s.Rel != nil && s.Unit.Kind != unit.Hint {
		b.result.Project.Statements = append(b.result.Project.Statements, s)
	}
	// A table that has no task was first named while binding.
	for _, s := range slices.Concat(s.PreHooks, s.PostHooks, []*plan.Statement{s}) {
		for _, scan := range s.Scans {
			if b.schedule.byTable[scan.Table] == nil {
				b.list(scan.Table)
			}
		}
		if b.schedule.byTable[s.Target] == nil {
			b.list(s.Target)
		}
	}
}

func (b *binder) list(t *plan.Table) {
	if t != nil && !b.listed[t] {
		b.listed[t], b.result.Project.Tables = true, append(b.result.Project.Tables, t)
	}
}
