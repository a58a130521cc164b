package embedded

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// assignment follows a statement that declares or assigns the variable at a token. It
// returns the index after the tokens that need no further look, or 0 for any other statement.
func (r *reader) assignment(target int) int {
	name, end := r.variableAt(target)
	before := r.at(target - 1).text
	if r.at(r.bracket()).text == "(" && r.at(r.bracket()-1).text != "const" && r.at(r.bracket()-1).text != "var" {
		return 0 // an argument that is given by name
	}
	startsStatement := r.indents && r.at(target).startsLine && name != "else" && name != "try"
	declared := startsStatement || slices.Contains([]string{"const", "let", "var", "val", "readonly", "private", "static"}, before)
	end = r.afterType(end, declared)
	addsToItself := r.at(end+1).text == name && r.at(end+2).text == "+"
	switch operator := r.at(end).text; {
	case operator == "=" && addsToItself && r.scope.find(name) != nil && r.find("if", end, r.valueEnd(end)) < 0:
		return r.extend(name, target, end+3)
	case operator == "=" || operator == ":=":
		return r.assign(name, target, end+1)
	case operator == "+=":
		return r.extend(name, target, end+1)
	case operator == "," && (r.at(target).startsLine || before == "if" || before == "{"):
		return r.assignSeveral(target)
	case !r.indents && (before == "let" || before == "var" || before == "String" && operator == ";") && (operator == ";" || r.at(end).startsLine):
		r.declareEmpty(name, target, end)
		return end
	}
	return 0
}

// afterType returns the index after the type that a declaration has from a token on.
func (r *reader) afterType(i int, declared bool) int {
	const longest = 8
	if !declared || r.at(i).text != ":" && r.at(i-2).text != "var" {
		return i
	}
	end := i
	for end < i+longest && !r.at(end).startsLine && r.at(end).text != "=" && r.at(end).text != ";" && r.at(end).text != "," {
		end = r.after(end)
	}
	return end
}

// declareEmpty declares a variable that is given no value yet. Its type ends at a token.
func (r *reader) declareEmpty(name string, target, end int) {
	var v value
	switch {
	case r.at(target+1).text == "[":
		v = r.emptyList(target)
	case r.at(end-1).text == "Builder":
		v.mutable = true
	case r.at(target+1).text != "string":
		r.scope.declare(name)
		return
	}
	r.scope.declare(name).values = []*candidate{{value: v, assignedIn: r.scope, assignedAt: r.at(target).start}}
}

// assign gives a variable the value that starts at a token.
func (r *reader) assign(name string, target, start int) int {
	r.noteArrow(name, start)
	last := start
	for r.at(last).kind == wordToken && r.at(last+1).text == "=" && last < start+maxNesting { // a = b = value
		last += 2
	}
	v, end := r.wholeValue(last)
	if last > start || strings.HasPrefix(v.text.String, ast.HoleMark) && !v.startsLikeSQL() || v.isList() {
		end = start // the other variables, and queries in its arguments or items, are still to be read
	}
	if r.set(name, target, start, v); v.fields != nil {
		return start
	}
	return end
}

// wholeValue reads what is assigned from a token on, and returns the index after it.
func (r *reader) wholeValue(start int) (value, int) {
	end := r.valueEnd(start)
	if v, ok := r.conditional(start, end); ok {
		return v, end
	}
	v, end := r.expression(start)
	if !r.endsValue(end) {
		return r.unknown(r.span(start, end)), end
	}
	return v, end
}

func (r *reader) set(name string, target, start int, v value) {
	c := r.keep(v, name)
	c.assignedIn, c.assignedAt = r.scope, r.at(target).start
	old := r.scope.find(name)
	if old == nil || r.declares(name, target, start) {
		old = r.scope.declare(name)
	}
	// What was assigned in another branch, or before this one, can still be its value.
	old.values = slices.DeleteFunc(old.values, func(other *candidate) bool { return r.scope.holds(other.assignedIn) })
	if old.add(c); r.scope.isSetInEveryBranch(old) {
		old.values = slices.DeleteFunc(old.values, func(other *candidate) bool { return other.assignedIn == r.scope.parent })
	}
}

// add gives a variable one more possible value. It keeps one more than a value has forms,
// so that a use of it shows that some were lost.
func (v *variable) add(c *candidate) {
	v.values = append(v.values[max(len(v.values)-maxForms, 0):], c)
}

// assignSeveral follows a, b = value. It returns 0 for any other statement.
func (r *reader) assignSeveral(first int) int {
	operator := first + 1
	for r.at(operator).text == "," && r.at(operator+1).kind == wordToken && !r.at(operator+1).startsLine {
		operator += 2
	}
	if r.at(operator).text != "=" && r.at(operator).text != ":=" {
		return 0
	}
	all := r.tuple(operator + 1)
	end := r.assign(r.at(first).text, first, operator+1)
	if field, found := all.fields["0"]; found && r.at(r.valueEnd(operator+1)).text != "," {
		r.set(r.at(first).text, first, operator+1, field)
	}
	for i := first + 2; i < operator; i += 2 {
		field, found := all.fields[strconv.Itoa((i-first)/2)]
		if !found {
			field = r.unknown(r.span(i, i+1))
		}
		r.set(r.at(i).text, i, operator+1, field)
	}
	return end
}

// declares reports whether an assignment makes a new variable.
func (r *reader) declares(name string, target, value int) bool {
	if r.indents {
		return r.scope.owner().variables[name] == nil && name == bare(name)
	}
	before := r.at(target - 1)
	return r.at(value-1).text == ":=" || before.kind == wordToken && before.text != "else" && !r.at(target).startsLine
}

// endsValue reports whether a value that stops before a token is all of the expression.
func (r *reader) endsValue(i int) bool {
	t := r.at(i)
	return slices.Contains([]string{";", ",", "}", ")"}, t.text) || t.startsLine && (t.kind != symbolToken || t.text == "@" || t.text == "(")
}
