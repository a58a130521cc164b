package jinja

import "slices"

// This file holds the methods of lists, tuples, dicts and sets.

func checkMutable(frozen *memo) {
	if frozen != nil {
		fail("this list or dict is shared by the whole project, and cannot be changed")
	}
}

// checkAcyclic refuses to store a value in a container that is part of that
// value, so that hosts can walk values without looking for cycles.
func (r *Run) checkAcyclic(container, v Value, depth int) {
	checkNesting(depth)
	r.spend(1)
	var parts []Value
	switch v := v.(type) {
	case Tuple:
		parts = v
	case *List:
		if v.frozen == nil {
			parts = v.Items
		}
	case *Dict:
		if v.frozen == nil {
			parts = v.collect(entryValue)
		}
	default:
		return
	}
	if v == container {
		fail("%s cannot contain itself", describe(v))
	}
	for _, part := range parts {
		r.checkAcyclic(container, part, depth+1)
	}
}

func entryValue(e entry) Value { return e.value }

// itemsOrStandIn is like items, but an unknown sequence has one unknown item.
func (r *Run) itemsOrStandIn(v Value) []Value {
	if isUnknown(v) {
		return []Value{r.derive("each", v)}
	}
	return r.items(v)
}

func sequenceMethod(name string) builtin {
	switch name {
	case "count":
		return func(c *Call, self Value) Value {
			n := 0
			for _, item := range c.run.items(self) {
				if c.run.knownAnswer(c.run.equal(item, c.required(0, "value"), 0)) {
					n++
				}
			}
			return n
		}
	case "index":
		return func(c *Call, self Value) Value { return c.run.index(self, c.required(0, "value")) }
	}
	return nil
}

func (r *Run) index(list, v Value) int {
	i := slices.IndexFunc(r.items(list), func(item Value) bool { return r.knownAnswer(r.equal(item, v, 0)) })
	if i < 0 {
		fail("%.80s is not in the list", r.format(v, quoted))
	}
	return i
}

func listMethod(name string) builtin {
	switch name {
	case "copy":
		return func(c *Call, self Value) Value { return NewList(slices.Clone(c.run.items(self))...) }
	case "append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort":
		return func(c *Call, self Value) Value { return self.(*List).change(name, c) }
	}
	return sequenceMethod(name)
}

func (l *List) change(method string, c *Call) Value {
	r := c.run
	checkMutable(l.frozen)
	switch method {
	case "append":
		l.insert(r, len(l.Items), c.required(0, "object"))
	case "extend":
		l.insert(r, len(l.Items), r.itemsOrStandIn(c.required(0, "iterable"))...)
	case "insert":
		at := c.int(0, "index")
		if at < 0 {
			at += len(l.Items)
		}
		l.insert(r, min(max(at, 0), len(l.Items)), c.required(1, "object"))
	case "pop":
		return l.pop(r, c.intOr(0, "index", -1))
	case "remove":
		l.pop(r, r.index(l, c.required(0, "value")))
	case "clear":
		l.Items = nil
	case "reverse":
		slices.Reverse(r.items(l))
	case "sort":
		l.Items = r.sorted(l.Items, c.flag(-1, "reverse"), func(v Value) Value { return v })
	}
	return nil
}

func (l *List) insert(r *Run, at int, items ...Value) {
	checkItems(len(l.Items) + len(items))
	r.spend((len(l.Items) - at) / bytesPerStep)
	for _, item := range items {
		r.checkAcyclic(l, item, 0)
	}
	l.Items = slices.Insert(l.Items, at, items...)
}

func (l *List) pop(r *Run, at int) Value {
	if at < 0 {
		at += len(l.Items)
	}
	if at < 0 || at >= len(l.Items) {
		fail("the list has no such item to pop")
	}
	r.spend((len(l.Items) - at) / bytesPerStep)
	item := l.Items[at]
	l.Items = slices.Delete(l.Items, at, at+1)
	return item
}

func dictMethod(name string) builtin {
	switch name {
	case "get", "keys", "values", "items", "copy":
		return func(c *Call, self Value) Value { return self.(*Dict).read(name, c) }
	case "fromkeys":
		return func(c *Call, _ Value) Value {
			d := &Dict{}
			for _, key := range c.run.itemsOrStandIn(c.required(0, "iterable")) {
				d.store(c.run, key, c.ArgOr(1, "value", nil))
			}
			return d
		}
	case "update", "setdefault", "pop", "popitem", "clear":
		return func(c *Call, self Value) Value { return self.(*Dict).change(name, c) }
	}
	return nil
}

func (d *Dict) read(method string, c *Call) Value {
	r := c.run
	if method == "get" {
		key := r.key(c.required(0, "key"))
		if v, ok := d.Get(key); ok {
			return v
		}
		if d.has(key) == maybe {
			return r.derive(method, d, c.operands()) // as giving up would: a panic is too slow for a loop
		}
		return c.ArgOr(1, "default", nil)
	}
	if d.frozen != nil && method != "copy" {
		return remember(d.frozen, method, func() *List { return &List{d.view(method), &memo{}} })
	}
	if r.spend(3 * d.Len()); method == "copy" {
		return d.copy()
	}
	return NewList(d.view(method)...)
}

func (d *Dict) view(method string) []Value {
	switch method {
	case "keys":
		return d.keys()
	case "values":
		return d.collect(entryValue)
	}
	return d.pairs()
}

func (d *Dict) change(method string, c *Call) Value {
	r := c.run
	checkMutable(d.frozen)
	switch method {
	case "update":
		d.update(c)
	case "setdefault":
		key := r.key(c.required(0, "key"))
		if d.has(key) != yes {
			d.store(r, key, c.ArgOr(1, "default", nil))
		}
		v, _ := d.Get(key)
		return v
	case "pop":
		key := r.key(c.required(0, "key"))
		if r.spend(d.Len()); r.knownAnswer(d.has(key)) {
			return d.remove(key)
		}
		v, ok := c.Arg(1, "default")
		if !ok {
			fail("the dict has no key %.80s", r.format(key, quoted))
		}
		return v
	case "popitem":
		if d.Len() == 0 {
			fail("the dict is empty")
		}
		last := d.entries[d.Len()-1]
		d.remove(last.key)
		return Tuple{last.key, last.value}
	case "clear":
		*d = Dict{}
	}
	return nil
}

func (d *Dict) store(r *Run, key, value Value) {
	checkItems(d.Len() + 1)
	r.spend(8)
	r.checkAcyclic(d, value, 0)
	d.Set(r.key(key), value)
}

// update takes arguments as Python's dict does: a dict or pairs, then names.
func (d *Dict) update(c *Call) {
	r := c.run
	for _, arg := range c.Args {
		if other, ok := arg.(*Dict); ok {
			arg = Tuple(other.pairs())
		}
		for _, item := range r.itemsOrStandIn(arg) {
			pair := r.unpack(item, 2)
			d.store(r, pair[0], pair[1])
		}
	}
	for _, kw := range c.Kwargs {
		d.store(r, kw.Name, kw.Value)
	}
}

func setMethod(name string) builtin {
	switch name {
	case "add", "update", "remove", "discard", "pop", "clear":
		return func(c *Call, self Value) Value { return self.(*Set).change(name, c) }
	case "copy", "union":
		return func(c *Call, self Value) Value {
			union := c.run.newSet(self)
			union.change("update", c)
			return union
		}
	case "difference":
		return func(c *Call, self Value) Value { return setDifference(c, self) }
	case "intersection":
		return func(c *Call, self Value) Value { return c.run.sift(self, true, c.Args...) }
	case "symmetric_difference":
		return func(c *Call, self Value) Value {
			r, other := c.run, c.required(0, "other")
			return NewSet(append(r.sift(self, false, other).Items(), r.sift(other, false, self).Items()...)...)
		}
	case "issubset", "isdisjoint":
		return func(c *Call, self Value) Value {
			return c.run.sift(self, name == "isdisjoint", c.required(0, "other")).members.Len() == 0
		}
	case "issuperset":
		return func(c *Call, self Value) Value {
			return c.run.sift(c.required(0, "other"), false, self).members.Len() == 0
		}
	}
	return nil
}

func setDifference(c *Call, self Value) *Set { return c.run.sift(self, false, c.Args...) }

func (r *Run) newSet(items Value) *Set {
	s := &Set{}
	for _, item := range r.items(items) {
		s.members.store(r, item, nil)
	}
	return s
}

// sift returns the items that are in all the others, or in none of them.
func (r *Run) sift(items Value, present bool, others ...Value) *Set {
	kept := r.newSet(items).Items()
	for _, other := range others {
		members := &r.newSet(other).members
		r.spend(len(kept))
		kept = slices.DeleteFunc(kept, func(item Value) bool { return r.knownAnswer(members.has(item)) != present })
	}
	return NewSet(kept...)
}

func (s *Set) change(method string, c *Call) Value {
	r, members := c.run, &s.members
	checkMutable(members.frozen)
	switch method {
	case "add":
		members.store(r, c.required(0, "item"), nil)
	case "update":
		for _, arg := range c.Args {
			for _, item := range r.itemsOrStandIn(arg) {
				members.store(r, item, nil)
			}
		}
	case "remove":
		members.change("pop", c)
	case "discard":
		r.spend(members.Len())
		members.remove(r.key(c.required(0, "item")))
	case "pop":
		return members.change("popitem", c).(Tuple)[0]
	case "clear":
		members.change(method, c)
	}
	return nil
}
