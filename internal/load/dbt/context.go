package dbt

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Lookup supplies dbt's context to a template or macro of package from.
func (r *renderer) Lookup(from, name string) (jinja.Value, bool) {
	r.note(name)
	r.askedNode = r.askedNode || name == "this" || name == "model" || name == "config" || name == "builtins"
	if m := r.meanings.find(from, name); m != nil {
		return m.value, m.found
	}
	v, found := r.replacement(from, name)
	if !found {
		// Properties are not kept: they can change during a run, and some note that they were read.
		if v, ok := r.property(name); ok {
			return v, true
		}
		if f := r.function(name); f != nil {
			v, found = f, true
		} else {
			v, found = r.namespace(name)
		}
	}
	r.meanings.add(meaning{from, name, v, found})
	return v, found
}

// replacement returns the meanings of a name that come before dbt's properties and functions.
func (r *renderer) replacement(from, name string) (jinja.Value, bool) {
	if (name == "ref" || name == "source") && r.w.root.macros[name] != nil {
		return r.w.root.macros[name], true
	}
	if v, ok := r.builtin(name); ok {
		return v, true
	}
	if from == standInPackage {
		if v, ok := r.standInHelper(name); ok {
			return v, true
		}
	}
	return r.macro(from, name)
}

// builtin returns the names whose meaning the analysis rests on, so that a
// project's macro does not simply replace them.
func (r *renderer) builtin(name string) (jinja.Value, bool) {
	switch name {
	case "ref":
		return jinja.Func(r.ref), true
	case "source":
		return jinja.Func(r.source), true
	case "config":
		return configFunc{r}, true
	case "var":
		return varFunc{r}, true
	case "env_var":
		return jinja.Func(envVar), true
	case "is_incremental":
		return jinja.Func(func(*jinja.Call) (jinja.Value, error) { return r.isIncremental(), nil }), true
	case "should_full_refresh":
		return jinja.Func(func(*jinja.Call) (jinja.Value, error) { return r.isFullRefresh(), nil }), true
	}
	return nil, false
}

// original returns what a name means in dbt's context before any macro replaces it.
func (r *renderer) original(name string) (jinja.Value, bool) {
	if v, ok := r.builtin(name); ok {
		return v, true
	}
	if f := r.function(name); f != nil {
		return f, true
	}
	return r.property(name)
}

func (r *renderer) property(name string) (jinja.Value, bool) {
	switch name {
	case "execute":
		r.pastParsing = true
		return !r.parsing, true
	case "target":
		return r.target(), true
	case "adapter":
		return &object{r.adapterAttr}, true
	case "api":
		return &object{r.apiAttr}, true
	case "exceptions":
		return &object{exceptionsAttr}, true
	case "flags":
		return &object{r.flag}, true
	case "graph":
		if r.parsing {
			return graphOf(&jinja.Dict{}, &jinja.Dict{}), true
		}
		r.pastParsing = true
		return r.w.graph(), true
	case "builtins":
		return &object{r.original}, true
	case "context":
		return &record{
			keys:   func() []string { return []string{"context"} },
			lookup: func(key string) (jinja.Value, bool) { return r.Lookup(r.pkg.name, key) },
		}, true
	case "project_name":
		return r.w.root.name, true
	case "dbt_version":
		return "1.10.0", true
	case "invocation_id", "invocation_args_dict", "run_started_at", "thread_id", "selected_resources", "dbt_metadata_envs", "database", "schema":
		return unknown(name + " is only known when dbt runs"), true
	}
	switch {
	case r.node != nil && name == "this":
		return r.this(), true
	case r.node != nil && name == "model":
		return r.w.nodeRecord(r.node, func(aspect) parsed { return parsed{r.config, r.used} }), true
	}
	return nil, false
}

func (r *renderer) function(name string) jinja.Func {
	switch name {
	case "run_query":
		return r.runQuery
	case "statement":
		return r.statement
	case "load_result", "get_columns_in_query", "get_column_schema_from_query":
		return needsWarehouse(name)
	case "get_columns_in_relation":
		return r.columnsInRelation
	case "load_relation", "load_cached_relation":
		return func(c *jinja.Call) (jinja.Value, error) { return r.ifBuilt(c.ArgOr(0, "relation", nil)), nil }
	case "log", "print", "debug", "doc", "set_sql_header", "store_result", "noop_statement", "write":
		return returning("")
	case "render":
		return r.renderString
	case "function":
		return func(c *jinja.Call) (jinja.Value, error) { return c.ArgOr(len(c.Args)-1, "", ""), nil }
	case "set", "set_strict":
		return whenKnown(toSet)
	case "zip", "zip_strict":
		return whenKnown(zip)
	case "tojson", "toyaml": // JSON is YAML
		return whenKnown(toJSON)
	case "fromjson":
		return whenKnown(r.fromJSON)
	case "fromyaml":
		return whenKnown(r.fromYAML)
	case "local_md5":
		return whenKnown(func(c *jinja.Call) (jinja.Value, error) {
			return fmt.Sprintf("%x", md5.Sum([]byte(jinja.Str(c.ArgOr(0, "value", ""))))), nil
		})
	}
	return nil
}

func needsWarehouse(name string) jinja.Func {
	return returning(jinja.Unknown{Reason: name + " needs the warehouse"})
}

// whenKnown makes a function give an unknown result for an unknown argument.
func whenKnown(f jinja.Func) jinja.Func {
	return func(c *jinja.Call) (jinja.Value, error) {
		if u, ok := firstUnknown(c.Args...); ok {
			return jinja.Unknown{Reason: u.Reason}, nil
		}
		return f(c)
	}
}

func toSet(c *jinja.Call) (jinja.Value, error) {
	if items, ok := jinja.Items(c.ArgOr(0, "value", jinja.Tuple{})); ok {
		return jinja.NewSet(items...), nil
	}
	return c.ArgOr(1, "default", nil), nil
}

func zip(c *jinja.Call) (jinja.Value, error) {
	var rows []jinja.Tuple
	for i, arg := range c.Args {
		items, ok := jinja.Items(arg)
		if !ok {
			return c.ArgOr(-1, "default", nil), nil
		}
		if i == 0 {
			rows = make([]jinja.Tuple, len(items))
		}
		rows = rows[:min(len(rows), len(items))]
		for j := range rows {
			rows[j] = append(rows[j], items[j])
		}
	}
	return listOf(rows, func(row jinja.Tuple) jinja.Value { return row }), nil
}

func toJSON(c *jinja.Call) (jinja.Value, error) {
	if s, err := jinja.ToJSON(c.ArgOr(0, "value", nil), spells(c.ArgOr(2, "sort_keys", nil), true)); err == nil {
		return s, nil
	}
	return c.ArgOr(1, "default", unknown("the value could not be written as JSON")), nil
}

func (r *renderer) fromJSON(c *jinja.Call) (jinja.Value, error) {
	if v, err := r.w.json.FromJSON(jinja.Str(c.ArgOr(0, "string", ""))); err == nil {
		return v, nil
	}
	return c.ArgOr(1, "default", nil), nil
}

func (r *renderer) fromYAML(c *jinja.Call) (jinja.Value, error) {
	if doc, err := yamlmap.Parse(&facts.File{Text: jinja.Str(c.ArgOr(0, "value", ""))}); err == nil {
		return r.value(doc), nil
	}
	return c.ArgOr(1, "default", nil), nil
}

func (r *renderer) renderString(c *jinja.Call) (jinja.Value, error) {
	t, err := jinja.Parse(c.Text(c.ArgOr(0, "string", "")), jinja.Options{Package: c.Package()})
	if err != nil {
		return nil, err
	}
	text, err := r.run.Render(t, r)
	return &text, err
}

func exceptionsAttr(name string) (jinja.Value, bool) {
	if strings.HasPrefix(name, "warn") {
		return returning(""), true
	}
	return jinja.Func(func(c *jinja.Call) (jinja.Value, error) {
		message := strings.Join(strings.Fields(jinja.Str(c.ArgOr(0, "msg", name))), " ")
		return nil, jinja.Raise("the template raises an error: " + message)
	}), true
}

// flag describes an ordinary dbt run.
func (r *renderer) flag(name string) (jinja.Value, bool) {
	switch name {
	case "FULL_REFRESH":
		return r.isFullRefresh(), true
	case "WHICH":
		if r.kind() == snapshotResource {
			return "snapshot", true
		}
		return "run", true
	case "EMPTY", "STORE_FAILURES":
		return false, true
	}
	return unknown("flags." + name + " is only known when dbt runs"), true
}

func (r *renderer) target() *record {
	keys := func() []string { return []string{"name", "type", "profile_name", "database", "schema", "threads"} }
	known := cmp.Or(r.naming, &target{name: r.w.opts.Target})
	return &record{keys: keys, lookup: func(key string) (jinja.Value, bool) {
		r.askedTarget = true
		switch key {
		case "name", "target_name":
			return knownOr(known.name, "target.name is not known: give it with --target"), true
		case "type":
			return knownOr(r.w.adapter, "target.type is not known: give it with --dialect"), true
		case "database", "dbname", "project", "catalog":
			return knownOr(known.database, "target."+key+" depends on the profile"), true
		case "schema", "dataset":
			return knownOr(known.schema, "target."+key+" depends on the profile"), true
		case "profile_name":
			return cmp.Or(r.w.root.profile, r.w.root.name), true
		}
		return unknown("target." + key + " depends on the profile"), true
	}}
}
