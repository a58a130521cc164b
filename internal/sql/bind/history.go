package bind

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A history plays one chain of migrations, to see which definitions stand at its end.
type history struct {
	// latest holds the definitions of each name that nothing has replaced. They may be dropped.
	latest map[objectKey][]*definition
	// readers holds the views that go with a table or view when it is dropped with CASCADE.
	readers map[objectKey][]*definition
}

// An objectKey is a name in one namespace. Tables and views share theirs.
type objectKey struct {
	kind string
	name tableName
}

// A definition is the statement that creates a view or a routine.
type definition struct {
	key             objectKey
	kind, signature string
	in              *scriptRun
	jobs            []*job
	ended           bool
}

// A change is a statement of a script, which may create, alter or drop something.
type change struct {
	header
	stmt ast.Stmt
	in   *scriptRun
	jobs []*job // its own, or those of its body
	at   facts.Location
}

func newHistory() history {
	return history{map[objectKey][]*definition{}, map[objectKey][]*definition{}}
}

func (h history) replay(r *scriptRun) {
	once := &plan.Spent{Reason: "this migration runs only once", At: r.unit.Location}
	r.eachChange(func(c change) {
		if c.runsNow() && r.migration.Role == step.Versioned {
			c.jobs[0].plan.Spent = once
		}
		if c.verb != "" && !c.temporary {
			c.at = r.SQL.Site(c.stmt.Pos())
			h.apply(c)
		}
	})
}

// runsNow reports whether a statement's queries run with its script. Those of a branch or a
// loop do, unlike those of a view or a routine.
func (c change) runsNow() bool { return c.verb == "" || c.kind == "table" || c.temporary }

// eachChange visits the statements that a script runs, in order.
func (r *scriptRun) eachChange(visit func(change)) {
	rest := r.jobs // in the order of flatten
	var play func([]ast.Stmt)
	play = func(stmts []ast.Stmt) {
		for _, stmt := range stmts {
			c, n := change{header: readHeader(r.text(stmt)), in: r, stmt: stmt}, 1
			block, isBlock := stmt.(*ast.Block)
			if isBlock && c.runsNow() {
				n = min(len(block.Exprs), 1)
			} else if isBlock {
				n = len(flatten([]ast.Stmt{stmt}))
			}
			if c.jobs, rest = rest[:n], rest[n:]; n > 0 && !c.jobs[0].undoes {
				visit(c)
			}
			if isBlock && c.runsNow() {
				play(block.Stmts)
			}
		}
	}
	play(r.Stmts)
}

func (h history) apply(c change) {
	_, bodiless := c.stmt.(*ast.Command)
	for _, o := range c.objects {
		key := c.key(o.name)
		if key.name.table == "" || !slices.Contains([]string{"table", "function", "procedure", "trigger", "package body"}, key.kind) {
			continue
		}
		if !c.overloads() {
			o.signature = ""
		}
		switch {
		case c.verb == "drop":
			h.drop(c, key, o.signature)
		case len(c.renamedTo.Parts) > 0:
			h.rename(key, c.key(c.renamedTo), o.signature)
		case c.verb == "create" || c.kind != "table" && !bodiless:
			h.define(c, key, o.signature)
		}
	}
}

func (c change) key(name ast.Name) objectKey {
	key := objectKey{c.kind, nameIn(c.jobs[0].plan, name)}
	if c.kind == "view" {
		key.kind = "table"
	}
	if slices.Contains(defaultSchemas(c.in.unit.Dialect), key.name.schema) {
		key.name.schema = ""
	}
	return key
}

// overloads reports whether routines of one name can differ by their parameters.
func (c change) overloads() bool {
	return !slices.Contains([]ast.Dialect{ast.TSQL, ast.MySQL, ast.BigQuery, ast.Databricks}, c.in.unit.Dialect)
}

func (h history) define(c change, key objectKey, signature string) {
	h.latest[key] = slices.DeleteFunc(h.latest[key], func(old *definition) bool {
		if old.signature != signature || c.ifNotExists && !old.ended || !c.follows(old) {
			return false
		}
		old.ended = true
		supersede(old.jobs, c.ends(old, "replaces this "+old.kind))
		return true
	})
	// A script that runs again defines its objects again, whatever came after it.
	if c.kind == "table" || c.in.migration.Role == step.Repeatable {
		return
	}
	d := &definition{key: key, kind: c.kind, signature: signature, in: c.in, jobs: c.jobs}
	h.latest[key] = append(h.latest[key], d)
	if c.kind == "view" {
		for _, name := range c.jobs[0].tables {
			h.readers[c.key(name)] = append(h.readers[c.key(name)], d)
		}
	}
}

func (h history) drop(c change, key objectKey, signature string) {
	// A migration tool can set the schema, so that an earlier script did without it.
	if len(h.latest[key]) == 0 && key.name.schema != "" && c.kind == "view" {
		key.name = tableName{table: key.name.table}
	}
	for _, d := range h.latest[key] {
		if signature == "" || d.signature == signature {
			c.remove(d, "drops this "+d.kind)
		}
	}
	if c.cascade {
		h.dropReaders(c, key)
	}
}

func (h history) dropReaders(c change, key objectKey) {
	readers := h.readers[key]
	delete(h.readers, key)
	for _, d := range readers {
		if c.remove(d, "drops this view along with what it reads") {
			h.dropReaders(c, d.key)
		}
	}
}

func (h history) rename(from, to objectKey, signature string) {
	var moved []*definition
	h.latest[from] = slices.DeleteFunc(h.latest[from], func(d *definition) bool {
		moves := !d.ended && (signature == "" || d.signature == signature)
		if moves {
			d.key, moved = to, append(moved, d)
		}
		return moves
	})
	h.latest[to] = append(h.latest[to], moved...)
	readers := h.readers[from]
	delete(h.readers, from)
	h.readers[to] = append(h.readers[to], readers...)
}

// remove marks a definition as dropped, and reports whether it still stood.
func (c change) remove(d *definition, how string) bool {
	if d.ended || !c.follows(d) {
		return false
	}
	d.ended = true
	why := c.ends(d, how)
	for _, j := range d.jobs {
		j.plan.Spent = why
	}
	return true
}

// follows is false for another variant of the same template, which runs instead and not after.
func (c change) follows(d *definition) bool { return c.in == d.in || c.in.unit != d.in.unit }

func (c change) ends(d *definition, how string) *plan.Spent {
	if c.in == d.in {
		return &plan.Spent{Reason: "a later statement " + how, At: c.at}
	}
	if c.in.migration.Role == step.Plain {
		return &plan.Spent{Reason: "a later script " + how, At: c.at}
	}
	return &plan.Spent{Reason: "a later migration " + how, At: c.at}
}
