package marker

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/bind"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/internal/sql/sqltext"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A speller works out a marker's test from what is declared of its column, and from the
// comparisons that the project makes.
type speller struct {
	writer
	declared *unit.Column
	dialect  ast.Dialect
}

// spell gives a marker the project's own test in place of the one that its form suggests.
// If nothing shows that either is right, it is marked as a guess.
func (s *search) spell(m *Marker, c *candidate, w writer, declared *unit.Column) {
	sp := speller{w, declared, s.survey.dialectOf(s.table)}
	own := append(c.measured.comparisons(), s.comparisonsOf(c)...)
	if !isLoaded(s.table) && s.table.Shape != nil && c.path == "" {
		own = append(own, computedValues(RefTo(s.table.Shape, c.column), sp.dialect)...)
	}
	test, reader, ok := sp.testFrom(own)
	if !ok || len(own) == 0 {
		if usual, usualReader, agreed := s.siblingTest(sp, c); agreed {
			test, reader, ok = usual, usualReader, true
		}
	}
	if initial, has := defaultOf(declared); has && (!ok || len(own) == 0) {
		if ofNewRows, shown := sp.testOf([]Literal{initial}, true); shown {
			test, reader, ok = ofNewRows, columnMark, true
		}
	}
	if bound, found := boundTest(c.filters); found && w.form == sentinel && !ok {
		test, reader, ok = bound, columnMark, true
	}
	switch {
	case ok:
		test.NeverNull = m.Test.NeverNull
		m.Test, m.reader = test, reader
	case w.form == flag || w.form == current:
		isUnspeltText := logic.ClassOf(declared.Type) == logic.TextType && len(w.spelt) == 0
		if m.Guessed = w.name == "" || isUnspeltText; isUnspeltText {
			m.Test.Literals = sp.likelyTexts(own)
		}
	default:
		// A table that only looks like a loader's can have codes of its own.
		m.Guessed = w.form != codes || w.needsCompanion && len(w.companions) > 0
	}
	if !ok && c.path != "" && c.reader != "" {
		m.reader = c.reader
		// A key that is named by a string is taken out of JSON, most often as text.
		if w.form == flag && strings.Contains(c.reader, "'") {
			m.Test.Literals = []string{"'false'"}
		}
	}
	if m.AnyCase && m.reader == columnMark {
		m.reader = "lower(" + columnMark + ")"
	}
}

// likelyTexts guesses what a live row has in a text flag that nothing spells.
func (sp speller) likelyTexts(own []comparison) []string {
	initial, hasDefault := defaultOf(sp.declared)
	switch {
	case hasDefault && sp.form == flag:
		return []string{initial.Written}
	case slices.ContainsFunc(own, func(c comparison) bool { return c.Kind == ast.Number }):
		return []string{either(sp.form == current, "'1'", "'0'")}
	case sp.name != "": // a loader's boolean that was stored as text
		return []string{either(sp.form == current, "'true'", "'false'")}
	case sp.form == current:
		return []string{"'Y'", "'1'", "'true'"}
	}
	return []string{"'N'", "'0'", "'false'", "''"}
}

// comparisonsOf returns a candidate's comparisons, without those that could be of another
// table if there are better ones.
func (s *search) comparisonsOf(c *candidate) []comparison {
	all := slices.Clone(s.survey.comparisons[tableSubject{s.table, c.subject}])
	if len(all) == 0 && c.earlier != nil && !c.earlier.Guessed {
		if cond, err := bind.Condition(c.earlier.Live); err == nil {
			eachComparison(c.earlier.Live, cond, true, func(operand *plan.Expr, l Literal) {
				if reader := readerOf(c.earlier.Live, operand); reader != "" {
					all = append(all, comparison{l, reader, true})
				}
			})
		}
	}
	if slices.ContainsFunc(all, func(k comparison) bool { return k.sure && isValue(k.Constant) }) {
		return slices.DeleteFunc(all, func(k comparison) bool { return !k.sure })
	}
	return all
}

// computedValues returns, as comparisons, the values that a model's SQL gives a flag.
func computedValues(ref *plan.Expr, d ast.Dialect) (values []comparison) {
	if l, ok := FlagLike(ref, d); ok {
		no, _ := l.Flag(false)
		l.Constant, _ = logic.SpellLike(false, l.Constant)
		return []comparison{{Literal{l.Constant, no}, columnMark, true}}
	}
	if e := ref.Column.Root().Expr; e != nil && e.Op == plan.Case {
		for i, arg := range e.Args {
			if arg.Op == plan.Const && (i%2 == 1 || i == len(e.Args)-1) {
				values = append(values, comparison{plainLiteral(arg.Constant), columnMark, true})
			}
		}
	}
	return values
}

// siblingTest returns the test of the source's other tables, if all that show one agree.
func (s *search) siblingTest(sp speller, c *candidate) (test Test, reader string, agreed bool) {
	for _, t := range s.source.column(c.subject).filtered {
		other, otherReader, ok := sp.testFrom(s.survey.comparisons[tableSubject{t, c.subject}])
		switch {
		case !ok:
		case !agreed:
			test, reader, agreed = other, otherReader, true
		case otherReader != reader || other.Excludes != test.Excludes || !slices.Equal(other.Literals, test.Literals):
			return Test{}, "", false
		}
	}
	return test, reader, agreed
}

// testFrom returns the test that some comparisons show. It reads the column as it is if
// they allow, and else as the first of them does that is enough.
func (sp speller) testFrom(all []comparison) (_ Test, reader string, ok bool) {
	var readers []string
	if sp.field == "" {
		readers = []string{columnMark}
	}
	for _, c := range all {
		readers = append(readers, c.reader)
	}
	for _, reader := range ordered.Distinct(readers) {
		var literals []Literal
		for _, c := range all {
			if c.reader == reader {
				literals = append(literals, c.Literal)
			}
		}
		if test, ok := sp.testOf(literals, reader == columnMark); ok {
			return test, reader, true
		}
	}
	return Test{}, "", false
}

// testOf returns the test that fits the literals which one value is compared with. stored
// says whether that value is the column itself.
func (sp speller) testOf(literals []Literal, stored bool) (Test, bool) {
	switch sp.form {
	case flag, current:
		test, shown := sp.flagTest(literals, stored)
		// Each engine has its own literals for a bit, so with no dialect the project's come first.
		ownFirst := shown && sp.dialect == ast.Generic && strings.HasPrefix(sp.declared.Type, "bit")
		if no, ok := falseOfType(sp.declared.Type, sp.dialect); ok && stored && !ownFirst {
			live, _ := no.Flag(sp.form == current)
			return Test{Literals: []string{live}}, true
		}
		return test, shown
	case codes:
		known := slices.Concat(sp.live, sp.deleted)
		return Test{Literals: stringLiterals(sp.live)}, (stored || sp.field != "") &&
			slices.ContainsFunc(literals, func(l Literal) bool { return slices.Contains(known, l.Text) })
	case states, learnt:
		if kept, ok := writtenAs(sp.kept, literals); ok {
			return Test{Literals: kept}, true
		}
		gone, ok := writtenAs(sp.gone, literals)
		return Test{Literals: gone, Excludes: true}, ok
	case unset:
		return Test{}, true
	}
	return sp.timeTest(literals)
}

// flagTest keeps the live values that the project writes. If it writes only the others, a
// string for live rows is not made up: beside 'Y' it could as well be blank as 'N'.
func (sp speller) flagTest(literals []Literal, stored bool) (Test, bool) {
	kinds := []ast.LiteralKind{ast.Number, ast.Bool, ast.String}
	if stored && logic.ClassOf(sp.declared.Type) == logic.TextType {
		kinds = []ast.LiteralKind{ast.String}
	}
	onLive := sp.form == current
	for _, kind := range kinds {
		var live, gone []string
		for i, l := range literals {
			misspelt := stored && kind == ast.String && len(sp.spelt) > 0 && !slices.Contains(sp.spelt, l.Text)
			switch {
			case l.Kind != kind || !isFlag(l.Constant) || misspelt:
			case slices.IndexFunc(literals, func(o Literal) bool { return o.Constant == l.Constant }) < i: // 'N' is N'N'
			case kind == ast.Bool || kind == ast.Number && !onLive:
				value, _ := l.Flag(onLive)
				return Test{Literals: []string{value}}, true
			case logic.Of(l.Constant).MayHold() == onLive:
				live = append(live, l.Written)
			default:
				gone = append(gone, l.Written)
			}
		}
		switch {
		case len(live) > 0:
			return Test{Literals: live}, true
		case len(gone) > 0:
			return Test{Literals: gone, Excludes: true}, true
		}
	}
	return Test{}, false
}

// timeTest keeps NULL, and each value that the project has for "never".
func (sp speller) timeTest(literals []Literal) (Test, bool) {
	var never []Literal
	var test Test
	for _, l := range literals {
		isNever := isSentinel(l.Constant) || l.Kind == ast.String && l.Text == "" || l.Kind == ast.Number && l.Text == "0"
		if isNever && !slices.ContainsFunc(never, func(o Literal) bool { return o.Kind != l.Kind || o.Text == l.Text }) {
			never, test.Literals = append(never, l), append(test.Literals, l.Written)
		}
	}
	switch {
	case len(never) > 0:
		return test, true
	case sp.form == epoch:
		return Test{Literals: []string{"0"}}, true
	case sp.form == sentinel || sp.declared.NotNull:
		return test, false // live rows have some time, and a range does not say which
	}
	// A Unix time is as often 0 as NULL on live rows.
	asksNull := slices.ContainsFunc(literals, func(l Literal) bool { return l.Kind == ast.Null })
	return test, asksNull || sp.field == "" && (sp.name != "" || logic.ClassOf(sp.declared.Type) != logic.NumberType)
}

// boundTest returns the test of a project that asks for ends beyond a fixed time, as in
// valid_until > '2099-12-31'. Live rows need not have that time itself.
func boundTest(filters []filter) (Test, bool) {
	namesPast := func(f filter) bool { return f.cond.Has(func(e *plan.Expr) bool { return isFarPast(e.Constant) }) }
	if slices.ContainsFunc(filters, namesPast) {
		return Test{}, false
	}
	for _, f := range filters {
		if f.stmt == nil || !f.cond.IsBound() || f.cond.Args[1].Op != plan.Ref {
			continue
		}
		if l, ok := LiteralIn(f.stmt.SQL.String, f.cond.Args[0]); ok && isFarFuture(l.Constant) {
			return Test{Literals: []string{l.Written}, Bound: either(f.cond.Op == plan.Less, ">", ">=")}, true
		}
	}
	return Test{}, false
}

// writtenAs returns the SQL of some constants, if there are any and all are among the literals.
func writtenAs(constants []plan.Constant, literals []Literal) (written []string, ok bool) {
	for _, k := range constants {
		i := slices.IndexFunc(literals, func(l Literal) bool { return l.Constant == k })
		if i < 0 {
			return nil, false
		}
		written = append(written, literals[i].Written)
	}
	return written, len(written) > 0
}

func stringLiterals(texts []string) (literals []string) {
	for _, text := range texts {
		literals = append(literals, plan.Constant{Kind: ast.String, Text: text}.SQL())
	}
	return literals
}

// writeOut fills in the SQL that a marker's facts hold, in the dialect of its table.
func (s *search) writeOut(m *Marker) {
	style, names := Style{Dialect: s.survey.dialectOf(s.table)}, s.relation
	for _, c := range s.candidates {
		// The filter that an edit removed can have been all that spelt the name.
		if c.marker == m && c.earlier != nil && s.table.Mentions[c.column] == nil && s.table.Declared(c.column) == nil {
			names = c.earlier.Table
		}
	}
	m.Spelt = sqltext.Column(style.Dialect, names, m.Columns[0])
	m.Operand, m.Live = m.Read(m.Spelt), style.Live(m, Affixes{}, m.Spelt)
	m.Guessed = m.Guessed || strings.Contains(m.Live, ast.HoleMark)
}
