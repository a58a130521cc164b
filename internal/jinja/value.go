package jinja

import "github.com/tombcheck/tombcheck/lint/facts"

// A Value is what an expression yields. It is one of:
//
//	nil, bool, int, float64, string
//	*source.Text   a string that keeps its origins, and may hold holes
//	Tuple, *List, *Dict, *Set
//	Undefined, Unknown
//	Func, *Macro, or an Object
//
// Use [AsString] to accept both kinds of string.
type Value = any

// A Tuple is a sequence that cannot be changed.
type Tuple []Value

// A List is a sequence that templates can change.
type List struct {
	Items  []Value
	frozen bool
}

// NewList returns a list of the items.
func NewList(items ...Value) *List { return &List{Items: items} }

// Undefined is the value of a name, attribute or item that does not exist. It is
// false, empty, and prints as nothing. Calling it, or reading its attributes,
// gives an Unknown, because that is how a missing package looks.
type Undefined struct{ Name string }

// Unknown is a value that exists but cannot be known from source files.
type Unknown struct {
	// Reason is shown to the user, as in "run_query needs the warehouse".
	Reason string
	// ID tells unknown values apart, so that one condition is decided the same
	// way throughout a run. A host can leave it empty: the reason then stands
	// for it, with the arguments of the call that returned the value.
	ID string
}

// An Object is a value that the host defines. It prints by its String method,
// if it is a fmt.Stringer, and can also be a [Callable], [Indexable] or [Iterable].
// Two objects are equal if they are the same Go value, or print the same.
type Object interface {
	// Attr returns an attribute. A method is an attribute that is a [Func].
	Attr(name string) (Value, bool)
}

// A Callable is a value that can be called.
type Callable interface {
	Call(c *Call) (Value, error)
}

// An Indexable is an object that answers x[key] and "key in x".
type Indexable interface {
	Item(key Value) (Value, bool)
}

// An Iterable is an object that can be looped over. It is false if it is empty.
type Iterable interface {
	Items() []Value
}

// A Func is a function that the host defines. An error that it returns is given
// the location of the call.
type Func func(c *Call) (Value, error)

// Call calls f.
func (f Func) Call(c *Call) (Value, error) { return f(c) }

// A Kwarg is an argument that was passed by name.
type Kwarg struct {
	Name  string
	Value Value
}

// A Call holds the arguments of a call, and the rendering that it is part of.
type Call struct {
	Args   []Value
	Kwargs []Kwarg
}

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
func (c *Call) Site() facts.Location { panic("unimplemented") }
