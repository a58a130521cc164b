package embedded

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
)

// unknownItem is the reason for the holes that the turns of a loop fill.
func unknownItem(name string) string {
	return "the loop variable " + name + " is not known until the program runs"
}

// enterLoop declares the variables of a loop whose head, such as a, b in list, runs from start up to end.
func (r *reader) enterLoop(start, end int) {
	over := r.variablesEnd(start, end)
	if over >= end {
		return
	}
	var names []int
	for i := start; i < over; i++ {
		if r.at(i).kind == wordToken && !slices.Contains([]string{"const", "let", "var"}, r.at(i).text) {
			names = append(names, i)
		}
	}
	switch {
	case len(names) == 0 || r.patterns && r.at(over).text == "in" || r.at(over).text == "range" && len(names) == 1:
		return // it has the keys or the indexes
	case r.typesFirst || r.at(over).text == "range":
		names = names[len(names)-1:]
	}
	if filter := r.find("if", over, end); filter > 0 {
		end = filter
	}
	r.loopOver(r.argument(over+1, end), names)
}

// variablesEnd returns the index of the word that parts a loop's variables from its list, or else end.
func (r *reader) variablesEnd(start, end int) int {
	for start < end && !slices.Contains([]string{"in", "of", ":", "range"}, r.at(start).text) {
		start++
	}
	return start
}

// loopOver declares the variables that some tokens name, and gives the scope a turn for each item of a list that is written out.
func (r *reader) loopOver(list value, names []int) {
	var turns []binding
	for n := 0; list.isList() && n < len(list.fields); n++ {
		item, turn := list.fields[strconv.Itoa(n)], binding{values: map[string]value{}, in: r.scope.parent}
		for place, i := range names {
			part, found := item, true
			if len(names) > 1 || r.at(i-1).text == "{" || r.at(i-1).text == "[" {
				if part, found = item.fields[strconv.Itoa(place)]; !found {
					part, found = item.fields[r.at(i).text]
				}
			}
			if found && !part.isList() {
				turn.values[unknownItem(r.at(i).text)] = part
			}
			for key, field := range item.fields {
				turn.values[unknownItem(r.at(i).text+"."+key)] = field
			}
		}
		turns = append(turns, turn)
	}
	for _, i := range names {
		name, at := r.at(i).text, r.code.Site(r.span(i, i+1))
		v := value{text: source.Hole(at, unknownItem(name))}
		if keys := slices.Collect(maps.Keys(list.fields["0"].fields)); len(names) == 1 && len(keys) > 0 {
			v.fields = map[string]value{}
			for _, key := range keys {
				v.fields[key] = value{text: source.Hole(at, unknownItem(name+"."+key))}
			}
		}
		item := &candidate{value: v, assignedIn: r.scope, assignedAt: r.at(i).start, madeIn: r.scope, missing: slices.Clone(r.missing)}
		r.scope.declare(name).values = []*candidate{item}
	}
	r.scope.turns = turns
}

// mapItems returns the items that the tokens from start up to end make in a loop. The function
// declares its variables. Where its turns are not known, one item stands for all.
func (r *reader) mapItems(declare func(), start, end int) value {
	outer := r.scope
	r.scope = &scope{parent: outer, function: outer.function, body: outer.body}
	defer func() { r.scope = outer }()
	declare()
	item := r.argument(start, end)
	var parts []value
	for _, turn := range r.scope.turns {
		if !r.afford(item.forms()) {
			break
		}
		if filled := eachForm(item, turn.fill); filled.text.String != "" {
			parts = append(parts, r.mark(itemMark, start), filled)
		}
	}
	if len(parts) == 0 || !slices.ContainsFunc(r.scope.turns, func(b binding) bool { return b.knows(item.text) }) {
		parts = []value{r.mark(itemMark, start), item}
	}
	return join(parts...)
}

// mappedList reads the function that is given to map, as in (a) => b or (a -> b), in the brackets that open at a token.
func (r *reader) mappedList(list value, open int) (v value, ok bool) {
	closer := r.at(open).partner
	arrow := max(r.find("=>", open+1, closer), r.find("->", open+1, closer))
	if arrow < 0 || r.at(arrow+1).text == "{" {
		return value{}, false
	}
	name := open + 1
	for name < arrow && r.at(name).kind != wordToken {
		name++
	}
	return grow(r.emptyList(open), r.mapItems(func() {
		r.hide(open+1, arrow)
		r.loopOver(list, []int{name})
	}, arrow+1, closer)), true
}

// isBindable reports whether a hole with some reason can be filled by a binding.
func isBindable(reason string) bool {
	return strings.HasPrefix(reason, "the parameter ") || strings.HasPrefix(reason, "the loop variable ")
}
