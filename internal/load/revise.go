package load

import (
	"context"
	"path"
	"slices"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/bi/notebook"
	"github.com/tombcheck/tombcheck/internal/load/dbt"
	"github.com/tombcheck/tombcheck/internal/load/sqlmesh"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// revise is a [unit.Reviser]. It takes edits of scripts, and of the SQL and property files in dbt projects.
func (l *loader) revise(ctx context.Context, tree *source.Tree, edits []source.Edit) (unit.Revision, bool) {
	all := unit.NewRevision()
	if slices.ContainsFunc(edits, l.reachesBeyondRendering) {
		return all, false
	}
	for _, revise := range l.revisers {
		revision, ok := revise(ctx, tree, edits)
		if !ok {
			return all, false
		}
		all.Add(revision)
	}
	for _, e := range edits {
		if old := l.scripts[e.After.Path]; old != nil {
			u := &unit.Unit{Kind: old.Kind, Name: old.Name, Location: facts.Location{File: e.After}, Dialect: old.Dialect, BorrowedDialect: old.BorrowedDialect}
			l.renderScript(ctx, tree, u)
			all.Units[old], l.scripts[e.After.Path] = u, u
		}
	}
	return all, ctx.Err() == nil
}

// reachesBeyondRendering reports whether an edit could bear on more than what dbt, or the
// renderer of scripts, makes of the file.
func (l *loader) reachesBeyondRendering(e source.Edit) bool {
	name, before, after := e.After.Path, e.Before.Text, e.After.Text
	for link, origin := range l.listing.Aliases {
		if link == name || origin == name {
			return true
		}
	}
	switch {
	case l.scripts[name] != nil:
		return l.tree.IsIncluded(name) || !l.staysAScript(before, after)
	case l.readOutside[name] || !slices.ContainsFunc(l.projects, func(p *dbt.Project) bool { return p.Claims(name) }):
		return true
	case path.Ext(name) != ".sql":
		return !dbt.IsPropertyFile(name) || isProfiles(name) || isRequirements(name)
	}
	return l.guessed && (definesMacros(before) != definesMacros(after) || findClue(before) != findClue(after)) ||
		l.SkipUnrelated && len(l.projects) > 1 && !dbt.SameTies(before, after)
}

// staysAScript reports whether no other reader would take a script's new text, no dialect would
// be chosen otherwise, and neither version can have another file read.
func (l *loader) staysAScript(before, after string) bool {
	return !notebook.IsDatabricks(after) && !sqlmesh.Claims(after) && !mayInclude().MatchString(before) && !mayInclude().MatchString(after) &&
		(l.configured() || findClue(before) == findClue(after))
}

var mayInclude = lazy.Regexp(`\{%[-+\s]*(include|import|from|extends)\b`)
