package dbt

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
)

// buildGraph returns dbt's graph. Every run shares it, frozen, which lets the
// evaluator index it: a hook that searches it on each model is common.
func (w *workspace) buildGraph() jinja.Value {
	nodes, sources := jinja.NewDict(len(w.nodes)), jinja.NewDict(len(w.sources))
	for _, n := range w.nodes {
		if !n.switchedOff {
			node := w.nodeRecord(n, func(of aspect) parsed {
				w.note(of.name(n))
				return w.parseOnce(n)
			})
			nodes.Set(n.id, node.withReady(searchedKeys))
		}
	}
	for _, s := range w.sources {
		sources.Set(s.uniqueID(), w.watched(func(note func(string)) *record { return w.sourceFields(s, note) }))
	}
	return graphOf(nodes, sources)
}

func graphOf(nodes, sources *jinja.Dict) jinja.Value {
	graph := &jinja.Dict{}
	graph.Set("nodes", nodes)
	graph.Set("sources", sources)
	for _, key := range []string{"exposures", "metrics", "groups"} {
		graph.Set(key, unknown("graph."+key+" is only known when dbt runs"))
	}
	return jinja.Freeze(graph)
}

// parsed is what a node's own file adds to its YAML.
type parsed struct {
	config configuration
	used   []*relation
}

// An aspect is a part of what is parsed that a template can ask for.
type aspect string

const (
	configAspect  aspect = "config"
	parentsAspect aspect = "parents"
)

// name returns the name that is noted when the graph is asked for an aspect of a node.
func (a aspect) name(n *node) string { return n.id + " " + string(a) }

// parseOnce remembers a node's parse until the next edit.
func (w *workspace) parseOnce(n *node) parsed {
	parse, ok := w.parses.Load(n)
	if !ok {
		parse, _ = w.parses.LoadOrStore(n, sync.OnceValue(func() parsed { return w.parse(w.tree, n) }))
	}
	return parse.(func() parsed)()
}

// parse renders a node as dbt's parser would. Few templates ask the graph for more
// than YAML says, so this is done on demand.
func (w *workspace) parse(tree *source.Tree, n *node) parsed {
	r := &renderer{w: w, run: jinja.NewRun(context.Background()), pkg: n.pkg, node: n, config: n.config, parsing: true, forGraph: true}
	if n.kind != seedResource && extension(n.path) != ".py" {
		if t, _, err := w.nodeTemplate(tree, n); err == nil {
			_, _ = r.run.Render(t, r) // a fault is reported when the node itself is rendered
		}
	}
	for _, l := range r.config.inline {
		for _, s := range l {
			jinja.Freeze(s.value)
		}
	}
	return parsed{r.config, r.used}
}

const sharedKeys = "name resource_type unique_id package_name fqn path original_file_path relation_name " +
	"database schema description columns config meta tags "

var (
	nodeKeys   = strings.Fields(sharedKeys + "alias version depends_on refs sources raw_code batch")
	sourceKeys = strings.Fields(sharedKeys + "source_name identifier loader source_meta")
	// searchedKeys are those by which macros look for a node, one after another.
	searchedKeys = strings.Fields("name package_name resource_type unique_id")
)

func (w *workspace) nodeRecord(n *node, own func(aspect) parsed) *record {
	return w.watched(func(note func(string)) *record { return w.nodeFields(n, own, note) })
}

// documentationOf returns the name that is noted when the description or the columns of a
// node or source are read.
func documentationOf(id string) string { return id + " documentation" }

func (w *workspace) nodeFields(n *node, own func(aspect) parsed, note func(string)) *record {
	return fields(nodeKeys, func(key string) jinja.Value {
		switch key {
		case "description", "columns":
			note(documentationOf(n.id))
		case "name":
			return n.name
		case "unique_id":
			return n.id
		case "resource_type":
			return string(n.kind)
		case "fqn":
			return stringList(n.fqn())
		case "path":
			return path.Join(path.Join(n.folders...), path.Base(n.path))
		case "original_file_path":
			return strings.TrimPrefix(n.path, n.pkg.dir+"/")
		case "version":
			return n.versionEntry.Get("v").Value()
		case "batch":
			return nil
		case "config", "meta", "tags":
			return w.configField(n.pkg, n.kind, own(configAspect).config, key)
		case "alias":
			return cmp.Or(knownString(w.configField(n.pkg, n.kind, own(configAspect).config, key)), n.relation.identifier)
		case "depends_on":
			return fields([]string{"nodes"}, func(string) jinja.Value { return uniqueIDs(n, own(parentsAspect).used) })
		}
		return w.declaredField(n.pkg, n.entry, n.relation, key)
	})
}

// uniqueIDs returns the identifiers of the other nodes and sources among some relations.
func uniqueIDs(of *node, used []*relation) *jinja.List {
	var ids []string
	for _, rel := range used {
		if rel.owner != "" && rel.owner != of.id && !slices.Contains(ids, rel.owner) {
			ids = append(ids, rel.owner)
		}
	}
	return stringList(ids)
}

func (w *workspace) sourceFields(s *sourceTable, note func(string)) *record {
	return fields(sourceKeys, func(key string) jinja.Value {
		switch key {
		case "description", "columns":
			note(documentationOf(s.uniqueID()))
		case "name":
			return s.name
		case "unique_id":
			return s.uniqueID()
		case "resource_type":
			return string(sourceResource)
		case "source_name":
			return s.source.Name
		case "identifier":
			return s.relation.identifier
		case "loader":
			return s.source.Loader
		case "config", "meta", "source_meta", "tags":
			return w.configField(s.pkg, sourceResource, s.config, strings.TrimPrefix(key, "source_"))
		}
		return w.declaredField(s.pkg, s.entry, s.relation, key)
	})
}

// configField returns a configuration, or one of its keys, outside any model's run.
func (w *workspace) configField(p *pkg, kind resource, c configuration, key string) jinja.Value {
	if key != "config" {
		return c.merged(key, w.scalarsIn(p))
	}
	return w.configRecord(p, kind, c)
}

func (w *workspace) configRecord(p *pkg, kind resource, c configuration) *record {
	return &record{keys: c.keys, lookup: func(key string) (jinja.Value, bool) {
		return c.value(kind, key, w.scalarsIn(p))
	}}
}

// declaredField returns the fields that nodes and sources get in the same way.
func (w *workspace) declaredField(p *pkg, entry yamlmap.Node, rel *relation, key string) jinja.Value {
	switch key {
	case "package_name":
		return p.name
	case "relation_name":
		return rel.sql
	case "database", "schema":
		v, _ := rel.Attr(key)
		return v
	case "description":
		return entry.Get(key).String()
	case "columns":
		return w.columnsOf(p, entry)
	}
	return unknown("a node's " + key + " is only known when dbt runs")
}
