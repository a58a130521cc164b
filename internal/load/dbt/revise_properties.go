package dbt

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// This file takes the edits of a property file that leave every name and setting as it was:
// comments, layout, descriptions, columns and tests.

// IsPropertyFile reports whether YAML in a project's source folders can be nothing else.
func IsPropertyFile(name string) bool {
	return (extension(name) == ".yml" || extension(name) == ".yaml") &&
		!slices.Contains([]string{ProjectFile, "packages.yml", "dependencies.yml", "vars.yml"}, path.Base(name))
}

// editedProperties is what some edited property files now say.
type editedProperties struct {
	files     map[*pkg][]propertyFile
	nodes     map[*node]properties
	sources   map[*sourceTable]*sourceTable
	exposures map[facts.Location]facts.Location
}

// rereadProperties reads the property files among the edited ones, and adds to changed the
// names of the documentation that differs.
func (r *reviser) rereadProperties(ctx context.Context, tree *source.Tree, edited map[string]*facts.File, changed map[string]bool) (e editedProperties, ok bool) {
	w := r.w
	e = editedProperties{map[*pkg][]propertyFile{}, map[*node]properties{}, map[*sourceTable]*sourceTable{}, map[facts.Location]facts.Location{}}
	for _, p := range w.packages {
		for i, was := range p.properties {
			if edited[was.path] == nil {
				continue
			}
			now := propertyFile{was.member, w.parseProperties(tree, was.path)}
			if r.hasOtherGap(was.path, was.gaps) || definesSnapshots(was.doc) || definesSnapshots(now.doc) ||
				!e.moveExposures(was.doc, now.doc) || !e.rereadSources(ctx, w, p, was, now, changed) {
				return e, false
			}
			if e.files[p] == nil {
				e.files[p] = slices.Clone(p.properties)
			}
			e.files[p][i] = now
		}
		if e.files[p] != nil && !e.rereadNodes(w, p, changed) {
			return e, false
		}
	}
	return e, ctx.Err() == nil
}

// definesSnapshots reports whether a property file says which nodes there are.
func definesSnapshots(doc yamlmap.Node) bool {
	return slices.ContainsFunc(doc.Get("snapshots").Items(), func(entry yamlmap.Node) bool { return entry.Get("relation").Exists() })
}

func (e editedProperties) moveExposures(was, now yamlmap.Node) bool {
	return slices.EqualFunc(was.Get("exposures").Items(), now.Get("exposures").Items(), func(a, b yamlmap.Node) bool {
		e.exposures[a.Get("name").Location()] = b.Get("name").Location()
		return a.Get("name").Exists() && sameSetUp(a, b)
	})
}

func (e editedProperties) rereadSources(ctx context.Context, w *workspace, p *pkg, was, now propertyFile, changed map[string]bool) bool {
	groups := now.doc.Get("sources").Items()
	if !slices.EqualFunc(was.doc.Get("sources").Items(), groups, func(a, b yamlmap.Node) bool {
		return sameSetUp(a, b, "tables") && slices.EqualFunc(a.Get("tables").Items(), b.Get("tables").Items(), func(x, y yamlmap.Node) bool { return sameSetUp(x, y) })
	}) {
		return false
	}
	var tables []*sourceTable
	for _, group := range groups {
		read, _ := w.readSource(ctx, p, now, group) // with the same settings, it has no new gap
		tables = append(tables, read...)
	}
	earlier := slices.DeleteFunc(slices.Clone(w.sources), func(s *sourceTable) bool { return s.pkg != p || s.entry.Path() != was.path })
	return slices.EqualFunc(earlier, tables, func(s, next *sourceTable) bool {
		if e.sources[s] = next; !sameDocumentation(s.entry, next.entry) {
			changed[documentationOf(s.uniqueID())] = true
		}
		return true
	})
}

// rereadNodes looks at all of a package's files, since a later entry for a node hides an earlier one.
func (e editedProperties) rereadNodes(w *workspace, p *pkg, changed map[string]bool) bool {
	next, declared := *p, map[resource]map[string]properties{}
	next.properties = e.files[p]
	for _, n := range w.nodes {
		if n.pkg != p || n.kind == snapshotResource && n.block == nil {
			continue
		}
		if declared[n.kind] == nil {
			declared[n.kind] = w.propertiesByFile(&next, n.kind)
		}
		now := declared[n.kind][n.stem()]
		if n.block != nil {
			now = declared[n.kind][n.name]
		}
		if now == n.properties {
			continue
		}
		if !sameSetUp(n.entry, now.entry, "name") || n.version != "" && !sameSetUp(n.entry, now.entry) {
			return false
		}
		if e.nodes[n] = now; !sameDocumentation(n.entry, now.entry) {
			changed[documentationOf(n.id)] = true
		}
	}
	return true
}

// sameSetUp reports whether two entries agree on all but their documentation and some other keys.
func sameSetUp(a, b yamlmap.Node, ignored ...string) bool {
	ignored = append(ignored, "description", "columns", "tests", "data_tests", "constraints")
	isIgnored := func(e yamlmap.Entry) bool { return slices.Contains(ignored, e.Key.String()) }
	return slices.EqualFunc(slices.DeleteFunc(a.Entries(), isIgnored), slices.DeleteFunc(b.Entries(), isIgnored), func(x, y yamlmap.Entry) bool {
		return x.Key.Equal(y.Key) && x.Value.Equal(y.Value)
	})
}

// sameDocumentation compares what the graph shows of two entries, but for their settings.
func sameDocumentation(a, b yamlmap.Node) bool {
	return a.Get("description").Equal(b.Get("description")) && a.Get("columns").Equal(b.Get("columns"))
}

// needsRendering reports whether a node's outcome can have more of an edited file in it than
// [workspace.document] puts there.
func (e editedProperties) needsRendering(n *node) bool {
	now, edited := e.nodes[n]
	return edited && (n.kind == seedResource || slices.ContainsFunc([]yamlmap.Node{now.entry, now.versionEntry}, func(entry yamlmap.Node) bool {
		return lendsPlaces(entry.Get("config")) || lendsPlaces(entry.Get("meta")) || lendsPlaces(entry.Get("tags"))
	}))
}

// lendsPlaces reports whether some settings have a hook, a template or a setting of ours,
// which are those that can be pointed at.
func lendsPlaces(n yamlmap.Node) bool {
	return jinja.HasTags(n.String()) || slices.ContainsFunc(n.Items(), lendsPlaces) || slices.ContainsFunc(n.Entries(), func(e yamlmap.Entry) bool {
		key := configKey(e.Key.String())
		return key == metaKey || strings.HasSuffix(key, "_hook") || lendsPlaces(e.Value)
	})
}

// applyProperties moves the workspace to the edited files, and declares again the tables of
// the sources and of the nodes that are not stale.
func (r *reviser) applyProperties(e editedProperties, stale []int, revision unit.Revision) {
	w := r.w
	for p, files := range e.files {
		for i, was := range p.properties {
			if was.doc != files[i].doc {
				w.forget(was.path)
			}
			if !p.installed && !slices.Equal(was.gaps, files[i].gaps) {
				r.replaceGaps(was.path, files[i].gaps, revision)
			}
		}
		p.properties = files
	}
	for s, next := range e.sources {
		s.entry, s.config, revision.Tables[s.table] = next.entry, next.config, next.table
	}
	maps.Copy(revision.Exposures, e.exposures)
	for i, n := range w.nodes {
		now, edited := e.nodes[n]
		if !edited {
			continue
		}
		n.properties = now
		n.config = w.configure(n.pkg, n.kind, n.fqn(), n.entry, n.versionEntry)
		if _, isStale := slices.BinarySearch(stale, i); !isStale {
			table := *r.outcomes[i].table
			w.document(&table, n)
			r.redeclare(i, &table, revision)
			r.outcomes[i].table, r.version.nodes[n.key()].table = &table, &table
		}
	}
}

// forget drops what was worked out from a YAML file, which would keep each of its versions alive.
func (w *workspace) forget(name string) {
	for _, known := range []*sync.Map{&w.templates, &w.columns} {
		for n := range known.Range {
			if n.(yamlmap.Node).Path() == name {
				known.Delete(n)
			}
		}
	}
}
