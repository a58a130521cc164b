package dbt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// maxNesting bounds how many YAML values can wait on each other, as variables can.
const maxNesting = 16

func unknown(reason string) jinja.Unknown { return jinja.Unknown{Reason: reason, ID: reason} }

// plain returns a string that is needed before there is a project, such as one of
// its paths. It is empty if it cannot be known.
func plain(n yamlmap.Node) string {
	w := &workspace{root: &pkg{layout: &layout{}}}
	return w.text(w.root, n)
}

// certain returns a YAML value if it is the same for every target, and otherwise nil.
// The caller must not change it.
func (w *workspace) certain(p *pkg, n yamlmap.Node) jinja.Value {
	if !jinja.HasTags(n.String()) {
		return n.Value()
	}
	// Hundreds of tests can be switched on by the same text.
	key := yamlText{p, n.String(), isInProjectFile(n)}
	v, known := w.certainties.Load(key)
	if !known {
		v, _ = w.certainties.LoadOrStore(key, w.agreedValue(p, n))
	}
	return v
}

// A yamlText is all that the value of a string in YAML depends on, outside any model's run.
type yamlText struct {
	pkg           *pkg
	text          string
	inProjectFile bool
}

// agreedValue renders a string under each outcome of its unknown conditions.
func (w *workspace) agreedValue(p *pkg, n yamlmap.Node) jinja.Value {
	found := jinja.Explore(context.Background(), func(run *jinja.Run) (jinja.Value, error) {
		r := &renderer{w: w, pkg: p, run: run, parsing: true}
		return r.value(n), nil
	}, func(a, b jinja.Value) bool { return jinja.Str(a) == jinja.Str(b) })
	if len(found.Variants) != 1 {
		return nil
	}
	if _, ok := jinja.AsUnknown(found.Variants[0]); ok {
		return nil
	}
	return found.Variants[0]
}

// text is like certain, for a value that is a name.
func (w *workspace) text(p *pkg, n yamlmap.Node) string {
	if !jinja.HasTags(n.String()) {
		return n.String()
	}
	return knownString(w.certain(p, n))
}

// template parses a YAML string once, however many models use it.
func (w *workspace) template(n yamlmap.Node) (*jinja.Template, error) {
	parse, ok := w.templates.Load(n)
	if !ok {
		parse, _ = w.templates.LoadOrStore(n, sync.OnceValues(func() (*jinja.Template, error) {
			return jinja.Parse(n.Text(), jinja.Options{})
		}))
	}
	return parse.(func() (*jinja.Template, error))()
}

// convert makes a new value of YAML, with a function for the scalars in it.
func convert(n yamlmap.Node, scalar scalarFunc) jinja.Value {
	switch n.Kind() {
	case yamlmap.List:
		return listOf(n.Items(), func(item yamlmap.Node) jinja.Value { return convert(item, scalar) })
	case yamlmap.Map:
		entries := n.Entries()
		dict := jinja.NewDict(len(entries))
		for _, e := range entries {
			dict.Set(e.Key.Value(), convert(e.Value, scalar))
		}
		return dict
	}
	return scalar(n)
}

// literal converts YAML as it is written.
func literal(n yamlmap.Node) jinja.Value {
	return convert(n, func(n yamlmap.Node) jinja.Value { return n.Value() })
}

// value converts YAML, and renders the Jinja in its strings.
func (r *renderer) value(n yamlmap.Node) jinja.Value { return convert(n, r.scalar) }

func (r *renderer) scalar(n yamlmap.Node) jinja.Value {
	if !jinja.HasTags(n.String()) {
		return n.Value()
	}
	t, err := r.w.template(n)
	if err != nil {
		return unknown(err.Error())
	}
	outer := r.inProjectFile
	r.inProjectFile = isInProjectFile(n)
	defer func() { r.inProjectFile = outer }()
	return r.nested("a setting", func() (jinja.Value, error) { return r.run.Eval(t, r) })
}

// scalarsIn renders values outside any model's run. Few have any Jinja, and so need a renderer.
func (w *workspace) scalarsIn(p *pkg) scalarFunc {
	var r *renderer
	return func(n yamlmap.Node) jinja.Value {
		if !jinja.HasTags(n.String()) {
			return n.Value()
		}
		if r == nil {
			r = w.yamlRenderer(p)
		}
		return r.scalar(n)
	}
}

// nested renders a value that a template is waiting for.
func (r *renderer) nested(what string, render func() (jinja.Value, error)) jinja.Value {
	if r.nesting >= maxNesting {
		return unknown(what + " refers to itself")
	}
	r.nesting++
	defer func() { r.nesting-- }()
	v, err := render()
	if err != nil {
		return unknown(err.Error())
	}
	if s, ok := jinja.AsString(v); ok {
		return s // without origins, what a variable holds is reported where it is used
	}
	return v
}

// fromGo converts what a YAML or JSON decoder made.
func fromGo(v any) jinja.Value {
	switch v := v.(type) {
	case nil, bool, int, float64, string:
		return v
	case []any:
		return listOf(v, fromGo)
	case map[string]any:
		dict := &jinja.Dict{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			dict.Set(key, fromGo(v[key]))
		}
		return dict
	}
	return fmt.Sprint(v)
}

func listOf[T any](items []T, convert func(T) jinja.Value) *jinja.List {
	list := &jinja.List{Items: make([]jinja.Value, 0, len(items))}
	for _, item := range items {
		list.Items = append(list.Items, convert(item))
	}
	return list
}

func stringList(items []string) *jinja.List {
	return listOf(items, func(s string) jinja.Value { return s })
}

// knownString returns a value as it prints, or "" if it is none or not fully known.
func knownString(v jinja.Value) string {
	if _, ok := jinja.AsUnknown(v); ok || v == nil {
		return ""
	}
	return strings.TrimSpace(jinja.Str(v))
}

// oneOrMany returns the items of a list, or any other value but none as a list of one.
func oneOrMany(v jinja.Value) []jinja.Value {
	switch v := v.(type) {
	case nil, jinja.Undefined:
		return nil
	case *jinja.List:
		return v.Items
	case jinja.Tuple:
		return v
	}
	return []jinja.Value{v}
}

func knownStrings(v jinja.Value) []string {
	var known []string
	for _, item := range oneOrMany(v) {
		if s := knownString(item); s != "" {
			known = append(known, s)
		}
	}
	return known
}

// spells reports whether a value is a boolean, or the text that one renders as.
func spells(v jinja.Value, want bool) bool {
	return strings.EqualFold(knownString(v), strconv.FormatBool(want))
}

// generated returns SQL that stands for something in a file.
func generated(s string, at facts.Location) source.Text {
	return source.Generated(s, source.Origin{At: at})
}

func join(parts ...source.Text) source.Text {
	var b source.Builder
	for _, part := range parts {
		b.Append(part)
	}
	return b.Text()
}
