package jinja

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/template/jinja/syntax"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Kwarg is an argument that was passed by name.
type Kwarg struct {
	Name  string
	Value Value
}

// A Call holds the arguments of a call, and the rendering that it is part of. A function may
// keep the arguments once it has returned, but not the Call.
type Call struct {
	Args   []Value
	Kwargs []Kwarg
	run    *Run
	// printed is set if a tag only prints the result, so that a macro can write in place.
	printed bool
	// last is set if the tag does nothing after the call, so that return need not panic.
	last bool
}

// A resultUse is what a tag does with the result of a call.
type resultUse uint8

const (
	inExpression resultUse = iota
	toPrint
	toDiscard
)

// Arg returns the argument at position i or with the given name. Pass -1 for an
// argument that has only a name.
func (c *Call) Arg(i int, name string) (Value, bool) {
	if i >= 0 && i < len(c.Args) {
		return c.Args[i], true
	}
	for _, kw := range c.Kwargs {
		if kw.Name == name {
			return kw.Value, true
		}
	}
	return nil, false
}

// ArgOr is like [Call.Arg], with a default.
func (c *Call) ArgOr(i int, name string, fallback Value) Value {
	if v, ok := c.Arg(i, name); ok {
		return v
	}
	return fallback
}

// Site returns the tag in the rendered template that led to the call.
func (c *Call) Site() facts.Location { return c.run.site() }

// Run returns the run that made the call.
func (c *Call) Run() *Run { return c.run }

// Package returns the package of the template or macro that made the call.
func (c *Call) Package() string { return c.run.doc.Package }

// Invoke calls a macro or function from the place of c. To pass on c's own
// arguments, use the Call method of the macro or function.
func (c *Call) Invoke(fn Value, args ...Value) (Value, error) {
	return c.run.try(func() Value { return c.run.invoke(fn, &Call{Args: args, run: c.run}) })
}

// Text returns values as {{ a }}{{ b }} would print them at the place of the call.
func (c *Call) Text(values ...Value) source.Text {
	var text source.Text
	if _, err := c.run.try(func() Value { text = c.run.capture(func() { c.run.printAll(values) }); return nil }); err != nil {
		return source.Hole(c.Site(), asError(err).Reason)
	}
	return text
}

// operands returns all the arguments as one value.
func (c *Call) operands() Tuple {
	all := slices.Clip(c.Args)
	for _, kw := range c.Kwargs {
		all = append(all, kw.Name, kw.Value)
	}
	return all
}

// arguments evaluates the arguments of a call. If an unknown value is spread
// with * or **, they cannot be known, and it returns that value too.
func (r *Run) arguments(args *syntax.Args) (c *Call, spread Value) {
	positional := r.evalAll(args.Positional)
	if c, r.spareCall = r.spareCall, nil; c == nil {
		c = new(Call)
	}
	*c = Call{Args: positional, run: r}
	if args.Star != nil {
		v := r.eval(args.Star)
		if isUnknown(v) {
			return c, v
		}
		c.Args = append(c.Args, r.items(v)...)
	}
	c.Kwargs = slices.Grow(c.Kwargs, len(args.Named))
	for _, arg := range args.Named {
		c.Kwargs = append(c.Kwargs, Kwarg{arg.Name, r.eval(arg.X)})
	}
	if args.StarStar == nil {
		return c, nil
	}
	v := r.eval(args.StarStar)
	dict, ok := v.(*Dict)
	if isUnknown(v) || ok && dict.vague {
		return c, v
	}
	if !ok {
		fail("** needs a dict but got %s", describe(v))
	}
	r.spend(dict.Len())
	for key, value := range dict.All() {
		c.Kwargs = append(c.Kwargs, Kwarg{r.knownString(key), value})
	}
	return c, nil
}

// evalCall makes a call, with the body of its call block if it has one.
func (r *Run) evalCall(x *syntax.Call, caller *closure, use resultUse) Value {
	fn := r.eval(x.Func)
	c, spread := r.arguments(&x.Args)
	if spread != nil {
		return r.derive("call", fn, spread, c.operands())
	}
	if caller != nil {
		c.Kwargs = append(c.Kwargs, Kwarg{"caller", caller})
	}
	_, macro := fn.(*Macro) // a host's function could pass the call on, and want the text
	c.printed, c.last = use == toPrint && macro, use != inExpression && isA[*method](fn)
	return r.finish(c, r.invoke(fn, c))
}

// finish returns the result of a call, and leaves the call's memory to the next one.
func (r *Run) finish(c *Call, result Value) Value {
	r.spareCall = c
	return result
}

func (r *Run) invoke(fn Value, c *Call) Value {
	switch fn := fn.(type) {
	case internalCallable:
		return fn.call(c)
	case Unknown:
		return r.derive("call", fn, c.operands())
	case Undefined:
		return r.derive("call", missing(fn), c.operands())
	case Callable:
		return r.callHost(fn, c)
	}
	fail("cannot call %s", describe(fn))
	return nil
}

func (r *Run) callHost(fn Callable, c *Call) Value {
	r.spend(8)
	v, err := fn.Call(c)
	if err != nil {
		panic(asError(err))
	}
	if u, ok := v.(Unknown); ok && u.ID == "" {
		return r.derive("call", u, c.operands())
	}
	return v
}

// An internalCallable fails by panicking, and so needs no recovery on the way.
type internalCallable interface {
	Callable
	call(c *Call) Value
}

// A method is a built-in together with what it is applied to.
type method struct {
	name string
	f    builtin
	self Value
}

func (m *method) Call(c *Call) (Value, error) { return c.run.try(func() Value { return m.call(c) }) }

func (m *method) call(c *Call) Value { return c.run.apply(m.name, m.f, c, m.self) }

// function returns a built-in that is applied to nothing.
func function(name string, f func(c *Call) Value) *method {
	return &method{name: name, f: func(c *Call, _ Value) Value { return f(c) }}
}
