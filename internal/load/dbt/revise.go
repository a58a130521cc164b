package dbt

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A reviser applies edits of models, macros and property files to a loaded project, with no new load. It
// keeps the cache true, also where it gives up.
type reviser struct {
	*linker
	version  *projectVersion
	outcomes []outcome // of each node
}

// revise is a [unit.Reviser].
func (r *reviser) revise(ctx context.Context, tree *source.Tree, edits []source.Edit) (unit.Revision, bool) {
	w, revision := r.w, unit.NewRevision()
	stale, ok := r.accept(ctx, tree, edits, revision)
	if !ok || len(stale) == 0 {
		return revision, ok
	}
	hadSQL, sameCycles := r.hasSQL(), true
	results := parallel.Map(ctx, stale, func(i int) *rendered { return w.renderNoting(ctx, w.nodes[i]) })
	if ctx.Err() != nil {
		return revision, false
	}
	for k, i := range stale {
		n, o := w.nodes[i], results[k].outcome
		if ok = ok && r.linksAlike(r.outcomes[i], o); ok {
			r.redeclare(i, o.table, revision)
		}
		_, onCycle := r.cycles[n]
		sameCycles = sameCycles && !onCycle && slices.Equal(r.outcomes[i].alwaysUsed, o.alwaysUsed)
		r.version.nodes[n.key()], r.outcomes[i] = results[k], o
		if old := r.units[n]; old != nil && !keepUnit(old, o, edits) {
			r.units[n] = r.withOutcome(*old, o)
			revision.Units[old] = r.units[n]
		}
	}
	sameCycles = sameCycles || maps.Equal(cycleGaps(w.nodes, r.outcomes), r.cycles)
	return revision, ok && r.hasSQL() == hadSQL && sameCycles
}

// redeclare adds a node's next table to a revision, if it differs by more than a new unit would tell.
func (r *reviser) redeclare(i int, next *unit.Table, revision unit.Revision) {
	n, o := r.w.nodes[i], r.outcomes[i]
	if o.disabled || n.kind == analysisResource {
		return
	}
	was := *o.table
	if next.Parents = was.Parents; r.units[n] != nil {
		was.Location = next.Location
	}
	if !reflect.DeepEqual(&was, next) {
		revision.Tables[r.refs[n.relation.key()]] = next
	}
}

// accept moves the workspace to the new tree, and returns the indexes of the nodes whose
// outcomes no longer hold. What needs no rendering goes in the revision. If it reports false,
// it has changed nothing.
func (r *reviser) accept(ctx context.Context, tree *source.Tree, edits []source.Edit, revision unit.Revision) (stale []int, ok bool) {
	w, edited := r.w, map[string]*facts.File{}
	for _, e := range edits {
		edited[e.After.Path] = e.After
	}
	changed := map[string]bool{}
	defined, ok := r.rereadMacros(ctx, tree, edits, changed)
	if !ok {
		return nil, false
	}
	documentation, ok := r.rereadProperties(ctx, tree, edited, changed)
	// Two snapshots of one name in one file cannot be told apart.
	if !ok || len(r.version.nodes) != len(w.nodes) || w.sharesAny(changed) {
		return nil, false
	}
	for i, n := range w.nodes {
		file := edited[n.path]
		if file != nil && aliasIn(file.Text) != n.alias {
			return nil, false
		}
		if (file != nil || len(defined.macros) > 0) && !w.sameInGraph(n, func() parsed { return w.parseWith(defined.macros, tree, n) }) {
			return nil, false
		}
		if file != nil || documentation.needsRendering(n) || len(changed) > 0 && r.version.nodes[n.key()].usesAny(changed) {
			stale = append(stale, i)
		}
	}
	w.tree = tree
	w.parses.Clear()
	// The graph's indexes hold only what it was asked, and that is the same. They can point into YAML, though.
	if len(documentation.files) > 0 {
		w.graph = sync.OnceValue(w.buildGraph)
	}
	for _, e := range edits {
		w.cache.yaml.Forget(e.Before)
	}
	r.applyMacros(defined, edits, revision)
	for _, i := range stale {
		r.version.nodes[w.nodes[i].key()].file = nil
	}
	r.applyProperties(documentation, stale, revision)
	return stale, true
}

// hasOtherGap reports whether the set has a gap in a file, beside those from parsing it.
func (r *reviser) hasOtherGap(name string, fromParsing []facts.Gap) bool {
	return slices.ContainsFunc(r.set.Gaps, func(gap facts.Gap) bool {
		return gap.Location.Path() == name && !slices.Contains(fromParsing, gap)
	})
}

func (r *reviser) replaceGaps(name string, gaps []facts.Gap, revision unit.Revision) {
	r.set.Gaps, revision.Gaps[name] = unit.WithGaps(r.set.Gaps, name, gaps), gaps
}

// sharesAny reports whether any node's outcome can depend on one of some names.
func (w *workspace) sharesAny(names map[string]bool) bool {
	for name := range names {
		if _, shared := w.sharedNames.Load(name); shared {
			return true
		}
	}
	return false
}

// hasSQL is what [Connect] asks of a project.
func (r *reviser) hasSQL() bool {
	return slices.ContainsFunc(r.outcomes, func(o outcome) bool { return len(o.variants) > 0 })
}

// linksAlike reports whether two outcomes of a node add the same to a set, but for its unit
// and its table's documentation.
func (l *linker) linksAlike(a, b outcome) bool {
	if a.disabled || b.disabled {
		return a.disabled == b.disabled
	}
	was, next := a.table.Undocumented(), b.table.Undocumented()
	next.Parents = was.Parents // linking filled them in
	return reflect.DeepEqual(was, next) && slices.Equal(a.settingGaps, b.settingGaps) &&
		slices.Equal(l.assumedAmong(a.used), l.assumedAmong(b.used))
}

// assumedAmong returns the keys of the relations that are in the set only for being named.
func (l *linker) assumedAmong(used []*relation) (keys []string) {
	for _, rel := range used {
		if key := rel.key(); l.refs[key] == nil || l.assumed[key] {
			keys = append(keys, key)
		}
	}
	return ordered.Distinct(keys)
}
