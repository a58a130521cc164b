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

// editedMacros is what the packages with an edited macro now define, and the faults in that.
type editedMacros struct {
	macros map[*pkg]map[string]*jinja.Macro
	gaps   map[*pkg][]facts.Gap
}

// rereadMacros reads the macros of the packages in which some were edited, and adds the names
// of those that differ to changed.
func (r *reviser) rereadMacros(ctx context.Context, tree *source.Tree, edits []source.Edit, changed map[string]bool) (e editedMacros, ok bool) {
	e = editedMacros{map[*pkg]map[string]*jinja.Macro{}, map[*pkg][]facts.Gap{}}
	for _, p := range r.w.packages {
		inMacros := editsIn(edits, p.allMacroDirs())
		// A file of snapshots says which nodes there are.
		if len(editsIn(edits, p.snapshotDirs)) > 0 ||
			slices.ContainsFunc(inMacros, func(edit source.Edit) bool { return r.hasOtherGap(edit.After.Path, p.macroGaps) }) {
			return e, false
		}
		if len(inMacros) > 0 {
			e.macros[p], e.gaps[p] = r.w.readMacros(ctx, tree, p)
			addChangedMacros(changed, p.macros, e.macros[p])
		}
	}
	return e, ctx.Err() == nil
}

// editsIn returns the edits of the SQL files in some folders.
func editsIn(edits []source.Edit, dirs []string) []source.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e source.Edit) bool {
		return extension(e.After.Path) != ".sql" || !withinAny(e.After.Path, dirs)
	})
}

// applyMacros moves the workspace to the edited macros. One that is being typed often has a fault.
func (r *reviser) applyMacros(e editedMacros, edits []source.Edit, revision unit.Revision) {
	for p, macros := range e.macros {
		p.macros, p.macroGaps = macros, e.gaps[p]
		for _, edit := range editsIn(edits, p.allMacroDirs()) {
			r.w.cache.blocks.Forget(scanning{edit.Before, p.jinjaOptions(), "macro"}) // no sweep may come for hours
			if !p.installed {
				own := slices.DeleteFunc(slices.Clone(p.macroGaps), func(gap facts.Gap) bool { return gap.Location.File != edit.After })
				r.replaceGaps(edit.After.Path, own, revision)
			}
		}
	}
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
