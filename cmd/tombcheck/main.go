// Tombcheck finds where deleted rows and personal data end up in SQL, dbt
// projects and BI files. Run "tombcheck --help" for its commands and flags.
package main

import (
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/cli"
	"github.com/tombcheck/tombcheck/lint/parser/pgquery"
	"github.com/tombcheck/tombcheck/lint/parser/vitess"
	"github.com/tombcheck/tombcheck/rules"
)

// version is set by the release build.
var version string

func main() {
	cli.Command{Version: version, Rules: rules.All(), Parsers: parsers()}.Main()
}

// parsers returns the engines' parsers that this build has.
func parsers() []ast.Parser {
	if postgres, ok := pgquery.New(); ok {
		return []ast.Parser{postgres, vitess.New()}
	}
	return []ast.Parser{vitess.New()}
}
