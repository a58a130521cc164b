package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
)

// A scope is a block of code, and the variables that it declares.
type scope struct {
	parent    *scope
	variables map[string]*variable
	// function is the name of the innermost function, and is empty outside any.
	function string
	body     *function // nil in a function with no name
	// turns holds what each turn gives its variables, if it is a loop over a list that is written out.
	turns []binding
	// testsBinding is set if an if in it tests a parameter or a loop's variable.
	testsBinding bool
	class        string // its name, if it is the body of one
	// column is that of the line which opens it, where indentation makes blocks.
	column int
	// sharesVariables is set if it has none of its own, as an if in Python has not.
	sharesVariables bool

	// chain is the first branch of the if or switch that it is a branch of. lastChain is
	// that of the latest one inside it.
	chain, lastChain *scope
	branches         []*scope // of the chain that it starts
	isLast           bool     // it is an else, so one branch of its chain is sure to run
	isCase           bool     // it is a branch with no braces of its own, which the next case ends
	returns          bool
}

// A variable holds the values that it has been given, and may still have.
type variable struct{ values []*candidate }

func (s *scope) find(name string) *variable {
	if member, ok := strings.CutPrefix(name, memberMark); ok {
		return s.members().variables[member]
	}
	for ; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

// owner returns the scope in which a variable that is declared here lives.
func (s *scope) owner() *scope {
	for s.sharesVariables {
		s = s.parent
	}
	return s
}

func (s *scope) declare(name string) *variable {
	if member, ok := strings.CutPrefix(name, memberMark); ok {
		s, name = s.members(), member
	}
	if s = s.owner(); s.variables == nil {
		s.variables = map[string]*variable{}
	}
	s.variables[name] = &variable{}
	return s.variables[name]
}

// holds reports whether another scope is this one, or is inside it.
func (s *scope) holds(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner == s
}

// hide declares the names among some tokens, such as a function's parameters, as not known.
func (r *reader) hide(start, end int) {
	for i := start; i < end; i++ {
		if r.at(i).kind == wordToken && r.at(i-1).text != "=" && r.at(i-1).text != "." {
			reason := unknownText
			if f := r.scope.body; f != nil && f != r.scope.parent.body {
				reason = unknownParameter(r.at(i).text)
			}
			unknown := value{text: source.Hole(r.code.Site(r.span(i, i+1)), reason)}
			r.scope.declare(r.at(i).text).values = []*candidate{{value: unknown, assignedIn: r.scope, parameter: true}}
		}
	}
}

// maxBlocks bounds how deep a search for a variable goes.
const maxBlocks = 200

// followIndentation leaves the blocks that end before the line at a token, and enters
// the one that it opens.
func (r *reader) followIndentation(i int) {
	for r.scope.parent != nil && r.scope.column >= r.at(i).column {
		r.scope = r.scope.parent
	}
	if r.at(i).column > 2*maxBlocks {
		return
	}
	inner := &scope{parent: r.scope, function: r.scope.function, body: r.scope.body, column: r.at(i).column}
	if r.at(i).text == "async" {
		i++
	}
	switch r.at(i).text {
	case "def":
		r.scope = inner
		r.define(r.at(i+1).text, i+2)
		r.hide(i+2, r.after(i+2))
	case "match":
		r.scope.lastChain = nil
	case "class":
		r.scope = inner
		r.defineClass(r.at(i + 1).text)
	case "for":
		r.scope.lastChain = nil
		inner.sharesVariables, r.scope = true, inner
		end := i + 1
		for !r.at(end).startsLine && r.at(end).text != "in" {
			end++
		}
		r.hide(i+1, end)
		r.enterLoop(i+1, r.find(":", end, r.valueEnd(end)))
	case "if", "elif", "else", "case":
		r.scope = r.scope.newBranch(r.at(i).text != "if")
		r.scope.column, r.scope.sharesVariables, r.scope.isLast = inner.column, true, r.at(i).text == "else" && r.scope.chain != r.scope
	case "while", "except":
		r.scope.lastChain = nil // an else after it is not that of an earlier if
		inner.sharesVariables, r.scope = true, inner
	}
}

// enterBraces enters the block that opens at a token, and hides its parameters.
func (r *reader) enterBraces(brace int) {
	const longestHeader = 40
	if branch := r.branchAt(brace); branch != nil {
		r.scope = branch
		return
	}
	r.scope = &scope{parent: r.scope, function: r.scope.function, body: r.scope.body}
	isType := r.patterns && (r.at(brace-1).text == "<" || r.at(brace-1).text == ":" && r.at(brace-2).text == ")")
	if isType || r.enterClass(brace) {
		return
	}
	if open := r.at(brace - 1).partner; r.at(brace-1).text == ")" && r.at(open-1).text == "for" {
		r.hide(open, r.variablesEnd(open, brace))
		r.enterLoop(open+1, brace-1)
		return
	}
	if head := r.conditionStart(brace); r.at(head).text == "for" && r.at(r.after(brace)).text != "{" {
		r.enterLoop(head+1, brace)
		return
	}
	if r.at(brace-1).text == "=>" {
		r.scope.body = nil
	}
	for i, n := brace-1, 0; i >= 0 && n < longestHeader; i, n = i-1, n+1 {
		t := r.at(i)
		switch {
		case t.text == ")" && t.partner >= 0:
			name := r.at(t.partner - 1)
			if slices.Contains([]string{"while", "switch", "when", "try"}, name.text) {
				return
			}
			if r.isSignature(t.partner, brace) {
				if name.text == "=" || name.text == "async" {
					name = r.at(t.partner - 2)
				}
				switch {
				case name.text == "func" || name.text == "function":
					if r.scope.body == r.scope.parent.body {
						r.scope.body = nil
					}
				case name.kind == wordToken && name.text != "for" && name.text != "catch":
					r.define(name.text, t.partner)
				}
				r.hide(t.partner, i)
			}
			i, t = t.partner, r.at(t.partner)
		case t.text == "}" && t.partner >= 0 && slices.Contains([]string{":", "<"}, r.at(t.partner-1).text) && r.patterns: // the type of its result
			i = t.partner
			continue
		case t.partner >= 0 && t.text != "[" && t.text != "]" || t.text == ";":
			return
		}
		if t.startsLine && i < brace-1 {
			return
		}
	}
}

// isSignature tells parameters from the arguments of a call in the head of a Go if or for.
func (r *reader) isSignature(open, brace int) bool {
	if r.at(open-2).text == "." {
		return false
	}
	for i := open - 1; i >= 0 && i > brace-maxBlocks; i-- {
		if r.at(i).startsLine {
			return i == open-1 || !slices.Contains([]string{"if", "for", "switch", "}"}, r.at(i).text)
		}
	}
	return true
}
