package lookml

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/bi/query"
	"github.com/tombcheck/tombcheck/internal/liquid"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// maxMenu bounds the bytes of one explore's select list.
const maxMenu = 4 << 20

// menu returns a select item for each form of each field that people can
// choose, and the SQL of the fields that the explore withholds. Each field has
// its own passes, so Liquid in fields never multiplies the whole query.
func (e *explore) menu() (items, withheld []source.Text) {
	listed := map[string]bool{}
	size := 0
	inExplore := e.offered(e.object.get("fields"), e.base)
	for _, a := range e.aliases {
		inJoin := func(*alias, *node) bool { return true }
		if a != e.base {
			inJoin = e.offered(a.use.get("fields"), a)
		}
		for _, f := range a.view.children {
			if f.key != "dimension" && f.key != "dimension_group" && f.key != "measure" {
				continue
			}
			offered := inExplore(a, f) && inJoin(a, f)
			for _, text := range e.forms(f, a, &size) {
				switch {
				case size > maxMenu:
					e.fault(facts.Gap{Location: e.object.at, Reason: "the fields of the explore expand to too much SQL"})
					return items, withheld
				case offered && !listed[text.String]:
					listed[text.String] = true
					items = append(items, query.Wrap("", text, " as "+query.Identifier(a.name+"_"+f.value), f.at))
				case !offered && f.key != "measure":
					withheld = append(withheld, query.Wrap("(", text, ")", f.at))
				}
			}
		}
	}
	return items, withheld
}

// forms returns the expressions that selecting a field can give, and adds the
// work that took to size.
func (e *explore) forms(f *node, in *alias, size *int) []source.Text {
	texts, err := liquid.Variants(f.at, func(pass *liquid.Pass) source.Text {
		x := e.newExpander(pass)
		text := x.field(f, in)
		*size += x.work / 8
		switch {
		case x.unjoined || text.String == "":
			// Looker cannot select it here either.
			return source.Text{}
		case f.text("type") == "yesno":
			return query.Wrap("case when ", text, " then 'Yes' else 'No' end", f.at)
		}
		return text
	})
	e.note(err)
	forms := texts[:0]
	for _, text := range texts {
		if text.String != "" || *size > maxMenu {
			forms = append(forms, text)
		}
	}
	return forms
}

// A choice is a field of an alias. A nil field is all of them, and a nil alias too.
type choice struct {
	alias *alias
	field *node
}

// offered interprets the fields parameter of an explore or a join.
func (e *explore) offered(list *node, in *alias) func(*alias, *node) bool {
	if list == nil {
		return func(*alias, *node) bool { return true }
	}
	chosen := map[choice]bool{}
	e.choose(list.children, in, true, chosen, map[choice]bool{})
	return func(a *alias, f *node) bool {
		for _, c := range []choice{{a, f}, {a, nil}, {}} {
			if offered, ok := chosen[c]; ok {
				return offered
			}
		}
		return false
	}
}

// choose records the fields and sets that a list includes or, after "-", excludes.
func (e *explore) choose(names []*node, in *alias, include bool, chosen, visited map[choice]bool) {
	for _, item := range names {
		name, excluded := strings.CutPrefix(item.value, "-")
		name, isSet := strings.CutSuffix(name, "*")
		keep, owner := include && !excluded, in
		if viewName, rest, ok := strings.Cut(name, "."); ok {
			owner, name = e.byName[viewName], rest
		}
		switch {
		case owner == nil:
		case name == "ALL_FIELDS":
			chosen[choice{}] = keep
		case isSet && e.byName[name] != nil:
			chosen[choice{e.byName[name], nil}] = keep
		case isSet:
			for set := range owner.view.all("set") {
				if set.value == name && !visited[choice{owner, set}] {
					visited[choice{owner, set}] = true
					e.choose(set.items("fields"), owner, keep, chosen, visited)
				}
			}
		default:
			if field, _ := owner.view.field(name); field != nil {
				chosen[choice{owner, field}] = keep
			}
		}
	}
}
