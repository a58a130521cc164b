package dbt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/jinja"
	"github.com/tombcheck/tombcheck/internal/yamlmap"
)

// parsed is what dbt learns of a node when it parses the project.
type parsed struct {
	config configuration
	used   []*relation
}

// parsedForm renders a node as dbt's parser would. Few templates ask the graph for
// more than YAML says, so this is done on demand.
func (r *renderer) parsedForm(n *node) parsed {
	if n == r.node {
		return parsed{r.config, r.used}
	}
	n.parse.Do(func() {
		p := r.w.newRenderer(r.ctx, jinja.NewRun(r.ctx), n)
		p.parsing = true
		if n.kind != seedResource && extension(n.path) != ".py" {
			if t, _, err := r.w.nodeTemplate(n); err == nil {
				_, _ = p.run.Render(t, p) // a fault is reported when the node itself is rendered
			}
		}
		for _, l := range p.config.inline {
			for _, s := range l {
				jinja.Freeze(s.value)
			}
		}
		n.parsed = parsed{p.config, p.used}
	})
	return n.parsed
}

// A listing is one of the graph's maps from unique identifiers to resources.
type listing[T any] struct {
	ids   []string
	items []T
	byID  map[string]T
}

func (l *listing[T]) add(id string, item T) {
	if l.byID == nil {
		l.byID = map[string]T{}
	}
	l.ids, l.items, l.byID[id] = append(l.ids, id), append(l.items, item), item
}

func (l *listing[T]) record(view func(T) *record) *record {
	return &record{
		keys: func() []string { return l.ids },
		lookup: func(id string) (jinja.Value, bool) {
			if item, ok := l.byID[id]; ok {
				return view(item), true
			}
			return nil, false
		},
		values: func() *jinja.List { return listOf(l.items, func(item T) jinja.Value { return view(item) }) },
	}
}

func (r *renderer) graphRecord() *record {
	return fields([]string{"nodes", "sources", "exposures", "metrics", "groups"}, func(key string) jinja.Value {
		switch {
		case r.parsing || r.node == nil:
			return &jinja.Dict{}
		case key == "nodes":
			return r.w.graphNodes.record(r.nodeRecord)
		case key == "sources":
			return r.w.sources.record(r.sourceRecord)
		}
		return unknown("graph." + key + " is only known when dbt runs")
	})
}

const sharedKeys = "name resource_type unique_id package_name fqn path original_file_path relation_name " +
	"database schema description columns config meta tags "

var (
	nodeKeys   = strings.Fields(sharedKeys + "alias version depends_on refs sources raw_code batch")
	sourceKeys = strings.Fields(sharedKeys + "source_name identifier loader source_meta")
	columnKeys = strings.Fields("name description data_type quote meta tags config")
)

func (r *renderer) nodeRecord(n *node) *record {
	return fields(nodeKeys, func(key string) jinja.Value {
		switch key {
		case "name":
			return n.name
		case "unique_id":
			return n.id
		case "resource_type":
			return string(n.kind)
		case "package_name":
			return n.pkg.name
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
		case "config":
			return r.configRecord(n.kind, r.parsedForm(n).config)
		case "meta", "tags":
			return r.merged(r.parsedForm(n).config, key)
		case "alias":
			return cmp.Or(knownString(r.merged(r.parsedForm(n).config, key)), n.relation.identifier)
		case "depends_on":
			return fields([]string{"nodes"}, func(string) jinja.Value { return uniqueIDs(n, r.parsedForm(n).used) })
		}
		return r.declaredField(n.entry, n.relation, key)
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

func (r *renderer) sourceRecord(s *sourceTable) *record {
	return fields(sourceKeys, func(key string) jinja.Value {
		switch key {
		case "name":
			return s.name
		case "unique_id":
			return s.uniqueID()
		case "resource_type":
			return string(sourceResource)
		case "package_name":
			return s.pkg.name
		case "source_name":
			return s.source.Name
		case "identifier":
			return s.relation.identifier
		case "loader":
			return s.source.Loader
		case "config":
			return r.configRecord(sourceResource, s.config)
		case "meta", "source_meta":
			return r.merged(s.config, "meta")
		case "tags":
			return r.merged(s.config, key)
		}
		return r.declaredField(s.entry, s.relation, key)
	})
}

// declaredField returns the fields that nodes and sources get in the same way.
func (r *renderer) declaredField(entry yamlmap.Node, rel *relation, key string) jinja.Value {
	switch key {
	case "relation_name":
		return r.use(rel).sql
	case "database", "schema":
		v, _ := r.use(rel).Attr(key)
		return v
	case "description":
		return entry.Get(key).String()
	case "columns":
		return r.columnsOf(entry)
	}
	return unknown("a node's " + key + " is only known when dbt runs")
}

// columnsOf is remembered, because templates ask for it once for each column.
func (r *renderer) columnsOf(entry yamlmap.Node) *jinja.Dict {
	if r.columns == nil || r.columnsEntry != entry {
		r.columns, r.columnsEntry = &jinja.Dict{}, entry
		for _, column := range entry.Get("columns").Items() {
			r.columns.Set(column.Get("name").String(), r.columnRecord(column))
		}
	}
	return r.columns
}

func (r *renderer) columnRecord(column yamlmap.Node) *record {
	return fields(columnKeys, func(key string) jinja.Value {
		c := configuration{declared: propertyLayers(column)}
		switch key {
		case "name", "description":
			return column.Get(key).String()
		case "meta", "tags":
			return r.merged(c, key)
		case "config":
			return r.configRecord("column", c)
		}
		return r.value(column.Get(key))
	})
}
