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

func (r *renderer) graphRecord() *record {
	if r.graph != nil {
		return r.graph
	}
	r.graph = fields("nodes sources exposures metrics groups", func(key string) jinja.Value {
		switch {
		case r.parsing || r.node == nil:
		case key == "nodes":
			nodes := slices.DeleteFunc(slices.Clone(r.w.nodes), func(n *node) bool { return n.switchedOff })
			return recordsByID(nodes, func(n *node) string { return n.id }, r.nodeRecord)
		case key == "sources":
			return recordsByID(r.w.sources, (*sourceTable).uniqueID, r.sourceRecord)
		default:
			return unknown("graph." + key + " is only known when dbt runs")
		}
		return &jinja.Dict{}
	})
	return r.graph
}

func recordsByID[T any](items []T, id func(T) string, convert func(T) *record) *record {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = id(item)
	}
	next := 0 // a loop asks for them in order
	return &record{
		keys: func() []string { return ids },
		lookup: func(key string) (jinja.Value, bool) {
			i := next
			if i >= len(ids) || ids[i] != key {
				i = slices.Index(ids, key)
			}
			if next = i + 1; i < 0 {
				return nil, false
			}
			return convert(items[i]), true
		},
	}
}

const sharedKeys = "name unique_id resource_type package_name fqn path original_file_path relation_name " +
	"database schema description columns config meta tags "

func (r *renderer) nodeRecord(n *node) *record {
	return fields(sharedKeys+"alias version depends_on refs sources raw_code batch", func(key string) jinja.Value {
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
			return fields("nodes", func(string) jinja.Value { return uniqueIDs(n, r.parsedForm(n).used) })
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
	return fields(sharedKeys+"source_name identifier loader source_meta", func(key string) jinja.Value {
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
		columns := &jinja.Dict{}
		for _, column := range entry.Get("columns").Items() {
			columns.Set(column.Get("name").String(), r.columnRecord(column))
		}
		return columns
	}
	return unknown("a node's " + key + " is only known when dbt runs")
}

func (r *renderer) columnRecord(column yamlmap.Node) *record {
	return fields("name description data_type quote meta tags config", func(key string) jinja.Value {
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
