package dbt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A renderer is the state of one run over one node, and is its templates' host.
type renderer struct {
	w      *workspace
	run    *jinja.Run
	pkg    *pkg
	node   *node // nil for a value in YAML that belongs to no node
	config configuration
	names  map[string]bool // as in node
	// forGraph is set if its result is compared after an edit, and so it notes no names: see sameInGraph.
	forGraph bool

	parsing bool // as when dbt parses a project: execute is false and graph is empty
	probing bool // relations have two columns: see listing.go
	decided bool // the two builds can differ
	// naming is set while the name of a table is worked out: see naming.go.
	naming *target

	// These show whether config() was called as dbt's parser would call it: see parseConfig.
	configured   bool // the configuration is final, and config() does nothing
	pastParsing  bool // something was read that the parser would see differently
	configLate   bool // config() came after that
	askedTarget  bool
	configVaries bool // config() came after something that depends on the target, or is not known

	askedNode     bool // something was read that differs from one node to the next
	inProjectFile bool // a setting in dbt_project.yml is being rendered
	vars          map[string]jinja.Value
	meanings      meanings
	askedVariable bool
	nesting       int
	used          []*relation
	queries       []source.Text // what run_query was given
	listings      []listing
	refusal       error // the first error that a hook raised
}

func (w *workspace) newRenderer(run *jinja.Run, n *node) *renderer {
	return &renderer{w: w, run: run, pkg: n.pkg, node: n, config: n.config, names: n.names}
}

// yamlRenderer returns a renderer for values in YAML. Its run's own limits bound
// the little that it does, so it needs no context.
func (w *workspace) yamlRenderer(p *pkg) *renderer {
	return &renderer{w: w, run: jinja.NewRun(context.Background()), pkg: p, parsing: true}
}

func (r *renderer) kind() resource {
	if r.node == nil {
		return modelResource
	}
	return r.node.kind
}

// An outcome is all that is learnt from a node's own file.
type outcome struct {
	at       facts.Location
	disabled bool
	variants []unit.Variant // without their Refs
	gaps     []facts.Gap
	// table lacks its Parents, which are among used.
	table       *unit.Table
	settingGaps []facts.Gap
	used        []*relation
	alwaysUsed  []*relation // in every variant
	// inline is what its calls of config() set. If that can depend on the target,
	// configuredBy is the template that makes them.
	inline       []layer
	configuredBy *jinja.Template
}

// evaluate depends on nothing but the workspace and the node's file.
func (w *workspace) evaluate(ctx context.Context, tree *source.Tree, n *node) outcome {
	switch {
	case n.kind == seedResource:
		return w.newRenderer(jinja.NewRun(ctx), n).readSeed()
	case extension(n.path) == ".py":
		return w.newRenderer(jinja.NewRun(ctx), n).readPython()
	}
	t, at, err := w.nodeTemplate(tree, n)
	if err != nil {
		return w.newRenderer(jinja.NewRun(ctx), n).unrendered(at, gapOf(err, at))
	}
	var o outcome
	if err := fault.Catch(func() { o = w.explore(ctx, n, t, at) }); err != nil {
		return w.newRenderer(jinja.NewRun(ctx), n).unrendered(at, gapOf(err, at))
	}
	return o
}

// unrendered returns the outcome of a node that has no SQL, from its YAML alone.
func (r *renderer) unrendered(at facts.Location, gaps ...facts.Gap) outcome {
	o := outcome{at: at, gaps: gaps, used: r.used, alwaysUsed: r.used, inline: r.config.inline, disabled: r.node.switchedOff}
	o.table, o.settingGaps = r.table(at, r.address())
	return o
}

// disabled reports whether YAML switches a resource off for every target.
func (w *workspace) disabled(p *pkg, c configuration) bool {
	enabled := c.last("enabled").yaml
	optional := w.installable && p == w.root && strings.Contains(enabled.String(), "var")
	return !optional && spells(w.certain(p, enabled), false)
}

// A rendering is the result of one run.
type rendering struct {
	unit.Variant
	by       *renderer
	disabled bool
}

func (w *workspace) takeScratch() *jinja.Scratch {
	if scratch, ok := w.scratch.Get().(*jinja.Scratch); ok {
		return scratch
	}
	return &jinja.Scratch{}
}

// renderings returns the variants of a template, and whether its configuration can vary.
func (w *workspace) renderings(ctx context.Context, n *node, t *jinja.Template, probing bool) (found jinja.Exploration[rendering], configVaries bool) {
	var refused []rendering
	scratch := w.takeScratch()
	defer w.scratch.Put(scratch)
	found = jinja.ExploreWith(ctx, scratch, func(run *jinja.Run) (rendering, error) {
		r := w.newRenderer(run, n)
		r.probing = probing
		result, err := r.render(t)
		configVaries = configVaries || r.configVaries
		if err == nil && result.by.refusal != nil {
			refused = append(refused, result)
			return result, result.by.refusal
		}
		return result, err
	}, sameRendering)
	if len(found.Variants) == 0 && len(refused) > 0 { // a hook always raises an error, and the model is still worth reading
		found.Variants = refused[:1]
	}
	return found, configVaries
}

func (w *workspace) explore(ctx context.Context, n *node, t *jinja.Template, at facts.Location) outcome {
	found, configVaries := w.renderings(ctx, n, t, false)
	enabled := slices.DeleteFunc(slices.Clone(w.listAsStars(ctx, n, t, found.Variants)), func(r rendering) bool { return r.disabled })
	var gaps []facts.Gap
	for _, err := range found.Errors {
		// A model may refuse a full refresh, and then has no such build.
		if !err.Raised || !slices.ContainsFunc(enabled, func(r rendering) bool { return r.Incremental }) {
			gaps = append(gaps, gapOf(err, at))
		}
	}
	if len(enabled) == 0 {
		o := w.newRenderer(jinja.NewRun(ctx), n).unrendered(at, gaps...)
		o.disabled, o.configuredBy = len(found.Variants) > 0 && len(gaps) == 0, t
		return o
	}
	o := outcome{at: at, gaps: append(gaps, found.Unexplored...), alwaysUsed: usedByAll(enabled), inline: enabled[0].by.config.inline}
	if configVaries {
		o.configuredBy = t
	}
	built := enabled[0].by.address()
	for _, r := range enabled[1:] {
		built = built.or(r.by.address())
	}
	o.table, o.settingGaps = enabled[0].by.table(at, built)
	for _, r := range enabled {
		o.variants = append(o.variants, r.Variant)
		if r.Build.Materialized == "incremental" && !r.by.decided {
			r.Incremental = true
			o.variants = append(o.variants, r.Variant)
		}
		o.used = append(o.used, r.by.used...)
	}
	return o
}

func (r *renderer) render(t *jinja.Template) (rendering, error) {
	sql, err := r.run.Render(t, r)
	if !r.configured && (r.configLate || r.pastParsing && mayConfigureUnlessExecuting(t)) {
		again := r.w.newRenderer(r.run, r.node)
		again.config, again.configured, again.probing = r.parseConfig(t), true, r.probing
		return again.render(t)
	}
	r.configured = true
	hasSQL := err == nil && strings.TrimSpace(sql.String) != ""
	if spells(r.setting("enabled"), false) && (!hasSQL || !r.optional()) { // the faults of a disabled node don't matter
		return rendering{by: r, disabled: true}, nil
	}
	if err != nil {
		return rendering{}, err
	}
	v := unit.Variant{SQL: separateNames(r.nameInlined(sql), r.w.opts.Dialect)}
	if r.node.kind != analysisResource {
		r.probing = false // a hook keeps its holes
		v.Build = r.build()
		v.Merge = r.mergeColumns(v.Build)
		if v.Build.Materialized != "ephemeral" {
			v.PreHooks, v.PostHooks = r.hooks("pre_hook"), r.hooks("post_hook")
		}
		v.Incremental = r.decided && v.Build.Materialized == "incremental" && r.run.Decide(incrementalRun)
	}
	return rendering{Variant: v, by: r}, nil
}

// parseConfig returns the configuration as dbt's parser finds it. dbt renders a file
// twice, and only the calls of config() in the first count, when execute and
// is_incremental() are false. Most files configure first, and need no second run here.
func (r *renderer) parseConfig(t *jinja.Template) configuration {
	parser := r.w.newRenderer(r.run, r.node)
	parser.parsing = true
	if _, err := r.run.Render(t, parser); err != nil && len(parser.config.inline) == 0 {
		return r.config
	}
	r.configVaries = r.configVaries || parser.configVaries
	return parser.config
}

// mayConfigureUnlessExecuting reports whether a call of config() could lie in a branch
// that only the parser takes.
func mayConfigureUnlessExecuting(t *jinja.Template) bool {
	_, rest, _ := strings.Cut(t.Source(), "execute")
	return strings.Contains(rest, "config")
}

// optional reports whether it is up to a package's users to enable the node.
func (r *renderer) optional() bool {
	enabled := r.config.last("enabled")
	return r.w.installable && r.pkg == r.w.root && r.askedVariable &&
		enabled.yaml.Value() != false && !literallyDisabled.MatchString(strings.ToLower(enabled.call.Text()))
}

// literallyDisabled is for text in lower case, in which its first word is quick to find.
var literallyDisabled = regexp.MustCompile(`enabled['"]?\s*[=:]\s*false\s*[,)}]`)

func sameRendering(a, b rendering) bool {
	return a.disabled == b.disabled && a.Incremental == b.Incremental && a.SQL.String == b.SQL.String &&
		sameEffect(a.PreHooks, b.PreHooks) && sameEffect(a.PostHooks, b.PostHooks) && reflect.DeepEqual(a.Build, b.Build) &&
		reflect.DeepEqual(a.Merge, b.Merge) && sameSnapshotAddress(a.by, b.by)
}

// sameEffect ignores grants and the like, which often depend on the target.
func sameEffect(a, b []source.Text) bool {
	if slices.EqualFunc(a, b, func(x, y source.Text) bool { return x.String == y.String }) {
		return true
	}
	effects := func(hooks []source.Text) (sql []string) {
		for _, hook := range hooks {
			if !onlyAdministers(hook) {
				sql = append(sql, hook.String)
			}
		}
		return sql
	}
	return slices.Equal(effects(a), effects(b))
}

// gapOf places an error in the file that was being rendered, and names the macro's
// line if it arose in one.
func gapOf(err error, fallback facts.Location) facts.Gap {
	e, ok := errors.AsType[*jinja.Error](err)
	if !ok {
		return facts.Gap{Location: fallback, Reason: err.Error()}
	}
	gap := facts.Gap{Location: cmp.Or(e.Site(), fallback), Reason: e.Reason}
	if gap.Location.File != fallback.File {
		gap.Location = fallback
	}
	if e.At.IsValid() && e.At.File != gap.Location.File {
		gap.Reason = fmt.Sprintf("%s (at %s)", e.Reason, e.At)
	}
	return gap
}
