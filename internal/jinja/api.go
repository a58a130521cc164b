package jinja

import (
	"context"
	"iter"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Options describe where a template comes from.
type Options struct {
	// Package is handed to [Host.Lookup] for each name that the template uses.
	Package string
	// Foreign marks text that the user did not write: an installed package or a
	// stand-in. Its output maps to the nearest call in text that is not foreign.
	Foreign bool
}

// A Template is parsed text. It never changes, so goroutines can share it.
type Template struct{}

// Parse parses a whole template. Its error is an [*Error].
func Parse(text source.Text, opts Options) (*Template, error) { panic("unimplemented") }

// HasTags reports whether s could hold Jinja. If not, it renders as itself.
func HasTags(s string) bool { panic("unimplemented") }

// A Macro is a named block: a macro, or a block of the host's such as dbt's
// snapshot. Its body is parsed on first use. Goroutines can share it.
type Macro struct {
	Tag     string // "macro", or one of the tags given to [Scan]
	Name    string
	Package string
	At      facts.Location // the opening tag
}

// Scan finds the blocks with the given tags, such as "macro", "test" and "snapshot",
// and ignores the text between them, as dbt does. A syntax error in a block shows
// only when that block is used. If a block or comment is never closed, Scan
// returns an [*Error] together with all the blocks that it could find.
func Scan(text source.Text, opts Options, tags ...string) ([]*Macro, error) { panic("unimplemented") }

// Body returns the block's content as a template of its own.
func (m *Macro) Body() (*Template, error) { panic("unimplemented") }

// Call calls the macro.
func (m *Macro) Call(c *Call) (Value, error) { panic("unimplemented") }

// A Host supplies the names that a template does not set itself. Jinja's globals
// (range, dict, namespace, cycler, joiner) and dbt's return and modules are used
// where the host has nothing, or only an [Unknown].
type Host interface {
	// Lookup returns the value of a name in a template or macro of package pkg.
	Lookup(pkg, name string) (Value, bool)
}

// HostFunc makes a function a [Host].
type HostFunc func(pkg, name string) (Value, bool)

// Lookup calls f.
func (f HostFunc) Lookup(pkg, name string) (Value, bool) { return f(pkg, name) }

// A Run renders templates under one set of decisions and one budget of steps.
// It is for one goroutine.
type Run struct{}

// NewRun returns a run that decides each unknown condition in the way that
// [Explore] tries first.
func NewRun(ctx context.Context) *Run { panic("unimplemented") }

// Render returns a template's output. It can be called from within a [Func], and
// that function can return a pointer to the result. Its error is an [*Error].
func (r *Run) Render(t *Template, host Host) (source.Text, error) { panic("unimplemented") }

// Eval is like Render, but a template that is a single {{ expression }}, give or
// take white space, yields the expression's value and not its text.
func (r *Run) Eval(t *Template, host Host) (Value, error) { panic("unimplemented") }

// Decide returns this run's answer to a question of the host's, such as
// "is_incremental". It is false at first, and [Explore] always tries both.
func (r *Run) Decide(name string) bool { panic("unimplemented") }

// Run returns the run that made the call.
func (c *Call) Run() *Run { panic("unimplemented") }

// Package returns the package of the template or macro that made the call.
func (c *Call) Package() string { panic("unimplemented") }

// Invoke calls a macro or function from the place of c. To pass on c's own
// arguments, use the Call method of the macro or function.
func (c *Call) Invoke(fn Value, args ...Value) (Value, error) { panic("unimplemented") }

// Text returns a value as {{ v }} would print it at the place of the call.
func (c *Call) Text(v Value) source.Text { panic("unimplemented") }

// MaxVariants is the most variants that [Explore] renders for unknown conditions.
const MaxVariants = 8

// An Exploration is what [Explore] found.
type Exploration[T any] struct {
	// Variants are the distinct results of the runs that succeeded.
	Variants []T
	// Errors are those of the runs that failed, without repeats. An error made by
	// [Raise] after an unknown condition is left out, unless no run succeeded.
	Errors []*Error
	// Unexplored lists the conditions of which one outcome was never rendered.
	Unexplored []facts.Gap
}

// Explore calls render with new runs until each unknown condition has gone both
// ways. A result for which same reports true against an earlier one is dropped.
func Explore[T any](ctx context.Context, render func(*Run) (T, error), same func(a, b T) bool) Exploration[T] {
	panic("unimplemented")
}

// Variants explores a template whose host keeps no state.
func Variants(ctx context.Context, t *Template, host Host) Exploration[source.Text] {
	panic("unimplemented")
}

// An Error is a fault in a template, or in rendering it.
type Error struct {
	At     facts.Location // the nearest place in text that is not foreign
	Call   facts.Location // the outermost macro call on the way to At, if any
	Reason string
	Raised bool // made by [Raise]
}

// Error returns the location and the reason.
func (e *Error) Error() string { panic("unimplemented") }

// Site returns the place of the error in the rendered file.
func (e *Error) Site() facts.Location { panic("unimplemented") }

// Raise returns the error for a [Func] by which a template refuses its input,
// such as dbt's raise_compiler_error.
func Raise(reason string) error { panic("unimplemented") }

// A Dict is a mapping that keeps its keys in order. The zero value is empty.
type Dict struct{}

// Len returns the number of keys.
func (d *Dict) Len() int { panic("unimplemented") }

// Get returns the value of a key.
func (d *Dict) Get(key Value) (Value, bool) { panic("unimplemented") }

// Set gives a key a value.
func (d *Dict) Set(key, value Value) { panic("unimplemented") }

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] { panic("unimplemented") }

// A Set is a set that keeps its items in order.
type Set struct{}

// NewSet returns a set of the items.
func NewSet(items ...Value) *Set { panic("unimplemented") }

// Clone returns a deep copy of lists, dicts and sets. Templates change them in
// place, so a value that several runs see must be cloned for each, or frozen.
func Clone(v Value) Value { panic("unimplemented") }

// Freeze makes it an error for a template to change v or anything in it, and returns v.
func Freeze(v Value) Value { panic("unimplemented") }

// AsString returns the content of a string that has no holes.
func AsString(v Value) (string, bool) { panic("unimplemented") }

// AsUnknown reports whether v is unknown, or a string with a hole in it.
func AsUnknown(v Value) (Unknown, bool) { panic("unimplemented") }

// Str returns a value as Python's str does, with ast.HoleMark for what is unknown.
func Str(v Value) string { panic("unimplemented") }

// Truth returns a value as Python's bool does, and whether that can be known.
func Truth(v Value) (truth, known bool) { panic("unimplemented") }

// Items returns what a loop over v would see, if v is iterable and known. The
// caller must not change the result.
func Items(v Value) ([]Value, bool) { panic("unimplemented") }

// ToJSON returns a value as Python's json.dumps does.
func ToJSON(v Value, sortKeys bool) (string, error) { panic("unimplemented") }

// FromJSON returns a value as Python's json.loads does.
func FromJSON(s string) (Value, error) { panic("unimplemented") }
