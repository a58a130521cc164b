package analysis

import (
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// relation returns what a table's declaration and name say of it.
func (a *Analysis) relation(t *plan.Table) *facts.Relation {
	r := &facts.Relation{
		Kind: kindOf(t), Database: t.Database, Schema: t.Schema, Identifier: t.Identifier, Spelling: t.Spelling,
		Name: t.Name, Location: t.Location, DDL: t.DDL, Temporary: t.Temporary, Source: t.Source,
		Build: t.Build(), Key: t.Key, Assertions: t.Assertions, Complete: t.Complete,
		ColumnSpelling: t.ColumnSpelling,
	}
	if r.Name == "" {
		r.Name = t.QualifiedName()
	}
	if at := t.OnTarget; at != nil {
		r.Database, r.Schema, r.Identifier = at.Database, at.Schema, at.Identifier
	}
	if t.Shape != nil {
		r.Complete = len(t.Shape.Opens) == 0
		if r.Build.Materialized == "" {
			r.Build.Materialized = "table"
			if t.View {
				r.Build.Materialized = "view"
			}
		}
	}
	names := r.Names()
	r.Layer, r.KeepsDeleted = naming.Layer(a.config, names, t.Folders), t.KeepDeleted || a.keepsDeleted(names)
	return r
}

func kindOf(t *plan.Table) facts.Kind {
	switch {
	case t.Kind == unit.Snapshot:
		return facts.Snapshot
	case t.Kind == unit.Source:
		return facts.SourceTable
	case t.Kind == unit.Built || t.Shape != nil:
		return facts.Model
	case t.Kind == unit.Seed:
		return facts.Seed
	case t.Kind == unit.Opaque:
		return facts.Opaque
	}
	return facts.External
}

// deleteMode returns what a delete at the source does to a table.
func deleteMode(r *facts.Relation, settings config.Table) facts.DeleteMode {
	if settings.Deletes != "" {
		return settings.Deletes
	}
	var mode facts.DeleteMode
	for _, m := range r.Markers {
		// A loader's marker says more of the table than the application's does.
		if m.Proof == facts.Proven && (mode == "" || mode == facts.SoftDeletes) {
			mode = m.Deletes
		}
	}
	if mode == "" && naming.IsSegment(r) && naming.IsProfilesTable(r) {
		return facts.HardDeletes
	}
	return mode
}

// describe returns what is known of a statement before it is analysed.
func (a *Analysis) describe(s *plan.Statement) *facts.Query {
	q := &facts.Query{
		Purpose: purpose(s), Location: firstLine(s.SQL.Site(s.Span)), Dialect: s.Unit.Dialect,
		Incremental: s.Variant.Incremental, Build: s.Variant.Build, Beside: a.lineage.KeysInSameRow(s),
		Endpoint: true, OpenEnded: s.Unit.OpenEnded, OffersColumns: s.Unit.OffersColumns, Partial: len(s.Gaps)+len(s.Unit.Gaps) > 0,
		DeleteStep: s.MayDeleteUnseen() || slices.ContainsFunc(slices.Concat(s.PreHooks, s.PostHooks), (*plan.Statement).RemovesRows),
	}
	text, span := *s.SQL, s.Span // and not the statement, which holds the whole plan
	q.SQL = func() facts.SQL { return text.Slice(span.Start, span.End).Rendered() }
	if s.Spent != nil {
		q.Spent = s.Spent.Reason
	}
	switch t := a.tables[s.Target]; {
	case isReplaced(s):
		q.Purpose = facts.Probes
	case t != nil:
		q.Target, q.Name, q.Layer, q.KeepsDeleted, q.Endpoint = t.Relation, t.Name, t.Layer, t.KeepsDeleted, !t.read
	case s.Unit.Kind == unit.BI:
		q.Name, q.KeepsDeleted = s.Unit.Name, a.keepsDeleted([]string{s.Unit.Name})
	case s.Alone:
		names := []string{s.Unit.Name}
		folders := strings.Split(path.Dir(s.Unit.Location.Path()), "/")
		q.Name, q.Layer, q.KeepsDeleted = s.Unit.Name, naming.Layer(a.config, names, folders), a.keepsDeleted(names)
	}
	q.KeepsDeleted = q.KeepsDeleted || s.InHook // a backup or a log is of the model as it is
	return q
}

func purpose(s *plan.Statement) facts.Purpose {
	switch {
	case s.Verb == plan.Update:
		return facts.Updates
	case s.Verb == plan.Delete:
		return facts.Deletes
	case s.Verb == plan.Probe:
		return facts.Probes
	case s.Verb == plan.Write:
		return facts.Writes
	case s.Unit.Kind == unit.BI:
		return facts.BI
	case s.Verb == plan.Define:
		return facts.Defines
	}
	return facts.AdHoc
}

func firstLine(at facts.Location) facts.Location {
	if n := strings.IndexAny(at.Text(), "\r\n"); n > 0 {
		at.End = at.Start + n
	}
	return at
}

func (a *Analysis) keepsDeleted(names []string) bool {
	return naming.KeepsDeleted(names[0]) || a.config.KeepDeleted.Match(names...)
}

// A fileRole is what a file's path says of it.
type fileRole struct{ test, archived, built, oneOff bool }

func (a *Analysis) roleOfFile(file string) fileRole {
	return a.fileRoles.Get(file, func() fileRole {
		return fileRole{naming.IsTest(file), naming.IsArchived(file), naming.IsBuildOutput(file), naming.IsOneOff(file)}
	})
}

// isSetAside reports whether a query's place shows that nobody takes figures from it.
func (a *Analysis) isSetAside(q *facts.Query, u *unit.Unit) bool {
	isScript, isLastModel := u.Kind == unit.Script, u.Kind == unit.Model && q.Endpoint
	if !isScript && !isLastModel {
		return false
	}
	role := a.roleOfFile(q.Location.Path())
	return u.Unbuilt || role.archived || isScript && (role.test || role.built)
}

// isOneOff reports whether a statement changes rows in a script that is meant to run once. A view or a
// routine outlasts its script, and figures are taken from a one-off report too.
func (a *Analysis) isOneOff(q *facts.Query, s *plan.Statement) bool {
	changesRows := q.Purpose == facts.Writes && (q.Target == nil || !q.Target.Temporary) || q.Purpose == facts.Updates || q.Purpose == facts.Deletes
	return changesRows && s.Unit.Kind == unit.Script && !s.InBlock && a.roleOfFile(q.Location.Path()).oneOff
}

// isReplaced reports whether a statement no longer fills the table that it names.
func isReplaced(s *plan.Statement) bool {
	return s.Spent != nil && s.Target != nil && (s.Verb == plan.Define || s.Verb == plan.Write) && !s.Fills
}
