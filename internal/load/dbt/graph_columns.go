package dbt

import (
	"strings"
	"sync"

	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
)

var columnKeys = strings.Fields("name description data_type quote meta tags config")

// columnsOf is remembered, because templates ask for it once for each column.
func (w *workspace) columnsOf(p *pkg, entry yamlmap.Node) jinja.Value {
	known, ok := w.columns.Load(entry)
	if !ok {
		entries := entry.Get("columns").Items()
		columns, all := jinja.NewDict(len(entries)), make([]graphColumn, len(entries))
		for i, e := range entries {
			c := &all[i]
			c.w, c.pkg, c.entry = w, p, e
			c.fields = record{keys: func() []string { return columnKeys }, lookup: c.field}
			columns.Set(e.Get("name").String(), &c.fields)
		}
		known, _ = w.columns.LoadOrStore(entry, jinja.Freeze(columns))
	}
	return known
}

// A graphColumn is a column as dbt's graph has it. It keeps its config, which a macro can
// search for in every column of a model, on behalf of each of many models.
type graphColumn struct {
	w      *workspace
	pkg    *pkg
	entry  yamlmap.Node
	fields record

	configure sync.Once
	config    *record
}

func (c *graphColumn) field(key string) (jinja.Value, bool) {
	switch key {
	case "name", "description":
		return c.entry.Get(key).String(), true
	case "data_type", "quote":
		return c.entry.Get(key).Value(), true
	case "meta", "tags":
		return c.w.configField(c.pkg, "column", c.configuration(), key), true
	case "config":
		c.configure.Do(func() { c.config = c.w.configRecord(c.pkg, "column", c.configuration()).withReady([]string{"meta"}) })
		return c.config, true
	}
	return nil, false
}

func (c *graphColumn) configuration() configuration {
	return configuration{declared: propertyLayers(c.entry)}
}
