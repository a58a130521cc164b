package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A setting is one key of a configuration. One from YAML is rendered only when it
// is needed, and as part of a model's variant, since it can depend on the target.
type setting struct {
	yaml  yamlmap.Node
	value jinja.Value    // if it came from config()
	call  facts.Location // likewise
}

// isSet is false for a key that is absent, or set to none.
func (s setting) isSet() bool { return s.value != nil || s.yaml.Exists() && s.yaml.Value() != nil }

// A layer is the settings written in one place. Most have one or two, so it is no map.
type layer []keyedSetting

type keyedSetting struct {
	key string
	setting
}

// get returns the last setting of a key.
func (l layer) get(key string) (setting, bool) {
	for _, s := range slices.Backward(l) {
		if s.key == key {
			return s.setting, true
		}
	}
	return setting{}, false
}

// configKey returns the one spelling of a key that has several.
func configKey(key string) string {
	return strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(key, "+")), "-hook", "_hook")
}

// propertyLayers returns the settings of an entry in a property file.
func propertyLayers(entry yamlmap.Node) []layer {
	var layers []layer
	for _, key := range []string{"meta", "tags"} {
		if n := entry.Get(key); n.Exists() {
			layers = append(layers, layer{{key, setting{yaml: n}}})
		}
	}
	if entries := entry.Get("config").Entries(); len(entries) > 0 {
		l := make(layer, len(entries))
		for i, e := range entries {
			l[i] = keyedSetting{configKey(e.Key.String()), setting{yaml: e.Value}}
		}
		layers = append(layers, l)
	}
	return layers
}

// A scope is a level of the project file's tree of packages, folders and names.
type scope struct {
	settings layer
	children map[string]*scope
}

func readScopes(project yamlmap.Node) map[resource]*scope {
	scopes := map[resource]*scope{}
	for _, kind := range []resource{modelResource, snapshotResource, seedResource, analysisResource, sourceResource} {
		scopes[kind] = readScope(project.Get(kind.plural()))
	}
	return scopes
}

func readScope(n yamlmap.Node) *scope {
	s := &scope{children: map[string]*scope{}}
	for _, e := range n.Entries() {
		key := e.Key.String()
		nested := e.Value.Kind() == yamlmap.Map && !strings.HasPrefix(key, "+")
		if nested {
			s.children[key] = readScope(e.Value)
		}
		if e.Value.Exists() && !nested || takesMap(configKey(key)) {
			s.settings = append(s.settings, keyedSetting{configKey(key), setting{yaml: e.Value}})
		}
	}
	return s
}

// takesMap reports whether a key with a map under it is a setting even without a plus.
func takesMap(key string) bool {
	switch key {
	case "meta", "pre_hook", "post_hook", "column_types", "snapshot_meta_column_names":
		return true
	}
	return false
}

// layers returns the settings along a fully qualified name, outermost first.
func (s *scope) layers(fqn []string) []layer {
	var layers []layer
	for i := 0; s != nil; i++ {
		if len(s.settings) > 0 {
			layers = append(layers, s.settings)
		}
		if i == len(fqn) {
			break
		}
		s = s.children[fqn[i]]
	}
	return layers
}

// A configuration is a resource's layers, from the weakest to the strongest.
type configuration struct {
	declared  []layer // its package's project file, then its properties
	inline    []layer // its calls of config()
	overrides []layer // the root project's file, if it belongs to a package
}

func (w *workspace) configure(p *pkg, kind resource, fqn []string, entries ...yamlmap.Node) configuration {
	c := configuration{declared: p.scopes[kind].layers(fqn)}
	for _, entry := range entries {
		c.declared = append(c.declared, propertyLayers(entry)...)
	}
	if p != w.root {
		c.overrides = w.root.scopes[kind].layers(fqn)
	}
	return c
}

// all returns each setting of a key, the weakest first.
func (c configuration) all(key string) []setting {
	var settings []setting
	for _, layers := range [][]layer{c.declared, c.inline, c.overrides} {
		for _, l := range layers {
			if s, ok := l.get(key); ok {
				settings = append(settings, s)
			}
		}
	}
	return settings
}

// last returns the setting of a key that wins, which is zero if there is none.
func (c configuration) last(key string) setting {
	for _, layers := range [...][]layer{c.overrides, c.inline, c.declared} {
		for _, l := range slices.Backward(layers) {
			if s, ok := l.get(key); ok {
				return s
			}
		}
	}
	return setting{}
}

func (c configuration) keys() []string {
	keys := []string{"enabled", "materialized", "meta", "tags"}
	for _, l := range slices.Concat(c.declared, c.inline, c.overrides) {
		for _, s := range l {
			keys = append(keys, s.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A scalarFunc returns the value of a YAML scalar, and renders any Jinja in it.
type scalarFunc = func(yamlmap.Node) jinja.Value

func (s setting) render(scalar scalarFunc) jinja.Value {
	if s.yaml.Exists() {
		return convert(s.yaml, scalar)
	}
	return s.value
}

// merged returns the value of a key: tags add up, meta merges by key, and for
// all else the strongest setting wins.
func (c configuration) merged(key string, scalar scalarFunc) jinja.Value {
	switch key {
	case "tags":
		tags := jinja.NewList()
		for _, s := range c.all(key) {
			tags.Items = append(tags.Items, oneOrMany(s.render(scalar))...)
		}
		return tags
	case "meta", "snapshot_meta_column_names":
		merged := &jinja.Dict{}
		for _, s := range c.all(key) {
			dict, ok := s.render(scalar).(*jinja.Dict)
			if ok && merged.Len() == 0 && s.yaml.Exists() {
				merged = dict // it is new, and so needs no copy
			} else if ok {
				for k, v := range dict.All() {
					merged.Set(k, v)
				}
			}
		}
		return merged
	}
	return c.last(key).render(scalar)
}

// setting returns the value of a key for the node being rendered, or nil.
func (r *renderer) setting(key string) jinja.Value { return r.config.merged(key, r.scalar) }

func (r *renderer) materialized() string {
	if r.node == nil {
		return ""
	}
	return r.config.materialized(r.node.kind, r.scalar)
}

func (c configuration) materialized(kind resource, scalar scalarFunc) string {
	if kind != modelResource {
		return string(kind)
	}
	return cmp.Or(knownString(c.merged("materialized", scalar)), "view")
}

// value returns a key as templates read it.
func (c configuration) value(kind resource, key string, scalar scalarFunc) (jinja.Value, bool) {
	switch key {
	case "materialized":
		return c.materialized(kind, scalar), true
	case "enabled":
		return !spells(c.merged(key, scalar), false), true
	}
	v := c.merged(configKey(key), scalar)
	return v, v != nil
}

// configValue returns a key of the node's own configuration as templates read it.
func (r *renderer) configValue(key string) (jinja.Value, bool) {
	return r.config.value(r.kind(), key, r.scalar)
}
