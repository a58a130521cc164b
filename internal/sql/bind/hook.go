package bind

import (
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/parse"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// boundHooks are what the hooks of one job came to.
type boundHooks struct {
	pre, post []*plan.Statement // those that change the model's own rows
	scans     []*plan.Scan
	evidence  evidence
	gaps      []facts.Gap
}

// bindHooks returns the hook statements that change the model's own rows.
func (b *binder) bindHooks(of *job, hooks []parse.Script) []*plan.Statement {
	model := of.plan
	var bound []*plan.Statement
	for _, hook := range hooks {
		for _, stmt := range flatten(hook.Stmts) {
			s := &plan.Statement{Unit: model.Unit, Variant: model.Variant, SQL: hook.SQL, Span: stmt.Pos()}
			switch stmt.(type) {
			case *ast.Delete, *ast.Update, *ast.Merge, *ast.Unknown:
				j := &job{stmt: stmt, plan: s, evidence: of.hooks.evidence}
				b.bind(j, nil)
				of.hooks.evidence, of.hooks.scans = j.evidence, append(of.hooks.scans, s.Scans...)
			default:
				continue
			}
			if s.Target == model.Target {
				bound = append(bound, s)
			}
			for _, gap := range s.Gaps {
				of.hooks.gaps = append(of.hooks.gaps, hookGap(model.Unit, gap))
			}
		}
	}
	return bound
}

// hookGap moves a gap to the model, if the hook was configured in another file.
func hookGap(model *unit.Unit, gap facts.Gap) facts.Gap {
	if gap.Location.File != model.Location.File {
		gap.Location = model.Location
	}
	gap.Reason = "in a hook: " + gap.Reason
	return gap
}

// enqueueCopies makes a job of each hook statement that copies rows to another
// table, since personal data goes with them.
func (b *binder) enqueueCopies(model *plan.Statement, hooks []parse.Script) {
	for _, hook := range hooks {
		for _, stmt := range flatten(hook.Stmts) {
			s := &plan.Statement{Unit: model.Unit, Variant: model.Variant, SQL: hook.SQL, Span: stmt.Pos(), InHook: true}
			if name, ok := copiesTo(stmt); ok && b.catalog.special(s, name) != model.Target {
				b.jobs = append(b.jobs, &job{stmt: stmt, plan: s})
			}
		}
	}
}

// copiesTo returns the table that a statement fills from other tables.
func copiesTo(stmt ast.Stmt) (ast.Name, bool) {
	switch stmt := stmt.(type) {
	case *ast.Insert:
		return stmt.Table, len(tableNames(stmt, ast.Generic)) > 1
	case *ast.CreateTable:
		return stmt.Name, stmt.Clone != nil || stmt.As != nil && len(tableNames(stmt, ast.Generic)) > 1
	}
	return ast.Name{}, false
}

// attachPurges gives each DELETE of a script to the statements before it that filled
// its table. To load and then purge is one way to filter.
func attachPurges(statements []*plan.Statement) {
	type place struct {
		*unit.Variant
		*plan.Table
	}
	purges, purged := map[place][]*plan.Statement{}, map[*plan.Table]bool{}
	for _, s := range statements {
		if at := (place{s.Variant, s.Target}); s.Verb == plan.Delete && len(purges[at]) < maxPurges {
			purges[at], purged[s.Target] = append(purges[at], s), true
		}
	}
	for table := range purged {
		for _, writer := range table.Writers {
			for _, purge := range purges[place{writer.Variant, table}] {
				if writer.Unit.Output == nil && writer.Span.End <= purge.Span.Start {
					writer.PostHooks = append(writer.PostHooks, purge)
				}
			}
		}
	}
}

// maxPurges keeps a script of thousands of INSERTs and DELETEs from costing their product.
const maxPurges = 8
