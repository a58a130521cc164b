package jinja

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// sequenceFilter returns a filter on items. Where Jinja gives a generator, it gives a list.
func sequenceFilter(name string) builtin {
	switch name {
	case "length", "count":
		return length
	case "list":
		return listFilter(func(_ *Call, items []Value) []Value { return slices.Clone(items) })
	case "first":
		return func(c *Call, self Value) Value { return itemAt(c.run.items(self), 0) }
	case "last":
		return func(c *Call, self Value) Value {
			items := c.run.items(self)
			return itemAt(items, len(items)-1)
		}
	case "random":
		return func(*Call, Value) Value { return Unknown{Reason: "a random choice is not known"} }
	case "join":
		return func(c *Call, self Value) Value {
			return c.run.joinItems(mapped(c.run.items(self), attributeGetter(c, 1, -1)), c.ArgOr(0, "d", ""))
		}
	case "reverse":
		return func(c *Call, self Value) Value {
			if isA[Undefined](self) {
				return &List{}
			}
			return sliceValue(&Call{Args: []Value{nil, nil, -1}, run: c.run}, self)
		}
	case "sort":
		return sortFilter
	case "unique":
		return listFilter(unique)
	case "min", "max":
		return func(c *Call, self Value) Value {
			return itemAt(c.run.sorted(c.run.items(self), name == "max", sortKey(c, 0, 1)), 0)
		}
	case "sum":
		return sum
	case "map":
		return func(c *Call, self Value) Value { return NewList(mapFilter(c, c.run.itemsIfTrue(self))...) }
	case "select", "reject", "selectattr", "rejectattr":
		return func(c *Call, self Value) Value {
			if name == "selectattr" {
				if selected, ok := selectByIndex(c, self); ok {
					return selected
				}
			}
			return NewList(choose(c, c.run.itemsIfTrue(self), strings.HasPrefix(name, "select"), strings.HasSuffix(name, "attr"))...)
		}
	case "batch":
		return listFilter(batch)
	case "slice":
		return listFilter(columns)
	case "groupby":
		return listFilter(groupBy)
	case "items":
		return func(c *Call, self Value) Value { return asDict(self).read(name, c) }
	case "dictsort":
		return dictSort
	}
	return nil
}

func listFilter(f func(c *Call, items []Value) []Value) builtin {
	return func(c *Call, self Value) Value { return NewList(f(c, c.run.items(self))...) }
}

// itemsIfTrue is for the filters that take None, or anything false, as empty.
func (r *Run) itemsIfTrue(v Value) []Value {
	if truth, known := Truth(v); known && !truth {
		return nil
	}
	return r.items(v)
}

func asDict(v Value) *Dict {
	d, ok := v.(*Dict)
	if isA[Undefined](v) {
		return &Dict{}
	}
	if !ok {
		fail("expected a dict but got %s", describe(v))
	}
	return d
}

func itemAt(items []Value, i int) Value {
	if len(items) == 0 {
		return Undefined{}
	}
	return items[i]
}

func length(c *Call, self Value) Value {
	if isString(self) {
		return utf8.RuneCountInString(c.run.knownString(self))
	}
	if d, ok := self.(*Dict); ok {
		return d.Len()
	}
	items, ok := Items(self)
	if !ok {
		fail("%s has no length", describe(self))
	}
	if !isA[*List](self) {
		c.run.spend(len(items))
	}
	return len(items)
}

func mapped(items []Value, f func(Value) Value) []Value {
	results := make([]Value, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// attributeGetter reads the arguments "attribute" and "default" at the given positions.
func attributeGetter(c *Call, attributeAt, defaultAt int) func(Value) Value {
	attribute, fallback := c.ArgOr(attributeAt, "attribute", nil), c.ArgOr(defaultAt, "default", nil)
	return func(v Value) Value {
		if attribute == nil {
			return v
		}
		if v = c.run.path(v, attribute); fallback != nil && isA[Undefined](v) {
			return fallback
		}
		return v
	}
}

// caseFolder reads the argument "case_sensitive".
func caseFolder(c *Call, at int) func(Value) Value {
	sensitive := c.flag(at, "case_sensitive")
	return func(v Value) Value {
		if s, ok := AsString(v); ok && !sensitive {
			c.run.spendBytes(len(s))
			return strings.ToLower(s)
		}
		return v
	}
}

// sortKey reads the arguments "case_sensitive" and "attribute", which can list several.
func sortKey(c *Call, caseAt, attributeAt int) func(Value) Value {
	fold, get := caseFolder(c, caseAt), attributeGetter(c, attributeAt, -1)
	names, _ := AsString(c.ArgOr(attributeAt, "attribute", nil))
	if !strings.Contains(names, ",") {
		return func(v Value) Value { return fold(get(v)) }
	}
	return func(v Value) Value {
		return Tuple(mapped(c.run.splitAt(names, ",", -1, false), func(name Value) Value { return fold(c.run.path(v, name)) }))
	}
}

func (r *Run) sorted(items []Value, reverse bool, key func(Value) Value) []Value {
	type keyed struct{ key, item Value }
	pairs := make([]keyed, len(items))
	for i, item := range items {
		pairs[i] = keyed{key(item), item}
	}
	slices.SortStableFunc(pairs, func(a, b keyed) int {
		if r.spend(2); reverse {
			a, b = b, a
		}
		switch {
		case r.knownAnswer(r.less(a.key, b.key, 0)):
			return -1
		case r.knownAnswer(r.less(b.key, a.key, 0)):
			return 1
		}
		return 0
	})
	result := make([]Value, len(pairs))
	for i, pair := range pairs {
		result[i] = pair.item
	}
	return result
}

// sortFilter remembers the order of a frozen list by an attribute, as in graph.nodes.values() | sort(attribute='name').
func sortFilter(c *Call, self Value) Value {
	type sortedBy string // keeps the key apart from that of an index
	sort := func() []Value { return c.run.sorted(c.run.items(self), c.flag(0, "reverse"), sortKey(c, 1, 2)) }
	attribute, named := c.ArgOr(-1, "attribute", nil).(string)
	if list, ok := self.(*List); ok && list.frozen != nil && named && len(c.Args)+len(c.Kwargs) == 1 {
		c.run.spendItems(len(list.Items))
		return NewList(slices.Clone(remember(list.frozen, sortedBy(attribute), sort))...)
	}
	return NewList(sort()...)
}

func dictSort(c *Call, self Value) Value {
	fold, part := caseFolder(c, 0), 0
	if c.stringOr(1, "by", "key") == "value" {
		part = 1
	}
	return NewList(c.run.sorted(asDict(self).pairs(), c.flag(2, "reverse"), func(pair Value) Value {
		return fold(pair.(Tuple)[part])
	})...)
}

func unique(c *Call, items []Value) []Value {
	var seen Dict
	key := sortKey(c, 0, 1)
	return slices.DeleteFunc(slices.Clone(items), func(item Value) bool {
		before := seen.Len()
		seen.store(c.run, key(item), nil)
		return seen.Len() == before
	})
}

func sum(c *Call, self Value) Value {
	total := c.ArgOr(1, "start", 0)
	for _, item := range mapped(c.run.items(self), attributeGetter(c, 0, -1)) {
		total = c.run.binary("+", total, item)
	}
	return total
}

// rest returns the call without its first argument.
func (c *Call) rest() *Call {
	return &Call{Args: c.Args[min(1, len(c.Args)):], Kwargs: c.Kwargs, run: c.run}
}

func mapFilter(c *Call, items []Value) []Value {
	if len(c.Args) == 0 {
		c.required(-1, "attribute")
		return mapped(items, attributeGetter(c, -1, -1))
	}
	name, rest := c.string(0, "filter"), c.rest()
	c.run.nesting++
	checkNesting(c.run.nesting)
	results := mapped(items, func(item Value) Value { return c.run.filter(name, rest, item) })
	c.run.nesting--
	return results
}

// choose keeps the items that pass or fail a test. An unknown item stands for those that are kept.
func choose(c *Call, items []Value, want, byAttribute bool) []Value {
	r, get := c.run, func(v Value) Value { return v }
	if byAttribute {
		get, c = attributeGetter(c, 0, -1), c.rest()
	}
	name, rest := c.stringOr(0, "", ""), c.rest()
	var kept []Value
	for _, item := range items {
		result := get(item)
		if name != "" {
			result = r.test(name, rest, result)
		}
		truth, known := Truth(result)
		_, isName := rawString(item)
		switch u, _ := AsUnknown(result); {
		case known:
		case isName: // names are worth a variant, as they are in a loop's if clause
			truth = r.decide(u)
		case isUnknown(item):
			truth = want
		default:
			r.giveUp()
		}
		if truth == want {
			kept = append(kept, item)
		}
	}
	return kept
}

func positiveCount(c *Call, name string) int {
	n := c.int(0, name)
	if n < 1 {
		fail("%s must be positive", name)
	}
	return n
}

func batch(c *Call, items []Value) (batches []Value) {
	size, fill := positiveCount(c, "linecount"), c.ArgOr(1, "fill_with", nil)
	for chunk := range slices.Chunk(slices.Clone(items), size) {
		if fill != nil {
			c.run.spendItems(size)
			chunk = append(chunk, slices.Repeat([]Value{fill}, size-len(chunk))...)
		}
		batches = append(batches, NewList(chunk...))
	}
	return batches
}

func columns(c *Call, items []Value) (result []Value) {
	n, fill := positiveCount(c, "slices"), c.ArgOr(1, "fill_with", nil)
	c.run.spendItems(product(n, 4))
	size, longer := len(items)/n, len(items)%n
	for i := range n {
		column := slices.Clone(items[i*size+min(i, longer) : (i+1)*size+min(i+1, longer)])
		if fill != nil && i >= longer {
			column = append(column, fill)
		}
		result = append(result, NewList(column...))
	}
	return result
}

// A group is an item of groupby's result.
type group struct {
	grouper Value
	list    *List
}

func (g group) Items() []Value { return []Value{g.grouper, g.list} }

func (g group) Attr(name string) (Value, bool) {
	if name == "grouper" {
		return g.grouper, true
	}
	return g.list, name == "list"
}

func groupBy(c *Call, items []Value) (groups []Value) {
	r, get, fold := c.run, attributeGetter(c, 0, 1), caseFolder(c, 2)
	key := func(v Value) Value { return fold(get(v)) }
	var last group
	for _, item := range r.sorted(items, false, key) {
		if groups == nil || !r.knownAnswer(r.equal(fold(last.grouper), key(item), 0)) {
			last = group{get(item), &List{}}
			groups = append(groups, last)
		}
		last.list.Items = append(last.list.Items, item)
	}
	return groups
}
