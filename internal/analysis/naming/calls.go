package naming

import (
	"strings"
	"unicode"
)

// The words in the names of a program's functions that say what becomes of a string.
const (
	runningCalls list = `sql query queries exec execute executemany executescript prepare statement raw run read
		fetch fetchall fetchone fetchrow fetchval get select update scalar scalars rows row records
		all one many any first each iterate stream operator gbq hql fetchdf sqldf pysqldf`
	executingCalls list = `sql query exec execute executemany prepare`
	// driverCalls are whole names.
	driverCalls list = `execute executemany executequery exec execcontext query queryrow querycontext queryrowcontext queryforlist queryforobject
		prepare preparecontext preparestatement createnativequery sql hql configuration getrecords getpandasdf ` + warehouseReads
	warehouseReads list = `readsql readsqlquery readgbq readdatabase`
	buildingCalls  list = `append add build builder concat join push write fprintf wrap format replace extend
		where filter filtered filters paginate paginated page paged with make compose`
	showingCalls list = `print println printf log debug info warn warning error errorf exception fatal fatalf
		trace echo alert gettext msgprint`
	statementAnnotations list = `insert delete databaseview`
	statementFields      list = `text sql query sqltext querystring`
	filteringCalls       list = `where filter loc and`
	valueCalls           list = `bind int float len itoa parseint parsefloat number formatint formatuint formatfloat`
)

// callWords splits a function's name, also where its letter case changes.
func callWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for i, r := range name {
		endsAcronym := unicode.IsUpper(previous) && i+1 < len(name) && unicode.IsLower(rune(name[i+1]))
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || endsAcronym) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return Words(spaced.String())
}

// RunsSQL reports whether a function or a parameter is named for running a query.
func RunsSQL(name string) bool { return runningCalls.hasAny(callWords(name)) }

// Executes is a stricter [RunsSQL], for an argument that is not known to be SQL.
func Executes(name string) bool { return executingCalls.hasAny(callWords(name)) }

// IsDriverCall is stricter still: the function or parameter is one that database libraries have.
func IsDriverCall(name string) bool { return driverCalls.has(strings.Join(callWords(name), "")) }

// ReadsWarehouse reports whether a function sends its query to a database, which knows nothing of data frames.
func ReadsWarehouse(name string) bool { return warehouseReads.has(strings.Join(callWords(name), "")) }

// BuildsSQL reports whether a function is named for making a longer text of its argument.
func BuildsSQL(name string) bool { return buildingCalls.hasAny(callWords(name)) }

// ShowsText reports whether a function is named for showing its argument to a person.
func ShowsText(name string) bool { return showingCalls.hasAny(callWords(name)) && !RunsSQL(name) }

// FiltersRows reports whether a method is named for narrowing a result.
func FiltersRows(name string) bool { return filteringCalls.hasAny(callWords(name)) }

// GivesValue reports whether a function is named for making a number or a bound parameter.
func GivesValue(name string) bool { return valueCalls.hasAny([]string{strings.ToLower(name)}) }

// AnnotatesWithSQL reports whether an annotation is named for giving a method or a class its statement.
func AnnotatesWithSQL(name string) bool {
	return RunsSQL(name) || statementAnnotations.has(strings.ToLower(name))
}

// HoldsStatement reports whether a field is one in which drivers take a statement's text.
func HoldsStatement(field string) bool { return statementFields.has(strings.ToLower(field)) }
