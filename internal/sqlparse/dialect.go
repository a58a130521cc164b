package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// A syntax is a set of switches, one for each place where dialects disagree.
type syntax uint32

const (
	backslashEscapes   syntax = 1 << iota // 'it\'s'
	doubleQuoteStrings                    // "text" is a string, not a name
	tripleQuotes                          // '''text'''
	dollarQuotes                          // $$text$$
	bracketNames                          // [name], not an array
	hashNames                             // #temp
	hashComments                          // # comment
	slashComments                         // // comment
	nestedComments                        // /* /* */ */
	stagePaths                            // @stage/folder/*.csv
	pathNames                             // my-project.dataset.table and `a.b.c`
	colonPaths                            // value:field
	prefixAliases                         // SELECT alias: value
	equalsAliases                         // SELECT alias = value
	arrowLambdas                          // x -> y can be a lambda
	arrowFields                           // x -> 'y' is a JSON field
	logicalSymbols                        // || is OR and && is AND
	unitLast                              // date_trunc(value, unit)
	typeFirst                             // convert(type, value)
	batches                               // T-SQL's statements: no semicolons, IF without THEN
	sealedFunctions                       // a function in another language cannot run a query
	guessing                              // no dialect is known: the lexer decides by context
)

func (s syntax) has(switches syntax) bool { return s&switches != 0 }

func syntaxOf(d ast.Dialect) syntax {
	switch d {
	case ast.BigQuery:
		return backslashEscapes | doubleQuoteStrings | tripleQuotes | hashComments | pathNames | arrowLambdas | unitLast | sealedFunctions
	case ast.Databricks:
		return backslashEscapes | doubleQuoteStrings | dollarQuotes | nestedComments | colonPaths | arrowLambdas | sealedFunctions
	case ast.DuckDB:
		return dollarQuotes | nestedComments | prefixAliases | arrowLambdas | arrowFields
	case ast.MySQL:
		return backslashEscapes | doubleQuoteStrings | hashComments | arrowFields | logicalSymbols
	case ast.Postgres:
		return dollarQuotes | nestedComments | arrowFields
	case ast.Redshift:
		return backslashEscapes | dollarQuotes | bracketNames | hashNames | nestedComments | arrowFields | typeFirst | sealedFunctions
	case ast.Snowflake:
		return backslashEscapes | dollarQuotes | slashComments | stagePaths | colonPaths | arrowLambdas | sealedFunctions
	case ast.Trino:
		return dollarQuotes | arrowLambdas | sealedFunctions
	case ast.TSQL:
		return bracketNames | hashNames | nestedComments | equalsAliases | typeFirst | batches
	default:
		return backslashEscapes | dollarQuotes | hashNames | pathNames | colonPaths | arrowLambdas | arrowFields | guessing
	}
}

// fallbackDialects are tried in turn on text of no known dialect. Those with
// more kinds of comment come last, as they could take unread SQL for one.
var fallbackDialects = [...]ast.Dialect{ast.Postgres, ast.TSQL, ast.DuckDB, ast.Databricks, ast.Snowflake, ast.BigQuery, ast.MySQL}
