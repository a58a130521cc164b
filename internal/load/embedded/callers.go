package embedded

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/files/source"
)

// watchCallers picks the functions whose parameters leave holes in queries, and whose calls are all
// in this file. It reports whether there are new ones, whose calls the next reading is to note.
func (r *reader) watchCallers() (more bool) {
	watch := func(text source.Text, in *scope) {
		f, name := in.body, in.function
		if _, seen := r.watched[name]; seen || f == nil {
			return
		}
		if slices.ContainsFunc(f.parameters, func(p parameter) bool {
			return slices.ContainsFunc(text.Segments, func(s source.Segment) bool { return s.Hole() == unknownParameter(p.name) })
		}) && hidesStructure(text.String) {
			r.watched[name] = r.countCalls(name)
			more = more || r.watched[name] > 0
		}
	}
	for _, c := range r.candidates {
		for _, form := range c.forms() {
			watch(form, c.madeIn)
			for _, b := range r.defined.calls[c.madeIn.function] { // a caller may pass on its own parameter
				watch(b.fill(form).text, b.in)
			}
		}
	}
	return more
}

// countCalls returns how often the file calls one of its functions, or 0 if other code can call it too.
func (r *reader) countCalls(name string) (calls int) {
	f := r.defined.functions[name]
	if f == nil || f.ambiguous || !r.isPrivate(name, f) {
		return 0
	}
	for i, t := range r.tokens {
		switch {
		case t.literal != nil && len(t.literal.expressions) > 0 && strings.Contains(t.text, name+"("):
			calls += strings.Count(t.text, name+"(")
		case t.text != name || t.start == f.at:
		case r.at(i+1).text != "(":
			return 0 // it is passed on, or exported
		default:
			calls++
		}
	}
	return calls
}

// isPrivate reports whether no other file can call a function.
func (r *reader) isPrivate(name string, f *function) bool {
	var head []string // the words before its name
	for i := sort.Search(len(r.tokens), func(i int) bool { return r.tokens[i].start >= f.at }); !r.at(i).startsLine && len(head) < maxNesting; i-- {
		head = append(head, r.at(i-1).text)
	}
	switch r.family {
	case pythonFamily:
		return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__")
	case scriptFamily:
		declared := slices.Contains(head, "function") || slices.Contains(head, "const")
		mayBeExported := slices.Contains(head, "export") || slices.Contains(head, "=")
		return slices.Contains(head, "private") || declared && !mayBeExported
	case goFamily:
		return name != "" && unicode.IsLower(rune(name[0])) && r.modules != nil && !r.modules.isNamedBeside(r.path, name)
	default:
		return slices.Contains(head, "private")
	}
}

// noteCall records the arguments of a call that opens at a token, if its function is watched.
func (r *reader) noteCall(name string, open int) {
	if f := r.earlier.functions[name]; r.watched[name] > 0 && f != nil && f.at != r.at(open-1).start && r.at(open).text == "(" {
		noted := slices.ContainsFunc(r.defined.calls[name], func(b binding) bool { return b.at == r.at(open).start })
		if !noted && len(r.defined.calls[name]) <= maxBindings {
			r.defined.calls[name] = append(r.defined.calls[name], r.bind(f.parameters, open))
			r.wanted = append(r.wanted, r.missing...)
		}
	}
}

// callsOf returns a binding for each call of a function, if all are known.
func (r *reader) callsOf(name string) []binding {
	if len(r.defined.calls[name]) != r.watched[name] {
		return nil
	}
	return r.defined.calls[name]
}
