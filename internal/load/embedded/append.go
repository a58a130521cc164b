package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// continuation matches a string that carries on a query.
var continuation = lazy.Regexp(`(?i)^\w?\W*(where|and|order by|group by)\b`)

func (r *reader) continuesQuery(i int) bool {
	return r.at(i).kind == stringToken && continuation().MatchString(r.at(i).text)
}

// extend appends the value that starts at a token to a variable.
func (r *reader) extend(name string, target, start int) int {
	possible := r.scope.reaching(name)
	if !slices.ContainsFunc(possible, (*candidate).isKnown) {
		r.extended[name] = true
		if slices.ContainsFunc(possible, func(c *candidate) bool { return c.parameter }) {
			r.noteUse(mayComplete)
		}
		if r.continuesQuery(start) {
			for _, c := range possible {
				r.wanted = append(r.wanted, c.missing...)
			}
		}
		return start // it may start a query of its own
	}
	addition, end := r.wholeValue(start)
	switch {
	case possible[0].isList():
		addition, end = r.itemsOf(addition, start), start
	case !addition.isKnown():
		addition, end = r.spaced(addition), start
	}
	r.addTo(name, target, addition)
	return end
}

// appendCalls follows the methods that add to a list or a builder. It returns the index
// after the tokens that need no further look, or 0 if there are none at a token.
func (r *reader) appendCalls(target int) int {
	name, dot := r.variableAt(target)
	if r.at(dot).text != "." || r.at(dot+2).text != "(" || r.at(dot+2).partner < 0 {
		return 0
	}
	possible := r.scope.reaching(name)
	if !slices.ContainsFunc(possible, (*candidate).isKnown) {
		return 0
	}
	if possible[0].isList() {
		open := dot + 2
		switch r.at(dot + 1).text {
		case "append", "push", "add":
			r.addTo(name, target, r.items(open+1, r.at(open).partner))
		case "extend", "addAll", "insert", "unshift", "splice":
			r.addTo(name, target, r.itemsOf(r.argument(open+1, r.at(open).partner), open))
		default:
			return 0
		}
		return open // an item can be a query of its own
	}
	end := 0
	for ; r.at(dot).text == "." && (r.at(dot+1).text == "append" || r.at(dot+1).text == "WriteString") && r.at(dot+2).partner > dot; dot = end {
		r.addTo(name, target, join(r.arguments(dot+2).listed...))
		end = r.after(dot + 2)
	}
	return end
}

// longestMarkup is where a page of HTML is given up, as to copy it at each addition would use up the file's budget.
const longestMarkup = 200

// addTo appends to a variable. What is appended under a condition counts as present
// from there on, except in the other branches of that condition.
func (r *reader) addTo(name string, target int, addition value) {
	stored, possible := r.scope.find(name), r.scope.reaching(name)
	clause, _ := firstWord(addition.text.String)
	if last := possible[0]; len(possible) == 1 && last.clause == clause && isClause(clause) && !last.madeIn.holds(r.scope) {
		possible = last.before // a query has each clause once, so the two conditions never both hold
	}
	code, first := r.span(target, target+1), possible[0]
	if len(first.text.String) > longestMarkup && strings.HasPrefix(strings.TrimSpace(first.text.String), "<") {
		r.set(name, target, target, r.unknown(code))
		return
	}
	old, optional := r.valueOf(possible, code), !r.scope.holds(first.assignedIn)
	if optional {
		addition = r.onFirstTurn(old.text.String, addition, code)
	}
	v := join(old, addition)
	v.mutable, v.varies = old.mutable, v.varies || optional
	c := r.keep(v, first.name)
	c.assignedIn, c.assignedAt, c.before, c.clause = first.assignedIn, first.assignedAt, possible, clause
	if len(possible) == 1 && first.madeIn == r.scope && first.before != nil {
		c.before, c.clause = first.before, first.clause // one branch adds all of it or none
	}
	stored.values = slices.DeleteFunc(stored.values, func(other *candidate) bool { return slices.Contains(possible, other) })
	stored.add(c)
}

func isClause(word string) bool {
	return slices.Contains([]string{"where", "group", "having", "order", "limit"}, word)
}

// openList matches the end of SQL to which a loop adds the values of IN.
var openList = lazy.Regexp(`(?i)\bin\s*\(([^()a-z]*)$`)

// onFirstTurn returns what a loop adds the first time round: no separator at the start, and
// one hole for all the values and commas of an IN.
func (r *reader) onFirstTurn(before string, addition value, code ast.Span) value {
	const reach = 200
	switch list := openList().FindStringSubmatch(before[max(len(before)-reach, 0):]); {
	case strings.TrimSpace(before) == "" && slices.Contains([]string{",", "and", "or"}, strings.ToLower(strings.TrimSpace(addition.text.String))):
		return value{}
	case list == nil || strings.ContainsAny(addition.text.String, "()"):
		return addition
	case strings.TrimSpace(list[1]) != "":
		return value{}
	}
	return r.unknown(code)
}

func (r *reader) spaced(v value) value {
	space := value{text: source.Generated(" ", source.Origin{At: v.text.Site(ast.Span{})})}
	return join(space, v, space)
}

// lastChanges returns, for each name, the offset of the last code that appends to it, or sets it as a member.
func (ts tokens) lastChanges() map[string]int {
	last := map[string]int{}
	for i, t := range ts {
		next := ts.at(i + 1).text
		setsField := next == "=" && ts.at(i-1).text == "."
		addsItem := next == "." && slices.Contains([]string{"append", "push", "add", "extend"}, ts.at(i+2).text)
		if next == "+=" || setsField || addsItem {
			last[t.text] = t.start
		}
	}
	return last
}

// possible returns the values of the variable that is used at a token. None is known if it
// lives outside the function and later code appends to it, since that can run first.
func (r *reader) possible(name string, use int) []*candidate {
	possible := r.scope.reaching(name)
	if len(possible) == 1 && possible[0].madeIn == nil && !possible[0].parameter && !possible[0].mutable {
		return nil // it is only declared, so code that is not followed sets it
	}
	if len(possible) == 0 {
		return nil
	}
	first := possible[0]
	if first.fields != nil && r.changed[bare(name)] {
		return nil
	}
	if first.assignedIn.function != r.scope.function && !first.startsLikeSQL() {
		// A member that is left blank is there for other code to set.
		isBlank := name != bare(name) && len(possible) == 1 && noFilter().MatchString(first.text.String)
		if isBlank || r.changed[bare(name)] || r.lastChange[bare(name)] > r.at(use).start {
			return nil
		}
	}
	return possible
}
