package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
)

// A reference is a name that had no value where it was used, such as Tables.USERS or filters.live().
type reference struct {
	class string // the one around it
	path  string // a call ends in ()
}

// A definition is the text of a constant, or what a function returns.
type definition struct {
	value
	parameters []parameter
	// missing holds the references that left holes in it.
	missing []reference
	// names counts those at the start of a reference that lead to it. The rest are its fields or methods.
	names int
}

func (d definition) tells() bool { return d.names > 0 && d.value.tells() }

// definitions are what one reading of a file has found. The next can use them above their place.
type definitions struct {
	functions map[string]*function
	// calls holds those of the functions that are watched.
	calls map[string][]binding
	// classes holds the scope of each by its name, and that of the file under "".
	classes map[string]*scope
}

// maxMissing bounds the references that are looked for on behalf of one value.
const maxMissing = 200

// miss records references that the current statement could not follow.
func (r *reader) miss(references ...reference) {
	for _, ref := range references {
		if len(r.missing) < maxMissing && !slices.Contains(r.missing, ref) {
			r.missing = append(r.missing, ref)
		}
	}
}

// lookUp returns what a reference means in the last reading of the file. The result has no names if nothing.
func (r *reader) lookUp(ref reference) definition {
	in, used := r.earlier.classes[ref.class], 0
	name, rest, more := strings.Cut(ref.path, ".")
	for more && r.earlier.classes[name] != nil {
		in, used = r.earlier.classes[name], used+1
		name, rest, more = strings.Cut(rest, ".")
	}
	name, isCall := strings.CutSuffix(name, "()")
	var d definition
	switch v := in.find(name); {
	case isCall && r.earlier.functions[name] != nil:
		d = r.earlier.functions[name].definition()
	case !isCall && v != nil && (used == 0 || in.variables[name] == v):
		d = r.constant(name, v)
	default:
		return definition{}
	}
	d.sources, d.plain, d.names = nil, false, used+1
	return d
}

// constant returns what a variable of a file or a class holds once all the file's code has run.
func (r *reader) constant(name string, v *variable) definition {
	d := definition{value: nowhere()}
	var values []value
	for _, c := range v.values {
		if c.madeIn == nil || c.parameter {
			return d
		}
		values, d.missing = append(values, c.value), append(d.missing, c.missing...)
	}
	if len(values) > 0 && !r.changed[name] {
		d.value = oneOf(values...)
	}
	return d
}

// referenceAt returns the reference that starts at a token, and the index of its first name.
func (r *reader) referenceAt(start int) (ref reference, first int) {
	_, end := r.variableAt(start)
	first = end - 1
	ref = reference{class: r.scope.className(), path: r.at(first).text}
	for ; r.at(end).text == "." && r.at(end+1).kind == wordToken && end < first+maxNesting; end += 2 {
		ref.path += "." + r.at(end+1).text
	}
	if r.at(end).text == "(" && !r.at(end).startsLine {
		ref.path += "()"
	}
	return ref, first
}

// definedElsewhere reads a constant or a call that the code so far does not explain, and returns
// the index after it, or 0.
func (r *reader) definedElsewhere(start int) (value, int) {
	name, end := r.variableAt(start)
	variable := r.scope.find(name)
	if variable != nil && slices.ContainsFunc(variable.values, func(c *candidate) bool { return c.parameter }) {
		return value{}, 0
	}
	ref, first := r.referenceAt(start)
	var d definition
	if variable == nil || r.at(end).text == "(" {
		d = r.lookUp(ref)
	}
	imported := r.imported[ref.path]
	isImported := imported.names > 0 && first == start && !d.tells() && (variable == nil || r.imports().has(name))
	if isImported {
		d = imported
	} else {
		r.miss(d.missing...)
	}
	if !d.tells() || !r.afford(d.forms()) {
		if variable == nil || r.at(end).text == "(" || r.imports().has(name) {
			r.miss(ref)
			r.missed[ref] = true
		}
		return value{}, 0
	}
	end = first + 2*d.names - 1
	if isImported {
		at := r.code.Site(r.span(start, end))
		call := func(v value) value {
			return v.mapped(func(form source.Text) value { return value{text: query.Called(form, at)} })
		}
		d.value, d.parameters = call(d.value), slices.Clone(d.parameters)
		for i, p := range d.parameters {
			d.parameters[i].fallback = call(p.fallback)
		}
	}
	if r.at(end).text != "(" || r.at(end).startsLine {
		return d.value, end
	}
	return r.call(d, end), r.after(end)
}

// learn looks for what some references mean, in the last reading and in other files. It reports
// whether another reading would know more.
func (r *reader) learn(wanted []reference) (more bool) {
	seen := map[reference]bool{}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		ref := wanted[0]
		if seen[ref] {
			continue
		}
		seen[ref] = true
		d := r.lookUp(ref)
		wanted = append(wanted, d.missing...)
		if d.tells() {
			more = true
			continue
		}
		if _, asked := r.imported[ref.path]; !asked {
			r.imported[ref.path] = r.importOf(ref.path)
		}
		more = more || r.imported[ref.path].names > 0
	}
	return more
}
