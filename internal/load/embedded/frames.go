package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A registration is a call that gives a data frame a name for SQL to read it by.
type registration struct {
	name   string
	closer int // the index of its closing bracket
	in     *function
}

// viewMethods returns the names of such calls in Spark, Snowpark and Flink.
func viewMethods() []string {
	return []string{
		"createOrReplaceTempView", "createTempView", "registerTempTable", "createTemporaryView",
		"create_or_replace_temp_view", "create_temp_view", "create_temporary_view",
	}
}

// mayRegister reports whether some code uses a library whose register names a data frame. Many others have a register too.
func mayRegister(code string) bool {
	return strings.Contains(code, "duckdb") || strings.Contains(code, "SQLContext(")
}

// MayHaveFrames reports, at little cost, whether [Language.Frames] could find any in some code.
func MayHaveFrames(code string) bool {
	return mayRegister(code) || slices.ContainsFunc(viewMethods(), func(method string) bool { return strings.Contains(code, method) })
}

// Frames returns the names that the cells of a notebook give to data frames, each for the cells below.
func (l *Language) Frames(file *facts.File, code source.Text) (frames []unit.Frame) {
	r := l.newReader(file, code, nil, 0)
	r.read(forQueries)
	for _, g := range r.registered {
		at := r.offsetOf(g.closer)
		frames = append(frames, unit.Frame{Name: g.name, At: at, From: at})
	}
	return frames
}

// offsetOf returns where a token is in its file.
func (r *reader) offsetOf(token int) int { return r.code.Site(r.span(token, token+1)).Start }

// noteFrame records the call whose arguments open at a token, if it names a data frame.
func (r *reader) noteFrame(open int) {
	method, closer := r.callee(open), r.at(open).partner
	registers := method == "register" && r.at(open-3).text != "udf" && mayRegister(r.code.String)
	if !registers && !slices.Contains(viewMethods(), method) {
		return
	}
	end := r.find(",", open+1, closer)
	if registers && end < 0 {
		return // it takes a name and a frame
	}
	start := open + 1
	if r.at(start+1).text == "=" {
		start += 2
	}
	if end < 0 {
		end = closer
	}
	for _, form := range r.argument(start, end).forms() {
		for _, name := range r.instances(form, r.scope, 0) {
			r.registered = append(r.registered, registration{strings.ToLower(name.String), closer, r.scope.body})
		}
	}
	r.wanted = append(r.wanted, r.missing...)
}

// frameFinder returns a function that finds the names in a query which mean data frames.
func (r *reader) frameFinder(queries []*candidate) func(*candidate) []unit.Frame {
	byName := map[string][]registration{}
	for _, g := range r.registered {
		byName[g.name] = append(byName[g.name], g)
	}
	readsVariables := r.variableReader()
	if len(byName) == 0 && readsVariables == nil {
		return func(*candidate) []unit.Frame { return nil }
	}
	created := createdNames(queries)
	return func(c *candidate) (frames []unit.Frame) {
		call, isRun := r.lastRun(c)
		if isRun && naming.ReadsWarehouse(r.callee(call.open)) {
			return nil
		}
		seesVariables := isRun && readsVariables != nil && readsVariables(call.open)
		for _, word := range c.words() {
			name := strings.ToLower(word)
			if g, found := r.visible(byName[name], c, call, isRun); found {
				frames = append(frames, unit.Frame{Name: name, At: r.offsetOf(g.closer)})
			} else if seesVariables && !created[name] && r.holdsFrame(word, call) {
				frames = append(frames, unit.Frame{Name: name, At: r.offsetOf(call.open)})
			}
		}
		return frames
	}
}

// visible returns the one of a name's registrations that a query reads. That can be further
// down, unless the query is seen to run first, or its constant or function is used first.
func (r *reader) visible(all []registration, c *candidate, call run, isRun bool) (registration, bool) {
	for _, g := range slices.Backward(all) {
		if g.closer < call.open {
			return g, true
		}
	}
	for _, g := range all {
		if (!isRun || call.in.body != nil && call.in.body != g.in) && r.mentions(c.name, g.closer) < 2 {
			return g, true
		}
	}
	return registration{}, false
}

// mentions counts the tokens before one that are a name.
func (r *reader) mentions(name string, end int) (n int) {
	for _, t := range r.tokens[:end] {
		if t.text == name {
			n++
		}
	}
	return n
}

// words returns those of all a query's forms, each once.
func (c *candidate) words() (all []string) {
	for _, form := range c.forms() {
		all = slices.AppendSeq(all, script.Words(form.String))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// createdNames returns the words after TABLE and VIEW in some queries. DuckDB looks for a variable
// only if its session has no such table.
func createdNames(queries []*candidate) map[string]bool {
	names := map[string]bool{}
	for _, c := range queries {
		previous := ""
		for token := range script.Tokens(strings.ToLower(c.text.String)) {
			if previous == "table" || previous == "view" || previous == "exists" {
				names[token] = true
			}
			previous = token
		}
	}
	return names
}
