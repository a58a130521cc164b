package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A function is what a reading learns of one that the file defines.
type function struct {
	at         int // the offset of its name
	parameters []parameter
	results    []value
	missing    []reference
	// ambiguous is set if its name is defined again, so that a call can mean either.
	ambiguous bool
	// use is what it does with a query that it is given, if useKnown.
	use      use
	useKnown bool
}

// A parameter has a fallback for the calls that leave it out.
type parameter struct {
	name     string
	fallback value
}

// unknownParameter is the reason for the holes that a call fills with an argument.
func unknownParameter(name string) string {
	return "the parameter " + name + " is not known until the program runs"
}

// define starts the body of a function in the current scope. Its parameters open at a token.
func (r *reader) define(name string, open int) {
	named := open - 1
	for named > open-maxNesting && r.at(named).text != name {
		named--
	}
	f := &function{at: r.at(named).start, ambiguous: r.defined.functions[name] != nil}
	for start, end := range r.commaSeparated(open) {
		p := parameter{name: r.at(start).text, fallback: nowhere()}
		if equals := r.find("=", start, end); equals > 0 {
			p.fallback = r.argument(equals+1, end)
		}
		switch {
		case r.typesFirst:
			p.name = r.at(end - 1).text
		case r.indents && len(f.parameters) == 0 && (p.name == "self" || p.name == "cls"):
			continue
		}
		f.parameters = append(f.parameters, p)
	}
	r.scope.function, r.scope.body, r.defined.functions[name] = name, f, f
}

// noteResult records the value that starts at a token as one that the function returns.
func (r *reader) noteResult(start int) {
	f := r.scope.body
	if f == nil || len(f.results) > maxForms {
		return
	}
	f.results = append(f.results, r.tuple(start))
	f.missing = append(f.missing, r.missing...)
}

// noteArrow records the result of a function that is assigned as (a, b) => value.
func (r *reader) noteArrow(name string, start int) {
	arrow := r.find("=>", start, r.after(start)+3) // past a type
	if r.at(start).text != "(" || arrow < 0 || r.at(arrow+1).text == "{" {
		return
	}
	r.noteShortFunction(name, start, arrow+1)
}

// noteKotlinFunction records the result of a function that is written as name(a, b) = value.
func (r *reader) noteKotlinFunction(name int) {
	equals := r.find("=", name+1, r.after(name+1)+3) // past a type
	if r.at(name+1).text == "(" && equals > 0 && r.find("{", name+1, equals) < 0 {
		r.noteShortFunction(r.at(name).text, name+1, equals+1)
	}
}

// noteShortFunction records a function whose body is one value.
func (r *reader) noteShortFunction(name string, open, body int) {
	r.scope = &scope{parent: r.scope}
	r.define(name, open)
	r.hide(open, r.after(open))
	r.noteResult(body)
	r.scope = r.scope.parent
}

// definition returns the text that a function returns, with holes for its parameters.
func (f *function) definition() definition {
	d := definition{value: nowhere(), parameters: f.parameters, missing: f.missing}
	if f.ambiguous || len(f.results) == 0 || len(f.results) > maxForms {
		return d
	}
	v := oneOf(f.results...)
	// One that adds nothing is there to be overridden.
	if slices.ContainsFunc(v.forms(), func(form source.Text) bool { return form.String == ast.HoleMark || noFilter().MatchString(form.String) }) {
		d.fields = v.fields
	} else {
		d.value = v
	}
	return d
}

// bind pairs parameters with the arguments that open at a token.
func (r *reader) bind(parameters []parameter, open int) binding {
	args, b := r.arguments(open), binding{values: map[string]value{}, at: r.at(open).start, in: r.scope}
	for i, p := range parameters {
		arg, given := args.named[p.name]
		switch {
		case given:
		case i < len(args.listed):
			arg = args.listed[i]
		case args.spread || !p.fallback.isKnown():
			arg = r.unknown(r.span(open-1, r.after(open)))
		default:
			arg = p.fallback
		}
		b.values[unknownParameter(p.name)] = arg
	}
	return b
}

// call returns what a function gives for the arguments that open at a token.
func (r *reader) call(d definition, open int) value {
	result := d.mapped(r.bind(d.parameters, open).fill)
	if !result.isKnown() {
		result.text = r.unknown(r.span(open-1, r.after(open))).text
	}
	return result
}

// noteUse records what the current function does with a parameter. Adding to it outweighs running it.
func (r *reader) noteUse(u use) {
	if f := r.scope.body; f != nil && (!f.useKnown || u == mayComplete) {
		f.use, f.useKnown = u, true
	}
}

// filteredText matches unknown text that is given a further condition, as it is or as a subquery.
var filteredText = lazy.Regexp(`(?is)(^|\b(from|as)\s*\()\s*` + ast.HoleMark + `.*\b(where|and)\b`)

// isFilteredText spares most strings the pattern, which is slow on a page of markup.
func isFilteredText(text string) bool {
	for before, rest, found := strings.Cut(text, ast.HoleMark); found; before, rest, found = strings.Cut(rest, ast.HoleMark) {
		if before = strings.TrimSpace(before); before == "" || strings.HasSuffix(before, "(") {
			return filteredText().MatchString(text)
		}
	}
	return false
}

// noteCompletion records that the current function adds a filter to a parameter, if a value shows it.
// If the unknown text is a constant of another file, that is worth looking for.
func (r *reader) noteCompletion(v value) {
	hasParameter := slices.ContainsFunc(v.sources, func(c *candidate) bool { return c.parameter })
	if !hasParameter && len(r.missing) == 0 || !isFilteredText(v.text.String) {
		return
	}
	if hasParameter {
		r.noteUse(mayComplete)
	}
	if codeSign().MatchString(v.text.String) {
		r.wanted = append(r.wanted, r.missing...)
	}
}
