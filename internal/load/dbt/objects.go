package dbt

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/template/jinja"
)

// A record is a read-only mapping whose values are worked out when asked for.
type record struct {
	keys   func() []string
	lookup func(key string) (jinja.Value, bool)
	// noting, if set, returns the record with another function to note what is read of it.
	noting func(note func(name string)) *record
}

// SeenBy lets what a node reads of the graph count against that node alone.
func (d *record) SeenBy(host jinja.Host) jinja.Value {
	if r, ok := host.(*renderer); ok && d.noting != nil && r.names != nil {
		return d.noting(r.note)
	}
	return d
}

// watched returns a record that notes what is read of it, by default as work that nodes share.
func (w *workspace) watched(noting func(note func(name string)) *record) *record {
	d := noting(w.note)
	d.noting = noting
	return d
}

// fields returns a record with a fixed set of keys.
func fields(keys []string, value func(key string) jinja.Value) *record {
	return &record{keys: func() []string { return keys }, lookup: func(key string) (jinja.Value, bool) {
		if !slices.Contains(keys, key) {
			return nil, false
		}
		return value(key), true
	}}
}

// withReady returns the record with the values of some keys worked out beforehand. Each reader
// gets its own copy.
func (d *record) withReady(keys []string) *record {
	values := make([]jinja.Value, len(keys))
	for i, key := range keys {
		values[i], _ = d.lookup(key)
	}
	return &record{keys: d.keys, noting: d.noting, lookup: func(key string) (jinja.Value, bool) {
		if i := slices.Index(keys, key); i >= 0 {
			return jinja.Clone(values[i]), true
		}
		return d.lookup(key)
	}}
}

func (d *record) Item(key jinja.Value) (jinja.Value, bool) { return d.lookup(jinja.Str(key)) }

func (d *record) Items() []jinja.Value { return stringList(d.keys()).Items }

func (d *record) Attr(name string) (jinja.Value, bool) {
	switch name {
	case "get":
		return jinja.Func(func(c *jinja.Call) (jinja.Value, error) {
			if v, ok := d.Item(c.ArgOr(0, "key", nil)); ok {
				return v, nil
			}
			return c.ArgOr(1, "default", nil), nil
		}), true
	case "keys":
		return returning(stringList(d.keys())), true
	case "values":
		return returning(d.allValues()), true
	case "items":
		items := d.allValues()
		for i, key := range d.keys() {
			items.Items[i] = jinja.Tuple{key, items.Items[i]}
		}
		return returning(items), true
	}
	return d.lookup(name)
}

func (d *record) allValues() *jinja.List {
	return listOf(d.keys(), func(key string) jinja.Value {
		v, _ := d.lookup(key)
		return v
	})
}

// An object has attributes and nothing else.
type object struct {
	attr func(name string) (jinja.Value, bool)
}

func (o *object) Attr(name string) (jinja.Value, bool) { return o.attr(name) }

// returning returns a function that ignores its arguments.
func returning(v jinja.Value) jinja.Func {
	return func(*jinja.Call) (jinja.Value, error) { return v, nil }
}
