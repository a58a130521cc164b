package dbt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A linker joins the outcomes of the nodes into one set. Only now is it known
// which nodes are enabled, and so what each rendered name means.
type linker struct {
	w      *workspace
	set    unit.Set
	refs   map[string]*unit.Table
	cycles map[*node]facts.Gap
	units  map[*node]*unit.Unit
	// assumed holds the keys of refs that no enabled node or source stands behind.
	assumed map[string]bool
}

func (w *workspace) link(outcomes []outcome) *linker {
	l := &linker{
		w: w, refs: map[string]*unit.Table{}, cycles: cycleGaps(w.nodes, outcomes),
		units: map[*node]*unit.Unit{}, assumed: map[string]bool{},
	}
	l.set.Gaps, l.set.Notices = slices.Clone(w.gaps), w.notices
	snapshots := map[string][]*unit.Table{}
	for _, o := range outcomes {
		if !o.disabled && o.table.Kind == unit.Snapshot {
			name := strings.ToLower(o.table.Identifier)
			snapshots[name] = append(snapshots[name], o.table)
		}
	}
	for _, s := range w.sources {
		namesakes := snapshots[strings.ToLower(s.table.Identifier)]
		if len(namesakes) == 1 && standsFor(s.table, namesakes[0]) {
			l.refs[s.relation.key()] = namesakes[0]
		} else {
			l.declare(s.relation, s.table)
		}
	}
	for i, n := range w.nodes {
		if !outcomes[i].disabled && n.kind != analysisResource {
			l.declare(n.relation, outcomes[i].table)
			if outcomes[i].table.Identifier == "" { // it is ephemeral
				name := strings.ToLower(inlinedPrefix + n.relation.identifier)
				l.refs[name] = cmp.Or(l.refs[name], outcomes[i].table)
			}
		}
	}
	for i, n := range w.nodes {
		if outcomes[i].disabled {
			l.replace(n)
		}
	}
	for i, n := range w.nodes {
		l.addNode(n, outcomes[i])
	}
	for _, p := range w.packages {
		for _, file := range p.properties {
			for _, entry := range file.doc.Get("exposures").Items() {
				l.addExposure(p, entry)
			}
		}
	}
	slices.SortFunc(l.set.Gaps, func(a, b facts.Gap) int {
		return cmp.Or(a.Location.Compare(b.Location), strings.Compare(a.Reason, b.Reason))
	})
	l.set.Gaps, l.set.Disabled = slices.Compact(l.set.Gaps), slices.Compact(l.set.Disabled)
	return l
}

// standsFor reports whether a source table is the project's own snapshot of the same
// name. Teams declare one so that development reads the history kept in production.
func standsFor(source, snapshot *unit.Table) bool {
	return source.Schema != "" && strings.EqualFold(source.Schema, snapshot.Schema) && !source.Settings.Location.IsValid() &&
		(source.Database == "" || snapshot.Database == "" || strings.EqualFold(source.Database, snapshot.Database))
}

func (l *linker) declare(rel *relation, t *unit.Table) {
	l.refs[rel.key()] = t
	l.set.Tables = append(l.set.Tables, t)
}

// replace points the name of a disabled node at an enabled one of the same name.
// Projects do this to override a package's model, or to have one for each adapter.
func (l *linker) replace(n *node) {
	for _, other := range l.w.nodesByName[n.name] {
		if t := l.refs[other.relation.key()]; t != nil && other.superseded == n.superseded {
			l.refs[n.relation.key()] = t
			return
		}
	}
}

// resolve returns the tables behind some relations, and makes up those that are absent.
func (l *linker) resolve(used []*relation) []*unit.Table {
	var tables []*unit.Table
	for _, rel := range used {
		if l.refs[rel.key()] == nil {
			l.assumed[rel.key()] = true
			l.declare(rel, cmp.Or(rel.absent, &unit.Table{Kind: unit.External, Name: rel.identifier}))
		}
		if t := l.refs[rel.key()]; !slices.Contains(tables, t) {
			tables = append(tables, t)
		}
	}
	return tables
}

func (l *linker) addNode(n *node, o outcome) {
	if o.disabled {
		if !n.pkg.installed && n.kind != seedResource {
			l.set.Disabled = append(l.set.Disabled, n.path)
		}
		return
	}
	if !n.pkg.installed {
		l.set.Gaps = append(l.set.Gaps, o.settingGaps...)
	}
	if gap, ok := l.cycles[n]; ok && !n.pkg.installed {
		l.set.Gaps = append(l.set.Gaps, gap)
	}
	parents := l.resolve(o.used)
	if o.table.Kind == unit.Opaque {
		o.table.Parents = parents
	}
	if o.table.Kind == unit.Opaque || o.table.Kind == unit.Seed || n.kind == analysisResource && n.pkg.installed {
		return
	}
	u := l.withOutcome(unit.Unit{Kind: unit.Model, Name: n.title(), Dialect: l.w.opts.Dialect, Output: o.table, Installed: n.pkg.installed}, o)
	if n.kind == analysisResource {
		u.Kind, u.Output = unit.Script, nil
	}
	if n.kind == modelResource {
		u.Reload = func(ctx context.Context, tree *source.Tree) *unit.Unit { return l.reload(ctx, tree, n, *u) }
	}
	l.units[n], l.set.Units = u, append(l.set.Units, u)
}

// reload returns a model's unit as another version of its file renders.
func (l *linker) reload(ctx context.Context, tree *source.Tree, n *node, u unit.Unit) *unit.Unit {
	n.names = map[string]bool{} // or they would be taken for names that all nodes depend on
	defer func() { n.names = nil }()
	o := l.w.evaluate(ctx, tree, n)
	if o.disabled {
		return nil
	}
	l.resolve(o.used)
	return l.withOutcome(u, o)
}

// withOutcome returns a unit with a rendering of its node. It has its own lists of texts, which
// [keepUnit] changes and the cache must not see.
func (l *linker) withOutcome(u unit.Unit, o outcome) *unit.Unit {
	u.Location, u.Variants, u.Gaps = o.at, slices.Clone(o.variants), o.gaps
	for i := range u.Variants {
		v := &u.Variants[i]
		v.Refs, v.PreHooks, v.PostHooks = l.refs, slices.Clone(v.PreHooks), slices.Clone(v.PostHooks)
	}
	if l.w.cache != nil {
		u.Cited = &unit.Cited{}
	}
	return &u
}

func (l *linker) addExposure(p *pkg, entry yamlmap.Node) {
	w := l.w
	if w.disabled(p, configuration{declared: propertyLayers(entry)}) {
		return
	}
	r := w.yamlRenderer(p)
	for _, dependency := range entry.Get("depends_on").OneOrMany() {
		t, err := jinja.Parse(expression(dependency), jinja.Options{Package: p.name})
		if err == nil {
			_, err = r.run.Render(t, r)
		}
		if err != nil && !p.installed {
			l.set.Gaps = append(l.set.Gaps, gapOf(err, dependency.Location()))
		}
	}
	owner := entry.Get("owner")
	l.set.Exposures = append(l.set.Exposures, unit.Exposure{
		Exposure: facts.Exposure{
			Name:     w.text(p, entry.Get("name")),
			Type:     w.text(p, entry.Get("type")),
			Owner:    cmp.Or(w.text(p, owner.Get("name")), strings.Join(owner.Get("email").Strings(), ", "), w.text(p, owner)),
			URL:      w.text(p, entry.Get("url")),
			Location: entry.Get("name").Location(),
		},
		Reads: l.resolve(r.used),
	})
}
