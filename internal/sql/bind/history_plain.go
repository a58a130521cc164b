package bind

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/load/migration/step"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A sequence plays scripts that no migration tool runs. They may well run every night, so a
// definition is spent only if another takes its place before anything has used it.
type sequence struct {
	// standing holds the last definitions, by the last part of their names.
	standing map[string][]*standingDefinition
	// defined counts the definitions so far, and allUsed those that may have been used without being named.
	defined, allUsed int
}

// A standingDefinition is one that nothing has replaced yet.
type standingDefinition struct {
	change
	object objectInSession
	number string // of its script
	// index is the sequence's count of definitions when it was made, and usedAt when it was last used.
	index, usedAt int
	dropped       bool
	words         []string // of its text, once it has been used
}

// An objectInSession is a name, with the last statement of its script that changed what names mean.
type objectInSession struct {
	objectKey
	signature, session string
}

// markRedefined finds the views and routines that their own script, or one with a higher number
// in its folder, defines again.
func markRedefined(runs []*scriptRun, reader step.Reader) {
	type numbered struct {
		*scriptRun
		number string
	}
	groups := map[string][]numbered{}
	for _, r := range runs {
		name := r.unit.Location.Path()
		number := reader.Number(name)
		if number != "" {
			name = path.Dir(name)
		}
		groups[name] = append(groups[name], numbered{r, number})
	}
	for _, group := range groups {
		if len(group) == 1 && len(group[0].Stmts) < 2 {
			continue
		}
		slices.SortStableFunc(group, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
		q := sequence{standing: map[string][]*standingDefinition{}}
		for _, r := range group {
			q.play(r.scriptRun, r.number)
		}
	}
}

func (q *sequence) play(r *scriptRun, number string) {
	// An update does not play a script of queries again, so nothing may depend on what they read.
	if !slices.ContainsFunc(r.jobs, (*job).mayDeclare) {
		q.allUsed = q.defined
		return
	}
	session := ""
	r.eachChange(func(c change) {
		if changesSession(c) {
			session = fold(r.text(c.stmt))
		}
		if q.defined > 0 && c.mayRunOthers() {
			q.run(distinctWords(r.text(c.stmt)))
		}
		if c.isLasting() {
			q.apply(c, number, session)
		}
	})
}

// changesSession reports whether a statement can choose another database or schema.
func changesSession(c change) bool {
	command, ok := c.stmt.(*ast.Command)
	if !ok {
		return false
	}
	text := fold(c.in.text(command))
	return slices.Contains([]string{"use", `\c`, `\connect`, "connect"}, command.Verb) ||
		strings.Contains(text, "search_path") || strings.Contains(text, "current_schema") || strings.HasPrefix(text, "set schema")
}

// isLasting reports whether a statement is about a view or a routine that outlasts its session.
func (c change) isLasting() bool {
	return !c.temporary && slices.Contains([]string{"view", "function", "procedure", "package body"}, c.kind)
}

// mayRunOthers reports whether a statement can run a view or a routine, and not only name it.
func (c change) mayRunOthers() bool {
	switch stmt := c.stmt.(type) {
	case *ast.Command:
		return !slices.Contains([]string{"create", "alter", "drop", "grant", "revoke", "comment", "print"}, stmt.Verb) || len(c.renamedTo.Parts) > 0
	case *ast.CreateView:
		return stmt.Materialized || stmt.Temporary
	case *ast.Block:
		dropsIfExists := len(stmt.Stmts) == 1 && readHeader(c.in.text(stmt.Stmts[0])).verb == "drop"
		return c.runsNow() && !dropsIfExists
	}
	return c.runsNow() || !c.isLasting()
}

// run notes what a statement with some words may use.
func (q *sequence) run(words []string) {
	calls := slices.ContainsFunc(words, func(word string) bool { return word == "call" || word == "exec" || word == "execute" })
	if calls {
		q.allUsed = q.defined
	}
	for len(words) > 0 && !calls {
		word := words[len(words)-1]
		words = words[:len(words)-1]
		for _, d := range q.standing[word] {
			if d.usedAt == q.defined {
				continue
			}
			if d.usedAt = q.defined; d.words == nil {
				d.words = distinctWords(d.in.text(d.stmt))
			}
			words = append(words, d.words...)
		}
	}
}

// distinctWords returns the folded words of SQL, with those in its strings, which it may run.
func distinctWords(sql string) []string {
	found := map[string]bool{}
	for word := range script.Words(fold(sql)) {
		found[word] = true
	}
	return slices.Collect(maps.Keys(found))
}

func (q *sequence) apply(c change, number, session string) {
	_, bodiless := c.stmt.(*ast.Command)
	for _, o := range c.objects {
		if !c.overloads() {
			o.signature = ""
		}
		object := objectInSession{c.key(o.name), o.signature, session}
		name := object.name.table
		i := slices.IndexFunc(q.standing[name], func(d *standingDefinition) bool { return d.object == object })
		switch {
		case name == "" || script.WordLength(name) < len(name) || slices.ContainsFunc(o.name.Parts, isVariable):
		case c.verb == "drop" && i >= 0:
			q.standing[name][i].dropped = true
		case bodiless || !isAmong(c.stmt, c.in.Stmts): // in a branch, it may never run
		case i >= 0 && c.ifNotExists && !q.standing[name][i].dropped:
		default:
			q.defined++
			d := &standingDefinition{change: c, object: object, number: number, index: q.defined}
			if i < 0 {
				q.standing[name] = append(q.standing[name], d)
				continue
			}
			if old := q.standing[name][i]; old.usedAt == 0 && old.index > q.allUsed && d.replaces(old) {
				c.at = c.in.SQL.Site(c.stmt.Pos())
				supersede(old.jobs, c.ends(&definition{in: old.in}, "replaces this "+old.kind))
			}
			q.standing[name][i] = d
		}
	}
}

func isVariable(part ast.Ident) bool {
	return hasHole(part.Name) || strings.ContainsAny(part.Name, "$&:{%<")
}

// replaces reports whether a definition is known to come after another, and is written to take its
// place. A plain CREATE would fail on it, so the two must be for different databases.
func (d *standingDefinition) replaces(old *standingDefinition) bool {
	if d.in != old.in && d.number == old.number {
		return false
	}
	w := wordsOf(d.jobs[0].plan, d.stmt.Pos().Start, d.stmt.Pos().End)
	return d.verb == "alter" || old.dropped || w.accept("create", "or")
}
