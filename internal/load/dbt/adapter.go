package dbt

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// adapterType returns target.type, or "" if it cannot be known.
func adapterType(opts Options) string {
	adapter := strings.ToLower(opts.Adapter)
	if d, err := ast.ParseDialect(adapter); adapter != "" && (err != nil || d == opts.Dialect) {
		return adapter
	}
	if opts.Dialect == ast.TSQL {
		return "sqlserver"
	}
	return string(opts.Dialect)
}

// dispatchPrefixes returns the prefixes that dispatch tries, in order.
func dispatchPrefixes(adapter string) []string {
	switch adapter {
	case "":
		// A macro that has no default is better read as some adapter's than not at all.
		return []string{"default", "snowflake", "postgres", "bigquery", "redshift", "databricks", "spark", "duckdb", "trino"}
	case "redshift":
		return []string{adapter, "postgres", "default"}
	case "databricks":
		return []string{adapter, "spark", "default"}
	case "sqlserver", "synapse":
		return []string{adapter, "fabric", "default"}
	}
	return []string{adapter, "default"}
}

func (r *renderer) adapterAttr(name string) (jinja.Value, bool) {
	switch name {
	case "dispatch":
		return jinja.Func(r.dispatch), true
	case "quote", "quote_as_configured":
		return jinja.Func(r.quote), true
	case "type":
		v, _ := r.target().Item("type")
		return returning(v), true
	case "get_relation":
		return jinja.Func(func(c *jinja.Call) (jinja.Value, error) {
			v, err := r.relationAt(c)
			return r.ifBuilt(v), err
		}), true
	case "get_columns_in_relation":
		return jinja.Func(r.columnsInRelation), true
	case "check_schema_exists":
		return returning(true), true
	case "create_schema", "drop_schema", "drop_relation", "truncate_relation", "rename_relation", "commit", "expand_target_column_types":
		return returning(""), true
	case "Relation", "Column":
		return r.apiAttr(name)
	}
	return unknown("adapter." + name + " needs the warehouse"), true
}

func (r *renderer) quote(c *jinja.Call) (jinja.Value, error) {
	mark := `"`
	switch r.w.opts.Dialect {
	case ast.BigQuery, ast.Databricks, ast.MySQL:
		mark = "`"
	}
	return new(c.Text(mark, c.ArgOr(0, "identifier", ""), mark)), nil
}

func (r *renderer) apiAttr(name string) (jinja.Value, bool) {
	switch name {
	case "Relation":
		return &object{func(name string) (jinja.Value, bool) { return jinja.Func(r.relationAt), name == "create" }}, true
	case "Column":
		return columnClass{}, true
	}
	return nil, false
}

// columnClass is api.Column.
type columnClass struct{}

func (columnClass) Call(c *jinja.Call) (jinja.Value, error) {
	return newColumn(c.ArgOr(0, "column", nil), c.ArgOr(1, "dtype", nil)), nil
}

func newColumn(name, dataType jinja.Value) *object {
	return &object{func(attr string) (jinja.Value, bool) {
		switch attr {
		case "name", "column", "quoted":
			return name, true
		case "dtype", "data_type":
			return dataType, true
		}
		return unknown("a column's " + attr + " depends on the adapter"), true
	}}
}

func (class columnClass) Attr(name string) (jinja.Value, bool) {
	switch name {
	case "create", "from_description":
		return jinja.Func(class.Call), true
	case "string_type":
		return returning("varchar"), true
	case "translate_type", "numeric_type":
		return jinja.Func(func(c *jinja.Call) (jinja.Value, error) { return c.ArgOr(0, "dtype", nil), nil }), true
	}
	return nil, false
}
