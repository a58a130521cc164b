package dbt

import (
	"context"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Options say how a project is rendered.
type Options struct {
	Dialect ast.Dialect
	// Adapter is the type of the project's profile, such as "athena", if it is
	// known. Otherwise it follows the dialect.
	Adapter string
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
	// Schema, as schema or database.schema, replaces the target's own in the names of tables.
	Schema string
	// Recorded holds the names that dbt itself gave, by the unique identifier of each node and source.
	Recorded map[string]unit.Address
	// Sanitizers are macros that are rendered as SQL calls of their own name.
	Sanitizers []string
}

// A workspace is a project and its packages, as their YAML and macros declare
// them. Rendering reads it and never changes it.
type workspace struct {
	tree    *source.Tree
	opts    Options
	adapter string // target.type; empty if not known
	target  target // the one on which tables are named

	// installable is set if the project is a package for others to install. They set its
	// variables, so a model that a variable switches off is checked all the same.
	installable bool

	root     *pkg
	packages []*pkg // the root first
	byName   map[string]*pkg
	missing  []string // the packages that are declared and not installed

	nodes        []*node
	nodesByName  map[string][]*node
	sources      []*sourceTable
	sourceByName map[string][]*sourceTable
	relations    map[string]bool // the keys of Variant.Refs that are taken

	properties  *sync.Map // as in Project
	templates   sync.Map  // yamlmap.Node to func() (*jinja.Template, error)
	columns     sync.Map  // a yamlmap.Node to its columns in the graph
	certainties sync.Map  // a yamlText to its value
	parses      sync.Map  // a *node to func() parsed
	graph       func() jinja.Value
	places      sync.Map // a placeKey to its address
	json        jinja.JSONCache
	// scratch is of *jinja.Scratch. It is a pointer because the runtime keeps a pool alive for two
	// collections, and with it whatever the pool is a field of.
	scratch *sync.Pool

	cache       *Cache   // may be nil
	sharedNames sync.Map // the set of names that any node's outcome can depend on

	gaps    []facts.Gap
	notices []string
}

// Load reads and renders the project. What cannot be read is a gap in the result,
// so the only error is the context's. The cache may be nil.
func (p *Project) Load(ctx context.Context, opts Options, cache *Cache) (unit.Set, error) {
	if p.skeleton {
		return unit.Set{Notices: []string{p.Dir + " is a template for dbt projects, and is not checked"}}, nil
	}
	w := &workspace{
		tree: p.tree, properties: p.properties, opts: opts, cache: cache, adapter: adapterType(opts),
		installable:  len(p.harnesses) > 0 && len(opts.Vars) == 0,
		byName:       map[string]*pkg{},
		nodesByName:  map[string][]*node{},
		sourceByName: map[string][]*sourceTable{},
		relations:    map[string]bool{},
		scratch:      new(sync.Pool),
	}
	w.graph = sync.OnceValue(w.buildGraph)
	w.addPackages(p)
	w.target = w.chooseTarget(p)
	for _, pkg := range w.packages {
		pkg.macros, pkg.macroGaps = w.readMacros(ctx, w.tree, pkg)
		w.report(pkg, pkg.macroGaps...)
		w.readProperties(ctx, pkg)
	}
	for _, pkg := range w.packages {
		w.addSources(ctx, pkg)
		w.addNodes(ctx, pkg)
	}
	outcomes := w.renderAll(ctx)
	if err := ctx.Err(); err != nil {
		return unit.Set{}, err
	}
	l := w.link(outcomes)
	if cache != nil {
		l.set.Revise = (&reviser{l, cache.projects[w.root.dir], outcomes}).revise
	}
	return l.set, nil
}

// report records gaps in a package's YAML or macros, unless someone else wrote it.
func (w *workspace) report(p *pkg, gaps ...facts.Gap) {
	if !p.installed {
		w.gaps = append(w.gaps, gaps...)
	}
}
