package embedded

import (
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A candidate is a string that may be SQL, and what the file does with it.
type candidate struct {
	value
	// name is that of its constant, or else of its function.
	name      string
	missing   []reference // left holes in it
	parameter bool        // it stands for what a function is given

	// assignedIn and assignedAt are the scope and the offset of the assignment that it stems from.
	assignedIn *scope
	assignedAt int
	// madeIn is the scope of that assignment, or of the latest branch that appended to it.
	// What that appended starts with the word clause, and before holds the values without it.
	madeIn *scope
	clause string
	before []*candidate

	run      bool // it is handed, as it is, to something that runs SQL
	included bool // it is part of another candidate
	shared   bool // another string has a copy, which a fix could break
}

// A reader goes through a file from top to bottom.
type reader struct {
	*Language
	tokens
	code       source.Text
	path, stem string
	// unknownOrigin is that of a hole for unknown text, but for its place. Most names in a program need one.
	unknownOrigin source.Origin

	scope *scope
	// open holds the indexes of the brackets around the current token.
	open       []int
	candidates []*candidate
	// ran holds the last call that runs each text, and registered the names that are given to data frames.
	ran        map[textID]run
	registered []registration
	// extended holds the variables that were appended to while their text was not known.
	extended map[string]bool
	// defined holds what this reading has found so far, and earlier all that the last one did.
	defined, earlier definitions
	lastChange       map[string]int
	changed          map[string]bool
	depth            int // of the expression that is being read
	copied           int
	undoing          bool // the current token is in a function that is given as a migration's down

	// missing holds the references that the current statement could not follow, and wanted
	// those that may be the start of a query.
	missing, wanted []reference
	// missedInRuns holds those in the arguments of calls that run SQL.
	missedInRuns []reference
	// missed holds all that have ever been missing.
	missed map[reference]bool
	// watched counts the calls of each function whose arguments are wanted.
	watched map[string]int

	modules    *Modules
	hops       int
	imports    func() imports
	supertypes func() []string
	imported   map[string]definition
}

func (l *Language) newReader(file *facts.File, code source.Text, modules *Modules, hops int) *reader {
	ts := l.lex(code.String, 0)
	return &reader{
		Language: l, tokens: ts, code: code, path: file.Path, stem: query.Stem(file.Path), missed: map[reference]bool{}, watched: map[string]int{},
		modules: modules, hops: hops, imported: map[string]definition{}, unknownOrigin: source.Origin{}.WithHole(unknownText, ""),
		imports: sync.OnceValue(func() imports { return ts.readImports(l.family) }), supertypes: sync.OnceValue(ts.supertypes),
	}
}

func (r *reader) readOnce(purpose purpose) {
	r.ran, r.extended, r.registered, r.missedInRuns = map[textID]run{}, map[string]bool{}, nil, nil
	r.scope, r.candidates, r.open, r.wanted, r.copied = &scope{}, nil, nil, nil, 0
	r.defined = definitions{map[string]*function{}, map[string][]binding{}, map[string]*scope{"": r.scope}}
	for i, undoEnd := 0, 0; i < len(r.tokens); {
		t := r.tokens[i]
		undoEnd = max(undoEnd, r.undoEnd(i))
		r.undoing, r.missing = i < undoEnd, r.missing[:0]
		if r.indents && t.startsLine && len(r.open) == 0 {
			r.followIndentation(i)
		}
		r.followJumps(i)
		if end := r.statement(i); end > i {
			i = end
			continue
		}
		r.followBrackets(i)
		if t.text == "(" && t.partner > i+1 && (purpose == forQueries || purpose == forRuns) {
			r.noteRuns(i)
			r.noteFrame(i)
		}
		i++
	}
}

func (r *reader) followBrackets(i int) {
	t := r.tokens[i]
	switch {
	case t.partner > i:
		if r.open = append(r.open, i); t.text == "{" && !r.indents && len(r.open) < maxBlocks {
			r.enterBraces(i)
		}
	case t.partner >= 0 && len(r.open) > 0 && r.open[len(r.open)-1] == t.partner:
		if t.text == "}" && !r.indents && len(r.open) < maxBlocks {
			if r.scope.isCase {
				r.scope = r.scope.parent
			}
			r.scope = r.scope.parent
		}
		r.open = r.open[:len(r.open)-1]
	}
}

// bracket returns the index of the innermost bracket that is open, or -1.
func (r *reader) bracket() int {
	if len(r.open) == 0 {
		return -1
	}
	return r.open[len(r.open)-1]
}

// statement follows what is done with a string from a token on. It returns the index
// after the tokens that need no further look.
func (r *reader) statement(i int) int {
	t, before := r.tokens[i], r.at(i-1)
	r.noteCall(t.text, i+1)
	switch {
	case r.opensAnnotationLines(i):
		return r.use(i)
	case t.text == "{":
		return max(i, r.unpack(i))
	case before.text == "." || before.text == "?." || t.kind == symbolToken && (t.text != "(" || isCallee(before) && !t.startsLine):
		return i
	case t.kind != wordToken:
		return r.use(i)
	}
	if t.text == "return" {
		r.noteResult(i + 1)
	}
	if t.text == "if" || t.text == "elif" || t.text == "switch" {
		r.noteCondition(i + 1)
	}
	if t.text == "fun" {
		r.noteKotlinFunction(i + 1)
	}
	if !r.indents && t.text != "if" {
		if branch := r.branchAt(i); branch != nil { // one with no braces
			branch.sharesVariables, r.scope = true, branch
			defer func() { r.scope = branch.parent }()
		}
	}
	if end := r.assignment(i); end > 0 {
		return end
	}
	if end := r.appendCalls(i); end > 0 {
		return end
	}
	switch name, end := r.variableAt(i); {
	case r.scope.find(name) == nil:
	case r.at(end).text == "," || r.at(end).text == ")":
		r.pass(name, i, end)
		return end
	case r.at(end).text == "+" && before.text != "+":
		if possible := r.scope.reaching(name); len(possible) == 1 && possible[0].parameter {
			r.expression(i) // it may add a filter
		}
	}
	return r.use(i)
}

func isCallee(t token) bool {
	return t.kind == wordToken && t.text != "return" || t.text == ")" || t.text == "]" || t.text == ">"
}

// pass follows a variable that stands alone as an argument.
func (r *reader) pass(name string, start, end int) {
	use, possible, callee := r.useOf(start, end), r.scope.reaching(name), r.callee(r.bracket())
	for _, c := range possible {
		// What a branch has made longer counts as present, as it does when it is appended.
		lengthened := c.included && slices.ContainsFunc(possible, func(other *candidate) bool { return addsTo(c.text.String, other.text.String) })
		c.run = c.run || use == runs && !lengthened && !r.isFilteredLater(c.text.String)
		if c.parameter && c.run && len(possible) == 1 && r.at(start-1).text == "(" && naming.Executes(callee) {
			r.noteUse(runs)
		}
	}
	switch {
	case len(possible) == 0 || use == shows:
	case possible[0].isList():
		isArgument := r.at(r.bracket()).text == "(" && isCallee(r.at(r.bracket()-1))
		leavesList := slices.Contains([]string{"len", "join", "Join", "append", "if", "while", "for"}, callee)
		if isArgument && !leavesList {
			r.addTo(name, start, r.itemsOf(value{}, start))
		}
	case use == mayComplete && possible[0].mutable || r.at(start-1).text == "&":
		r.addTo(name, start, r.spaced(r.unknown(r.span(start, end))))
	}
}

// use follows a string that is not assigned.
func (r *reader) use(i int) int {
	if r.at(i).kind == stringToken && r.isLoneText(i) {
		return i + 1
	}
	v, after := r.operand(i)
	if r.at(after).text == "+" && r.continuesQuery(after+1) {
		r.wanted = append(r.wanted, r.missing...)
	}
	isRecord := v.fields != nil && r.at(i).kind == wordToken
	isLaterPart := r.at(i-1).text == "+" && (r.at(i).kind != stringToken || !v.startsLikeSQL())
	if !v.isKnown() && !isRecord || isLaterPart {
		return i
	}
	v, end := r.expression(i)
	if !v.startsLikeSQL() {
		if r.at(i).kind == stringToken && r.at(end-1).kind == stringToken {
			return end
		}
		return i
	}
	switch use := r.useOf(i, end); {
	case use == shows:
	case v.isCopy():
		for _, c := range v.sources {
			c.run = c.run || use == runs && slices.ContainsFunc(v.forms(), func(form source.Text) bool { return form.String == c.text.String })
		}
	default:
		r.keep(v, "").run = use == runs && !r.isFilteredLater(v.text.String)
	}
	return end
}

// isLoneText reports whether a string is a whole value and plainly no query, as most are.
func (r *reader) isLoneText(i int) bool {
	l, next := r.at(i).literal, r.at(i+1).text
	if len(l.expressions) > 0 || !slices.Contains([]string{",", ")", "]", ":", ";"}, next) {
		return false
	}
	inside := r.code.String[l.start:l.end]
	word := inside[:script.WordLength(inside)]
	return word != "" && !isOpening(word)
}

// isCopy reports whether a value is no more than what a variable holds.
func (v value) isCopy() bool {
	return len(v.sources) > 0 && !slices.ContainsFunc(v.forms(), func(form source.Text) bool {
		return !slices.ContainsFunc(v.sources, func(c *candidate) bool {
			return slices.ContainsFunc(c.forms(), func(held source.Text) bool { return held.String == form.String })
		})
	})
}

// keep makes a candidate of a value.
func (r *reader) keep(v value, variable string) *candidate {
	c := &candidate{value: v, name: r.scope.function, madeIn: r.scope, missing: slices.Clone(r.missing)}
	r.afford(v.others)
	if c.name == "" {
		c.name = bare(variable)
	}
	isSQL := v.startsLikeSQL()
	for _, part := range v.sources {
		part.included, part.shared = part.included || isSQL, true
	}
	if c.sources = nil; isSQL && !r.undoing && !undoes(r.scope.function) {
		r.candidates = append(r.candidates, c)
	}
	return c
}
