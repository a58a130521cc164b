package ast

import (
	"fmt"
	"strings"
)

// A Dialect is a variety of SQL.
type Dialect string

// The dialects. The zero value accepts the syntax of all the others where they
// do not conflict.
const (
	Generic    Dialect = ""
	BigQuery   Dialect = "bigquery"
	Databricks Dialect = "databricks"
	DuckDB     Dialect = "duckdb"
	MySQL      Dialect = "mysql"
	Postgres   Dialect = "postgres"
	Redshift   Dialect = "redshift"
	Snowflake  Dialect = "snowflake"
	Trino      Dialect = "trino"
	TSQL       Dialect = "tsql"
)

// Dialects returns every dialect but [Generic], in order of name.
func Dialects() []Dialect {
	return []Dialect{BigQuery, Databricks, DuckDB, MySQL, Postgres, Redshift, Snowflake, Trino, TSQL}
}

// ParseDialect returns the dialect with the given name, ignoring case. It also
// knows the names of engines that share one, such as spark and athena.
func ParseDialect(name string) (Dialect, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	switch lower {
	case "generic", "ansi":
		return Generic, nil
	case "spark", "sparksql":
		return Databricks, nil
	case "athena", "presto":
		return Trino, nil
	case "fabric", "sqlserver", "synapse":
		return TSQL, nil
	case "postgresql":
		return Postgres, nil
	case "mariadb":
		return MySQL, nil
	}
	var names []string
	for _, d := range Dialects() {
		if string(d) == lower {
			return d, nil
		}
		names = append(names, string(d))
	}
	return Generic, fmt.Errorf("unknown dialect %q: use %s or generic", name, strings.Join(names, ", "))
}

// String returns the dialect's name.
func (d Dialect) String() string {
	if d == Generic {
		return "generic"
	}
	return string(d)
}
