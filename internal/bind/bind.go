// Package bind resolves the names in parsed SQL and lowers it to a plan.
//
// A statement is bound when it is first needed, so the columns of a model are
// known before its readers are bound. Names resolve by declarations alone, never
// by what other queries mention, so the result does not depend on that order.
package bind

import (
	"context"
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/internal/parse"
	"github.com/tombcheck/tombcheck/internal/plan"
	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Result is a plan, and how much of each unit it covers.
type Result struct {
	Project  *plan.Project
	Coverage map[*unit.Unit]*Coverage

	binder *binder
}

// Coverage says what was understood of one unit.
type Coverage struct {
	Understood bool // at least one statement was
	Gaps       []facts.Gap
}

// A job is a statement that waits to be bound.
type job struct {
	stmt    ast.Stmt
	plan    *plan.Statement
	hooks   *parse.Variant // for a model's query
	started bool
}

type binder struct {
	catalog *catalog
	result  Result
	jobs    []*job
	// fillers are the jobs that put rows in each table that is not yet complete.
	fillers map[*plan.Table][]*job
	shapes  map[*plan.Table]*plan.Shape // as a scan sees them
	listed  map[*plan.Table]bool
	// frozen is set once the evidence has been used, and must not change.
	frozen bool
}

// Bind binds the units against the tables and exposures of set.
func Bind(ctx context.Context, set unit.Set, units []parse.Unit) (Result, error) {
	b := &binder{
		catalog: newCatalog(set.Tables),
		result:  Result{Project: &plan.Project{}, Coverage: map[*unit.Unit]*Coverage{}},
		fillers: map[*plan.Table][]*job{},
		shapes:  map[*plan.Table]*plan.Shape{},
		listed:  map[*plan.Table]bool{},
	}
	for _, u := range units {
		b.enqueue(u)
	}
	b.declare()
	for _, j := range b.jobs {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if j.plan.Target != nil {
			b.complete(j.plan.Target)
		}
		b.run(j)
	}
	for _, e := range set.Exposures {
		exposure := plan.Exposure{Exposure: e.Exposure}
		for _, t := range e.Reads {
			exposure.Reads = append(exposure.Reads, b.catalog.declared(t))
		}
		b.result.Project.Exposures = append(b.result.Project.Exposures, exposure)
	}
	for _, t := range b.catalog.all {
		b.complete(t)
	}
	attachPurges(b.result.Project.Statements)
	traceMentions(b.result.Project.Tables)
	b.jobs, b.fillers = nil, map[*plan.Table][]*job{} // the syntax trees are no longer needed
	b.result.binder = b
	return b.result, nil
}

// Rebind binds a new version of a model against the project as it was. The result
// lists the model's statements, and the tables that it is the first to name. It
// adds no evidence. Calls must not overlap.
func (r Result) Rebind(u parse.Unit) Result {
	b := *r.binder
	b.result = Result{Project: &plan.Project{}, Coverage: map[*unit.Unit]*Coverage{}}
	b.fillers, b.frozen = map[*plan.Table][]*job{}, true
	b.enqueue(u)
	for _, j := range b.jobs {
		b.run(j)
		b.bindHooksOf(j)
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
		for _, stmt := range stmts {
			j := &job{stmt: stmt, plan: &plan.Statement{
				Unit: u.Unit, Variant: variant, SQL: parsed.Main.SQL, Span: stmt.Pos(), Alone: len(stmts) == 1,
			}}
			b.jobs = append(b.jobs, j)
			if _, ok := stmt.(*ast.Query); ok {
				output = j
			}
		}
		if u.Output != nil && output != nil {
			output.hooks = parsed
			b.fill(output, plan.Define, b.catalog.declared(u.Output))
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

func (b *binder) fill(j *job, verb plan.Verb, target *plan.Table) {
	j.plan.Verb, j.plan.Target = verb, target
	b.fillers[target] = append(b.fillers[target], j)
}

// complete binds the statements that fill a table, and then its hooks, which can
// read it. Within a cycle it returns at once, and the table's shape is still open.
func (b *binder) complete(t *plan.Table) {
	if b.listed[t] {
		return
	}
	b.listed[t] = true
	var shapes []*plan.Shape
	for _, j := range b.fillers[t] {
		b.run(j)
		t.Writers = append(t.Writers, j.plan)
		// A writer that is itself waiting for this table has no shape yet.
		if j.plan.Verb == plan.Define && j.plan.Rel != nil {
			shapes = append(shapes, j.plan.Rel.Output())
		}
	}
	if len(shapes) > 0 {
		t.Shape = mergeByName(shapes)
		delete(b.shapes, t)
	}
	b.result.Project.Tables = append(b.result.Project.Tables, t)
	for _, j := range b.fillers[t] {
		b.bindHooksOf(j)
	}
}

func (b *binder) run(j *job) {
	if j.started {
		return
	}
	j.started = true
	understood := b.bindStatement(j.plan, j.stmt)
	j.stmt = nil
	coverage := b.result.Coverage[j.plan.Unit]
	coverage.Understood = coverage.Understood || understood
	for _, gap := range j.plan.Gaps {
		if j.plan.InHook {
			gap = hookGap(j.plan.Unit, gap)
		}
		coverage.Gaps = append(coverage.Gaps, gap)
	}
	if j.plan.Rel != nil {
		b.result.Project.Statements = append(b.result.Project.Statements, j.plan)
	}
}

// scanShape returns the columns of a table as its readers see them.
func (b *binder) scanShape(t *plan.Table) *plan.Shape {
	if shape, ok := b.shapes[t]; ok {
		return shape
	}
	var names []string
	open := !t.Complete || t.Kind == unit.Built || t.Kind == unit.Snapshot
	if t.Shape != nil {
		// A snapshot adds columns of its own to those of its query.
		open = len(t.Shape.Opens) > 0 || t.Kind == unit.Snapshot
		for _, f := range t.Shape.Fields {
			names = append(names, f.Name)
		}
	} else {
		for _, c := range t.Columns {
			names = append(names, fold(c.Name))
		}
	}
	fields, columns := make([]plan.Field, len(names)), make([]plan.Column, len(names))
	for i, name := range names {
		columns[i] = plan.Column{Name: name, Table: t}
		fields[i] = plan.Field{Name: name, Column: &columns[i]}
	}
	var opens []plan.Open
	if open {
		opens = []plan.Open{{Tables: []*plan.Table{t}}}
	}
	b.shapes[t] = plan.NewShape(fields, opens, nil)
	return b.shapes[t]
}
