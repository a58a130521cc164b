package sqlparse

import "github.com/tombcheck/tombcheck/lint/ast"

// A syntax is a set of switches, one for each place where dialects disagree.
type syntax uint64

const (
	// Tokens.
	backslashEscapes   syntax = 1 << iota // 'it\'s'
	doubleQuoteStrings                    // "text" is a string, not a name
	tripleQuotes                          // '''text'''
	dollarQuotes                          // $$text$$
	bracketNames                          // [name], not an array
	hashNames                             // #temp
	hashComments                          // # comment
	slashComments                         // // comment
	nestedComments                        // /* /* */ */
	versionComments                       // /*!50001 text */ is run
	stagePaths                            // @stage/folder/*.csv
	extensionOperators                    // those of pg_trgm, pgvector and PostGIS, such as <+>
	guessing                              // no dialect is known: decide by context

	// Expressions.
	colonPaths        // value:field
	arrowLambdas      // x -> y can be a lambda
	arrowFields       // x -> 'y' is a JSON field
	logicalSymbols    // || is OR and && is AND
	factorials        // 5!
	computedIntervals // INTERVAL -a * b DAY
	anyTypeLiterals   // a string after any word is a literal of that type
	userFunction      // USER is no column
	unitLast          // date_trunc(value, unit)
	fromColumns       // FROM can be a column
	typeFirst         // convert(type, value)

	// Queries.
	pathNames     // my-project.dataset.table and `a.b.c`
	nestedTables  // FROM t.list[0].items and FROM dataset.*
	prefixAliases // SELECT alias: value
	equalsAliases // SELECT alias = value
	emptySelects  // SELECT FROM t
	looseCommas   // in a, b RIGHT JOIN c, the join is of b alone
	namedValues   // VALUES (1) AS t(a), as a whole query

	// Statements.
	batches          // T-SQL: no semicolons, GO, and IF without THEN
	flowOperator     // statement ->> statement
	restatedColumns  // to change a column's type also resets NOT NULL
	declareSections  // one DECLARE governs all up to BEGIN
	quotedBodies     // a string after AS holds a routine's SQL
	expressionBodies // and that can be a bare expression
	bareBodies       // a routine's body follows its header with no AS
	sealedFunctions  // a function in another language cannot run a query
)

func (s syntax) has(switches syntax) bool { return s&switches != 0 }

func syntaxOf(d ast.Dialect) syntax {
	switch d {
	case ast.BigQuery:
		return backslashEscapes | doubleQuoteStrings | tripleQuotes | hashComments |
			colonPaths | arrowLambdas | computedIntervals | unitLast | pathNames | nestedTables | sealedFunctions
	case ast.Databricks:
		return backslashEscapes | doubleQuoteStrings | dollarQuotes | nestedComments |
			colonPaths | arrowLambdas | fromColumns | namedValues | sealedFunctions
	case ast.DuckDB:
		return dollarQuotes | nestedComments | arrowLambdas | arrowFields | factorials | prefixAliases
	case ast.MySQL:
		return backslashEscapes | doubleQuoteStrings | hashComments | versionComments |
			arrowFields | logicalSymbols | computedIntervals | looseCommas | restatedColumns | bareBodies
	case ast.Postgres:
		return dollarQuotes | nestedComments | extensionOperators |
			arrowFields | anyTypeLiterals | userFunction | emptySelects | looseCommas | declareSections | quotedBodies
	case ast.Redshift:
		return backslashEscapes | dollarQuotes | bracketNames | hashNames | nestedComments |
			arrowFields | typeFirst | nestedTables | declareSections | quotedBodies | sealedFunctions
	case ast.Snowflake:
		return backslashEscapes | dollarQuotes | slashComments | stagePaths |
			colonPaths | arrowLambdas | flowOperator | declareSections | quotedBodies | expressionBodies | sealedFunctions
	case ast.Trino:
		return dollarQuotes | arrowLambdas | sealedFunctions
	case ast.TSQL:
		return bracketNames | hashNames | nestedComments | typeFirst | equalsAliases | batches | restatedColumns
	default:
		return backslashEscapes | dollarQuotes | hashNames | guessing |
			colonPaths | arrowLambdas | arrowFields | pathNames | declareSections | quotedBodies | expressionBodies
	}
}

// fallbackDialects are tried in turn on text of no known dialect. Those with
// more kinds of comment come last, as they could take unread SQL for one.
var fallbackDialects = [...]ast.Dialect{ast.Postgres, ast.TSQL, ast.DuckDB, ast.Databricks, ast.Redshift, ast.Snowflake, ast.BigQuery, ast.MySQL}
