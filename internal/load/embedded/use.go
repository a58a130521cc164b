package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
)

// A use is what the code around a string does with it.
type use uint8

const (
	mayComplete use = iota // anything, such as adding a filter
	runs
	shows // it is a message, documentation, or the way back from a migration
)

// useOf returns the use of the value between two tokens.
func (r *reader) useOf(start, end int) use {
	before, next, open := r.at(start-1), r.at(end), r.bracket()
	switch {
	case r.indents && open < 0 && r.at(start).startsLine && next.startsLine:
		return shows
	case before.text == "await" && next.text != ".":
		return runs
	case r.hasRunningTag(start):
		return runs
	case next.text != "," && end != r.at(open).partner:
		return mayComplete
	case r.at(open).text == "[" && r.at(open-1).text == "=" && (r.at(open-2).text == "sql" || r.at(open-2).text == "hql"): // Airflow runs each
		return runs
	case r.isInAnnotation(open):
		return runs
	case r.at(open).text == "{" && before.text == ":" && naming.HoldsStatement(r.at(start-2).text) && len(r.open) > 1:
		if call := r.open[len(r.open)-2]; naming.Executes(r.callee(call)) { // as in query({text: sql, values})
			return r.useAsArgument(open, call)
		}
	}
	return r.useAsArgument(start, open)
}

// useAsArgument returns the use of the value that starts at a token, if the bracket around it is a call's.
func (r *reader) useAsArgument(start, open int) use {
	if r.at(open).text != "(" {
		return mayComplete
	}
	before := r.at(start - 1)
	callee := r.callee(open)
	helper := r.earlier.functions[callee]
	switch keyword := r.at(start - 2).text; {
	case naming.ShowsText(callee) || before.text == "=" && keyword == "reverse_sql":
		return shows
	case naming.BuildsSQL(callee) || r.isNarrowed(r.after(open)):
		return mayComplete
	case helper != nil && helper.useKnown:
		return helper.use
	case before.text == "=" && naming.RunsSQL(keyword), (before.text == "(" || before.text == ",") && naming.RunsSQL(callee),
		before.text == "(" && r.isAwaitedMethod(open):
		if !r.returnsQuery(open) {
			return runs
		}
	}
	return mayComplete
}

// takesRequest reports whether a call would run the statement in an object that it is given from a token on.
func (r *reader) takesRequest(start, open int) bool {
	if r.at(start-1).text == "=" && r.at(start-2).text == "configuration" { // of a BigQuery job
		return true
	}
	return naming.Executes(r.callee(open)) && r.useAsArgument(start, open) == runs
}

// hasRunningTag reports whether a string is a template with a tag that runs it, as in
// db.$queryRaw<Row[]>`...`. The tag sql can also make a part of a query, and runs only what is awaited.
func (r *reader) hasRunningTag(start int) bool {
	if r.at(start).kind != stringToken || r.at(start-1).end() != r.at(start).start {
		return false
	}
	tag := r.calleeAt(start)
	if strings.EqualFold(r.at(tag).text, "sql") {
		return r.isAwaited(tag)
	}
	return r.at(tag).kind == wordToken && naming.RunsSQL(r.at(tag).text)
}

// isInAnnotation reports whether a bracket opens the arguments of an annotation that gives a
// method its statement, as @Query does. No code can add to those.
func (r *reader) isInAnnotation(open int) bool {
	return !r.indents && r.at(open).text == "(" && r.at(open-2).text == "@" && naming.AnnotatesWithSQL(r.at(open-1).text)
}

// isAwaitedMethod reports whether a bracket opens the arguments of a method that the program
// waits for, as in await db.none(sql). To make a longer text takes no waiting.
func (r *reader) isAwaitedMethod(open int) bool {
	i := r.calleeAt(open)
	if r.at(i-1).text != "." || r.at(r.after(open)).text == "." {
		return false
	}
	return r.isAwaited(i)
}

// isAwaited reports whether await stands before the chain of names and calls that ends in the name at a token.
func (r *reader) isAwaited(i int) bool {
	for r.at(i-1).text == "." {
		if i -= 2; r.at(i).text == ")" && r.at(i).partner > 0 {
			i = r.calleeAt(r.at(i).partner)
		}
	}
	return r.at(i-1).text == "await"
}

// callee returns the name before the arguments that open at a token.
func (r *reader) callee(open int) string { return r.at(r.calleeAt(open)).text }

// calleeAt returns the index of that name, past any type arguments.
func (r *reader) calleeAt(open int) int {
	const longestType = 200
	i := open - 1
	for depth := 0; i > open-longestType && (depth > 0 || r.at(i).text == ">" || r.at(i).text == ">>"); i-- {
		depth += strings.Count(r.at(i).text, ">") - strings.Count(r.at(i).text, "<")
	}
	return i
}

// isNarrowed reports whether the methods that are chained from a token on filter a result.
func (r *reader) isNarrowed(i int) bool {
	for r.at(i).text == "." {
		if naming.FiltersRows(r.at(i + 1).text) {
			return true
		}
		if i += 2; r.at(i).text == "(" {
			i = r.after(i)
		}
	}
	return false
}

// resultReach bounds how far the result of a call is followed, in tokens.
const resultReach = 500

// receiver returns the variable that is given the result of the call whose arguments open at a token.
func (r *reader) receiver(open int) string {
	i := open - 1
	startsStatement := func() bool { return r.at(i).startsLine && r.at(i).text != "." && r.at(i-1).text != "(" }
	for i > 0 && !startsStatement() && r.at(i).text != "=" && r.at(i).text != ":=" && i > open-resultReach {
		i--
	}
	if r.at(i).text != "=" && r.at(i).text != ":=" {
		return ""
	}
	for r.at(i-2).text == "," && !r.at(i-1).startsLine { // the first of several
		i -= 2
	}
	return r.at(i - 1).text
}

// isFilteredLater reports whether the call that is open gets every column, and keeps
// them in a variable which the program soon filters, as is the way with data frames.
func (r *reader) isFilteredLater(sql string) bool {
	result, end := r.receiver(r.bracket()), r.after(r.bracket())
	for i := end; i < min(end+resultReach, len(r.tokens)) && result != ""; i++ {
		if r.at(i).text == result && (r.isNarrowed(i+1) || r.at(i-1).text == "[" || r.at(i-2).text == "[" && r.at(i-1).kind == symbolToken) {
			return allColumns().MatchString(sql)
		}
	}
	return false
}

// returnsQuery reports whether a call gives back a query and not rows, whatever it is named,
// as in sql = applyQuery(sql). The sign is that its result is run next, or is appended to.
func (r *reader) returnsQuery(open int) bool {
	result, end := r.receiver(open), r.after(open)
	if !naming.Executes(result) && result != "q" || r.at(end).text == "." || strings.Contains(strings.ToLower(r.callee(open)), "prepare") {
		return false
	}
	for i := end; i < min(end+resultReach, len(r.tokens)); i++ {
		if r.at(i).text != result || r.at(i-1).text == "." {
			continue
		}
		call := i - 1
		if r.at(call).text == "," { // after a context or a connection
			call -= 2
		}
		switch next := r.at(i + 1).text; {
		case next == "+=", r.at(call).text == "(" && naming.Executes(r.callee(call)) && (next == "," || next == ")"):
			return true
		case next == "=" || next == ":=" || next == "." || next == "[":
			return false
		}
	}
	return false
}

// undoes reports whether a function is the one with which migration tools reverse a step.
func undoes(function string) bool {
	return slices.Contains([]string{"down", "Down", "downgrade"}, function)
}

// undoEnd returns the index after such a function if a token names it, as in down: async () => ..., or else 0.
func (r *reader) undoEnd(i int) int {
	_, nameEnd := r.variableAt(i)
	i = nameEnd - 1
	if next := r.at(i + 1).text; next != ":" && next != "=" || !undoes(r.at(i).text) {
		return 0
	}
	end := r.valueEnd(i + 2)
	if r.find("=>", i+2, end) < 0 && r.find("function", i+2, end) < 0 {
		return 0
	}
	return end
}
