package embedded

import (
	"slices"
	"strings"
)

// variableReader returns a function that reports whether the call whose arguments open at a token
// reads Python's variables as tables, as duckdb.sql does. It returns nil if no call in the file can.
func (r *reader) variableReader() func(open int) bool {
	libraries := []string{"duckdb", "polars", "marimo"}
	mentions := func(word string) bool { return strings.Contains(r.code.String, word) }
	if r.family != pythonFamily || !mentions("sqldf") && !slices.ContainsFunc(libraries, mentions) {
		return nil
	}
	inMemory := r.memoryConnections()
	return func(open int) bool {
		name := r.callee(open)
		if strings.HasSuffix(name, "sqldf") {
			return true
		}
		if slices.ContainsFunc(r.tokens[open:r.after(open)], func(t token) bool { return t.text == "engine" }) {
			return false // marimo sends the query there
		}
		if r.at(open-2).text == "." {
			name = r.at(open - 3).text
		}
		return inMemory[name] || slices.Contains(libraries, r.imports().named[name].module)
	}
}

// memoryConnections returns the variables that hold a connection to DuckDB with no file. One
// with a file has tables of its own, which come before variables.
func (r *reader) memoryConnections() map[string]bool {
	names := map[string]bool{}
	for i, t := range r.tokens {
		if t.text != "connect" || r.at(i+1).text != "(" || r.imports().named[r.at(i-2).text].module != "duckdb" {
			continue
		}
		end := r.after(i + 1)
		if end > i+3 && !slices.ContainsFunc(r.tokens[i:end], func(t token) bool { return strings.Contains(t.text, ":memory:") }) {
			continue
		}
		if name := r.alias(end, r.receiver(i+1)); name != "" {
			names[name] = true
		}
	}
	return names
}

// holdsFrame reports whether a variable can have a value that is no string when a call runs. The
// call's own result is too late.
func (r *reader) holdsFrame(name string, call run) bool {
	v := call.in.find(name)
	return v != nil && slices.ContainsFunc(v.values, func(c *candidate) bool { return !c.isKnown() }) &&
		(r.receiver(call.open) != name || r.mentions(name, call.open) > 1)
}
