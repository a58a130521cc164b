package dbt

import (
	"context"
	"reflect"
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// This file takes the edits of macros. Many leave a caller's SQL as it was: they move the
// macro, or change a comment, another macro or a branch that this caller does not take.

// rereadMacros returns the macros of the packages in which some were edited, and adds the names
// of those that differ to changed.
func (r *reviser) rereadMacros(ctx context.Context, tree *source.Tree, edits []source.Edit, changed map[string]bool) (macros map[*pkg]map[string]*jinja.Macro, ok bool) {
	macros = map[*pkg]map[string]*jinja.Macro{}
	isIn := func(dirs []string) bool {
		return slices.ContainsFunc(edits, func(e source.Edit) bool { return extension(e.After.Path) == ".sql" && withinAny(e.After.Path, dirs) })
	}
	for _, p := range r.w.packages {
		if isIn(p.snapshotDirs) { // a file there says which nodes there are
			return nil, false
		}
		if isIn(p.allMacroDirs()) {
			var gaps []facts.Gap
			if macros[p], gaps = r.w.readMacros(ctx, tree, p); !slices.Equal(gaps, p.macroGaps) || ctx.Err() != nil {
				return nil, false
			}
			addChangedMacros(changed, p.macros, macros[p])
		}
	}
	return macros, true
}

// parseWith parses a node as if some packages had other macros.
func (w *workspace) parseWith(macros map[*pkg]map[string]*jinja.Macro, tree *source.Tree, n *node) parsed {
	for p, edited := range macros {
		was := p.macros
		p.macros = edited
		defer func() { p.macros = was }()
	}
	return w.parse(tree, n)
}

// keepUnit gives a unit the places of another rendering, if no fact about it would differ.
// Otherwise it reports false.
func keepUnit(u *unit.Unit, o outcome, edits []source.Edit) bool {
	if u.Location != o.at || !slices.Equal(u.Gaps, o.gaps) || !slices.EqualFunc(u.Variants, o.variants, sameButForMacros) ||
		slices.ContainsFunc(edits, func(e source.Edit) bool { return u.Cited.Has(e.Before) }) {
		return false
	}
	for i, next := range o.variants {
		v := &u.Variants[i] // its statements point at these texts
		v.SQL = next.SQL
		copy(v.PreHooks, next.PreHooks)
		copy(v.PostHooks, next.PostHooks)
	}
	return true
}

func sameButForMacros(a, b unit.Variant) bool {
	same := source.Text.SameButForMacros
	return same(a.SQL, b.SQL) && slices.EqualFunc(a.PreHooks, b.PreHooks, same) && slices.EqualFunc(a.PostHooks, b.PostHooks, same) &&
		a.Incremental == b.Incremental && reflect.DeepEqual(a.Build, b.Build) && reflect.DeepEqual(a.Merge, b.Merge)
}
