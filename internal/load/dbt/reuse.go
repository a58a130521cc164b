package dbt

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// This file decides which nodes must be rendered again. Each rendering notes the names
// that it looks up: macros, refs, sources and the graph. It is used again if its own
// file and YAML are unchanged, and none of those names has changed its meaning.

// A projectVersion is a project as one load found it.
type projectVersion struct {
	w     *workspace
	nodes map[nodeKey]*rendered
}

type nodeKey struct{ id, path string }

func (n *node) key() nodeKey { return nodeKey{n.id, n.path} }

// rendered is an outcome with what it was made from.
type rendered struct {
	outcome
	node  *node
	file  *facts.File // nil if the outcome cannot be used again
	names []string
}

// note records that the rendering depends on what a name means.
func (r *renderer) note(name string) {
	if r.names != nil {
		r.names[name] = true
	} else if !r.forGraph {
		r.w.note(name)
	}
}

// note is for work that several nodes can share, such as a value in YAML.
func (w *workspace) note(name string) {
	if w.cache == nil {
		return
	}
	if _, known := w.sharedNames.Load(name); !known {
		w.sharedNames.Store(name, true)
	}
}

func (w *workspace) render(ctx context.Context, n *node) outcome {
	o := w.evaluate(ctx, w.tree, n)
	w.nameNode(ctx, n, o)
	o.inline, o.configuredBy = nil, nil // they can hold on to the whole run
	return o
}

// renderNoting also records what the outcome depends on.
func (w *workspace) renderNoting(ctx context.Context, n *node) *rendered {
	n.names = map[string]bool{}
	defer func() { n.names = nil }()
	o := w.render(ctx, n)
	return &rendered{o, n, w.templateFile(n), slices.Collect(maps.Keys(n.names))}
}

// renderAll returns the outcome of each node.
func (w *workspace) renderAll(ctx context.Context) []outcome {
	if w.cache == nil {
		return parallel.Map(ctx, w.nodes, func(n *node) outcome { return w.render(ctx, n) })
	}
	valid := w.stillValid(w.cache.projects[w.root.dir])
	results := parallel.Map(ctx, w.nodes, func(n *node) *rendered {
		if r := valid[n]; r != nil {
			return &rendered{r.outcome, n, r.file, r.names}
		}
		return w.renderNoting(ctx, n)
	})
	if ctx.Err() != nil {
		return nil
	}
	now, outcomes := &projectVersion{w, make(map[nodeKey]*rendered, len(results))}, make([]outcome, len(results))
	for i, r := range results {
		now.nodes[r.node.key()], outcomes[i] = r, r.outcome
	}
	if w.cache.projects == nil {
		w.cache.projects = map[string]*projectVersion{}
	}
	w.cache.projects[w.root.dir] = now
	return outcomes
}

// templateFile returns the file that holds a node's Jinja. It is nil for the nodes
// that have none, which are quick to read.
func (w *workspace) templateFile(n *node) *facts.File {
	if extension(n.path) == ".sql" {
		if file, err := w.tree.Read(n.path); err == nil {
			return file
		}
	}
	return nil
}

// stillValid returns the outcomes of an earlier version that hold in this one.
func (w *workspace) stillValid(earlier *projectVersion) map[*node]*rendered {
	// Two snapshots of one name in one file cannot be told apart.
	if earlier == nil || len(earlier.nodes) != len(earlier.w.nodes) || !w.sameSettings(earlier.w) {
		return nil
	}
	valid := map[*node]*rendered{}
	sameGraph := w.sameProperties(earlier.w) && slices.EqualFunc(w.nodes, earlier.w.nodes, func(a, b *node) bool { return a.key() == b.key() })
	var edited []*node
	for _, n := range w.nodes {
		was := earlier.nodes[n.key()]
		if was != nil && *was.node.relation == *n.relation {
			n.relation = was.node.relation // the outcomes point at it
		}
		switch {
		case was == nil || was.node.relation != n.relation || was.node.properties != n.properties || was.node.switchedOff != n.switchedOff:
			sameGraph = false
		case was.file != w.templateFile(n):
			edited = append(edited, n)
		case was.file != nil:
			valid[n] = was
		}
	}
	changed := w.changedNames(earlier.w)
	if len(changed) > 0 {
		edited = w.nodes // any of them can use those names
	}
	changed["graph"] = changed["graph"] || !sameGraph || slices.ContainsFunc(edited, func(n *node) bool {
		return !earlier.w.sameInGraph(earlier.nodes[n.key()].node, func() parsed { return w.parse(w.tree, n) })
	})
	for name := range earlier.w.sharedNames.Range {
		if changed[name.(string)] {
			return nil
		}
		w.note(name.(string))
	}
	maps.DeleteFunc(valid, func(_ *node, r *rendered) bool { return r.usesAny(changed) })
	return valid
}

func (r *rendered) usesAny(names map[string]bool) bool {
	return slices.ContainsFunc(r.names, func(name string) bool { return names[name] })
}

// sameSettings reports whether two versions agree on what every node depends on.
func (w *workspace) sameSettings(earlier *workspace) bool {
	return reflect.DeepEqual(w.opts, earlier.opts) && w.target == earlier.target && w.installable == earlier.installable &&
		slices.Equal(w.missing, earlier.missing) && slices.EqualFunc(w.packages, earlier.packages, func(a, b *pkg) bool {
		return a.file == b.file && a.installed == b.installed &&
			maps.EqualFunc(a.vars, b.vars, func(x, y yamlmap.Node) bool { return x.Location() == y.Location() })
	})
}

func (w *workspace) sameProperties(earlier *workspace) bool {
	return slices.EqualFunc(w.packages, earlier.packages, func(a, b *pkg) bool {
		return slices.EqualFunc(a.properties, b.properties, func(x, y propertyFile) bool { return x.doc == y.doc })
	})
}

// sameInGraph reports whether a node gives the same answers to all that the graph was asked
// of it, after an edit of its file or of what it can call.
func (w *workspace) sameInGraph(n *node, edited func() parsed) bool {
	_, askedParents := w.sharedNames.Load(parentsAspect.name(n))
	_, askedConfig := w.sharedNames.Load(configAspect.name(n))
	if !askedParents && !askedConfig {
		return true
	}
	a, b := w.parse(w.tree, n), edited()
	return (!askedParents || reflect.DeepEqual(uniqueIDs(n, a.used), uniqueIDs(n, b.used))) &&
		(!askedConfig || slices.EqualFunc(a.config.inline, b.config.inline, func(x, y layer) bool {
			return reflect.DeepEqual(inlineValues(x), inlineValues(y))
		}))
}

func inlineValues(l layer) map[string]jinja.Value {
	values := map[string]jinja.Value{}
	for _, s := range l {
		values[s.key] = s.value
	}
	return values
}

// addChangedMacros adds the names that mean something else in two versions of a package's macros.
func addChangedMacros(changed map[string]bool, before, after map[string]*jinja.Macro) {
	for _, name := range differing(before, after, func(a, b *jinja.Macro) bool { return a == b }) {
		// Dispatch finds snowflake__name by name.
		for found := true; found; _, name, found = strings.Cut(name, "__") {
			changed[name] = true
		}
	}
}

// changedNames returns the macros, refs and sources that mean something else than they did.
func (w *workspace) changedNames(earlier *workspace) map[string]bool {
	changed := map[string]bool{}
	for i, p := range w.packages {
		addChangedMacros(changed, earlier.packages[i].macros, p.macros)
	}
	for _, name := range slices.Concat(
		differing(w.nodesByName, earlier.nodesByName, func(a, b []*node) bool {
			return slices.EqualFunc(a, b, func(x, y *node) bool { return x.relation == y.relation && x.superseded == y.superseded })
		}),
		differing(w.sourceByName, earlier.sourceByName, func(a, b []*sourceTable) bool {
			return slices.EqualFunc(a, b, func(x, y *sourceTable) bool { return *x.relation == *y.relation })
		}),
	) {
		changed[name] = true
	}
	return changed
}

// differing returns the keys under which two maps differ, some of them twice.
func differing[V any](a, b map[string]V, same func(V, V) bool) (keys []string) {
	for _, m := range []map[string]V{a, b} {
		for key := range m {
			if !same(a[key], b[key]) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
