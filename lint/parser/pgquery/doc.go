// Package pgquery parses Postgres SQL with PostgreSQL's own grammar, through
// [github.com/pganalyze/pg_query_go/v6].
//
// That needs cgo. Without it the package still builds, and [New] says that the
// parser is absent.
package pgquery

import "github.com/tombcheck/tombcheck/lint/ast"

// New returns the parser named "pg_query", which serves [ast.Postgres] alone.
// It reports false if the program was built without cgo.
func New() (parser ast.Parser, ok bool) { return newParser() }
