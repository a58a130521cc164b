package bind

import (
	"cmp"
	"slices"

	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// migrate applies the statements that create, alter and drop tables, as migration tools would.
func (b *binder) migrate() {
	var alters []*job
	for _, j := range b.jobs {
		if _, alter := j.stmt.(*ast.AlterTable); !alter && !isComment(j.stmt) {
			b.create(j)
		} else if !j.undoes {
			alters = append(alters, j)
		}
	}
	// After all creations, since a migration can sort before the schema it alters.
	slices.SortStableFunc(alters, func(j, k *job) int { return step.Compare(j.plan.Unit.Location.Path(), k.plan.Unit.Location.Path()) })
	for _, j := range alters {
		if stmt, ok := j.stmt.(*ast.AlterTable); ok {
			b.alter(j.plan, stmt)
		} else {
			b.comment(j.plan)
		}
	}
	for _, j := range b.jobs {
		if !j.undoes {
			b.drop(j)
		}
	}
}

// drop forgets where the tables were created that a later DROP TABLE removes.
func (b *binder) drop(j *job) {
	for _, name := range j.dropped() {
		t, at := b.catalog.find(j.plan, name), j.plan.SQL.Site(j.plan.Span)
		if t != nil && cmp.Or(step.Compare(at.Path(), t.DDL.Path()), at.Start-t.DDL.Start) > 0 {
			t.DDL = facts.Location{}
		}
	}
}
