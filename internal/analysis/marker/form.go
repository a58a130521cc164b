package marker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/engine/ordered"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A spelling is what one table adds to the form of a marker.
type spelling struct {
	class logic.Class
	// liveAt is the value of a sentinel.
	liveAt string
	// openEnded is set if any time from that one on is live too.
	openEnded bool
}

// learn works out how a candidate spells its states: from its declared type, then from
// what the project compares it with, then from its name. It returns nil if the column
// turns out not to be a marker.
func (s *search) learn(c *candidate) *Marker {
	declared := &unit.Column{}
	if c.path == "" {
		declared = cmp.Or(s.table.Declared(c.column), declared)
	}
	if c.measured.Type != "" {
		declared = &unit.Column{Type: c.measured.Type, NotNull: declared.NotNull, Default: declared.Default, Description: declared.Description}
	}
	shared := s.source.column(c.subject)
	compared := s.compared(c)
	if len(compared) == 0 {
		compared = shared.constants
	}
	compared = withImplied(compared, c, declared)
	sp := spelling{class: logic.ClassOf(declared.Type)}
	typed := sp.class != logic.UnknownType
	if !typed {
		sp.class = classOf(compared)
	}

	w := c.writer
	switch {
	case w.name == "":
		var ok bool
		if w, ok = s.describe(c, declared, compared, &sp); !ok {
			return nil
		}
	case w.form == validTo:
		w.form, sp.liveAt = timeForm(validTo, compared)
	case w.form == flag && !typed && s.isNullWhenLive(c, compared, 3):
		w.form = unset
	}
	s.adjust(&w)
	if !sp.openEnded && (declared.NotNull || !isLoaded(s.table) && s.isAlwaysSet(c.column)) {
		w.null = facts.NeverNull
	} else if shared.notNull && w.null == facts.SometimesNull {
		w.null = facts.NullUnknown // the pipeline that always fills it there fills it here too
	}
	s.correctForm(c, &w, compared)
	m := build(w, sp)
	// That a flag is text does not say which text, if any, a live row has.
	m.Typed = m.Typed && w.form != unset || typed && (sp.class != logic.TextType || w.form != flag || declared.NotNull)
	if _, sure := s.companionOf(w); w.namesake && !sure {
		m.AnyCase = true
	}
	s.spell(m, c, w, declared)
	m.Guessed = m.Guessed || w.form == current && w.name == "" && !c.name.Inverted // only the queries say so
	return m
}

// isAlwaysSet reports whether a model's own query shows that a column is never NULL.
func (s *search) isAlwaysSet(column string) bool {
	if s.table.Shape == nil || s.table.Shape.Known(column) == nil {
		return false
	}
	set := true
	plan.EachCopied(s.table.Shape.Known(column), func(c *plan.Column, _ bool) {
		anything := logic.Evaluator{Column: func(*plan.Expr) logic.Value { return logic.Any() }}
		set = set && c.Expr != nil && !anything.Eval(c.Expr).MayBeNull()
	})
	return set
}

// adjust applies what a table's warehouse and other columns show of its loader's mode.
func (s *search) adjust(w *writer) {
	if w.nullOnlyIn != ast.Generic && w.nullOnlyIn != s.survey.dialectOf(s.table) {
		w.null = facts.NullUnknown
	}
	if _, has := s.columns[w.logWith]; w.logWith != "" && has {
		w.deletes, w.null = facts.LogDeletes, facts.NeverNull
	}
}

// compared returns the constants that a candidate is compared with.
func (s *search) compared(c *candidate) []plan.Constant {
	constants := constantsIn(c.filters)
	if m := s.table.Mentions[c.column]; m != nil && c.path == "" {
		constants = append(constants, m.Compared...)
	}
	return ordered.Distinct(constants)
}

// withImplied adds a live value that no query names: a blank, or a Unix time of zero.
func withImplied(compared []plan.Constant, c *candidate, declared *unit.Column) []plan.Constant {
	initial, hasDefault := defaultOf(declared)
	// Where queries ask for NULL and can get it, they know better than the default.
	unopposed := hasDefault && !slices.ContainsFunc(compared, isValue) && (declared.NotNull || len(c.filters) == 0)
	isZeroTime := c.name.Time && initial.Constant == plan.Constant{Kind: ast.Number, Text: "0"}
	switch trims := slices.ContainsFunc(c.filters, asksIfTrimsToNull); {
	case hasDefault && isBlank(initial.Constant) && (unopposed || trims), unopposed && isZeroTime:
		return append(slices.Clip(compared), initial.Constant)
	case trims && !c.name.Time && !slices.ContainsFunc(compared, isValue):
		return append(slices.Clip(compared), plan.Constant{Kind: ast.String, Text: " "})
	}
	return compared
}

// asksIfTrimsToNull reports whether a filter has Oracle's test for a blank, trim(x) is null.
func asksIfTrimsToNull(f filter) bool {
	return f.cond.Has(func(e *plan.Expr) bool {
		tested := e.NullTested()
		return tested != nil && tested.Op == plan.Func && strings.HasSuffix(tested.Name, "trim")
	})
}

// constantsIn returns the constants in some filters. A column that is a condition by
// itself counts as compared with true.
func constantsIn(filters []filter) []plan.Constant { return appendConstants(nil, filters) }

func appendConstants(constants []plan.Constant, filters []filter) []plan.Constant {
	truth := plan.Constant{Kind: ast.Bool, Text: "true"}
	for _, f := range filters {
		if f.dated {
			continue
		}
		if inner, _ := f.cond.Unnegated(); inner.Op == plan.Ref && !slices.Contains(constants, truth) {
			constants = append(constants, truth)
		}
		f.cond.Walk(func(e *plan.Expr) bool {
			if e.Op == plan.Const && len(constants) < MaxCases && !slices.Contains(constants, e.Constant) {
				constants = append(constants, e.Constant)
			}
			return true
		})
	}
	return constants
}

// isNullWhenLive reports whether the project only ever asks if a flag is NULL, in at least
// some number of queries. Were it false on live rows, all of them would be empty.
func (s *search) isNullWhenLive(c *candidate, compared []plan.Constant, queries int) bool {
	filters := s.source.column(c.subject).filters
	if len(filters) < len(c.filters) {
		filters = c.filters
	}
	if c.earlier != nil && !c.earlier.Typed && strings.HasSuffix(c.earlier.Live, " is null") {
		return true
	}
	// Each table of a source asks this of all the source's filters, so both searches stop early.
	hasFlag := func(f filter) bool { return slices.ContainsFunc(constantsIn([]filter{f}), isFlag) }
	if slices.ContainsFunc(compared, isValue) || slices.ContainsFunc(filters, hasFlag) {
		return false
	}
	var asks []filter
	for _, f := range filters {
		if len(asks) < queries && f.keeps(logic.Null()) {
			asks = addQuery(asks, f)
		}
	}
	return len(asks) >= queries
}

// isSetWhenLive reports whether a flag's declaration or several queries show live rows to have it set, and no
// query in its source asks for it to be clear. A name such as delete_flag does not say which value is which,
// as is_deleted does.
func (s *search) isSetWhenLive(c *candidate, declared *unit.Column) bool {
	const several = 3
	initial, _ := defaultOf(declared)
	documented, listsCodes := naming.MeaningOfZero(declared.Description)
	startsSet := isFlag(initial.Constant) && logic.Of(initial.Constant).MayHold()
	if documented = documented && (startsSet || !isFlag(initial.Constant)); listsCodes && !documented {
		return false
	}
	if c.sense != naming.Deleted || !c.name.IsNoun() && !documented || len(s.source.column(c.subject).filtered) > 0 {
		return false
	}
	var asks []filter
	for _, f := range c.filters {
		// A purge asks for the flag too, to copy the rows and delete them.
		if f.keeps(logic.Bool(false)) || !f.keeps(logic.Bool(true)) || f.stmt != nil && f.stmt.Verb != plan.Query && f.stmt.Verb != plan.Define {
			return false
		}
		asks = addQuery(asks, f)
	}
	return documented || startsSet || len(asks) >= several && 3*len(asks) >= 2*s.survey.readers[s.table]
}

// describe returns the form of an application's marker.
func (s *search) describe(c *candidate, declared *unit.Column, compared []plan.Constant, sp *spelling) (w writer, ok bool) {
	name, typed := c.name, logic.ClassOf(declared.Type) != logic.UnknownType
	w = writer{column: c.column, field: strings.TrimPrefix(c.path, "."), deletes: facts.SoftDeletes}
	if c.sense == naming.Version {
		w.deletes = facts.HistoryDeletes
	}
	values := slices.DeleteFunc(slices.Clone(compared), func(k plan.Constant) bool { return !isValue(k) })
	initial, _ := defaultOf(declared)
	isTime := sp.class == logic.TimeType || name.Time && (!typed || sp.class != logic.BoolType) && (!name.Flag || !slices.ContainsFunc(values, isFlag))
	switch {
	case c.state != "":
		return describeStates(w, c, values), true
	case c.sense == naming.RecordState:
		return describeIdiom(w, c.filters, values)
	case isTime && name.Inverted:
		return w, false
	case isTime && c.isOpenEnded(compared):
		w.form, sp.liveAt, sp.openEnded = sentinel, "current_timestamp", true
		return w, s.hasStart() && sp.class != logic.NumberType || c.configured
	case isTime && sp.class == logic.NumberType && (declared.NotNull || slices.Contains(values, plan.Constant{Kind: ast.Number, Text: "0"})):
		w.form = epoch // a Unix time is live at zero only where someone says so
	case isTime:
		// One that is never NULL dates the rows of a table of deletions, unless a fixed time means live.
		w.form, sp.liveAt = timeForm(stamp, compared)
		if w.form == stamp && isSentinel(initial.Constant) && (declared.NotNull || len(c.filters) == 0) {
			w.form, sp.liveAt = sentinel, initial.Written
		}
		return w, w.form == sentinel || !declared.NotNull || c.configured
	case (!typed || sp.class != logic.BoolType) && slices.ContainsFunc(values, func(k plan.Constant) bool { return !isFlag(k) }):
		return describeCodes(w, c, values, initial.Constant)
	case name.Inverted || s.isSetWhenLive(c, declared):
		w.form = current
	case !declared.NotNull && s.isNullWhenLive(c, compared, nullTestsNeeded(name, typed && sp.class == logic.BoolType)):
		w.form = unset
	}
	return w, true
}

// nullTestsNeeded says how many tests for NULL it takes to overrule a type or a name. A bare
// "deleted" is as often a time as a flag.
func nullTestsNeeded(name naming.MarkerName, isBoolean bool) int {
	if isBoolean {
		return 3
	}
	if name.Flag {
		return 2
	}
	return 1
}

func timeForm(plain form, compared []plan.Constant) (_ form, liveAt string) {
	if i := slices.IndexFunc(compared, isSentinel); i >= 0 {
		return sentinel, compared[i].SQL()
	}
	return plain, ""
}

// describeStates describes a status, of whose values only the deleted ones are known.
func describeStates(w writer, c *candidate, values []plan.Constant) writer {
	column := "status"
	if w.form = states; naming.HoldsOperation(c.subject.name()) {
		column, w.deletes = c.subject.name(), facts.LogDeletes
	}
	for _, k := range values {
		if sense, ok := naming.State(column, k.Text); ok && sense == c.sense {
			w.gone = append(w.gone, k)
		}
	}
	return w
}

// describeCodes describes a flag with codes of its own, such as SAP's 'X' and TOTVS's '*'.
// Those that are blank or say no are live, and so is the one that a new row has.
func describeCodes(w writer, c *candidate, values []plan.Constant, initial plan.Constant) (_ writer, ok bool) {
	w.form = learnt
	for _, k := range values {
		code := plan.Constant{Kind: k.Kind, Text: strings.TrimSpace(k.Text)} // a CHAR column pads its values
		blank := code.Text == "" || isFlag(code) && !logic.Of(code).MayHold()
		switch {
		case !isFlag(code) && len(strings.TrimPrefix(code.Text, "-")) > 1:
			return w, false // a count, or some other text
		case (blank || k.Text == initial.Text) && !c.name.Inverted:
			w.kept = append(w.kept, k)
		case !c.name.Inverted:
			w.gone = append(w.gone, k)
		}
	}
	if c.name.Inverted {
		return describeIdiom(w, c.filters, values)
	}
	ranges := slices.ContainsFunc(c.filters, func(f filter) bool {
		return f.cond.Has(func(e *plan.Expr) bool { return e.IsBound() || e.Op == plan.Between })
	})
	counts := slices.ContainsFunc(w.gone, func(k plan.Constant) bool { return k.Kind == ast.Number }) && !c.name.Flag && len(w.kept) == 0
	return w, !ranges && !counts
}

// describeIdiom describes a column whose codes only the project can explain: a value is
// live unless two thirds of the filters drop it.
func describeIdiom(w writer, filters []filter, values []plan.Constant) (_ writer, ok bool) {
	w.form = learnt
	for _, k := range values {
		drops := 0
		for _, f := range filters {
			if !f.keeps(logic.Of(k)) {
				drops++
			}
		}
		if 3*drops >= 2*len(filters) {
			w.gone = append(w.gone, k)
		} else {
			w.kept = append(w.kept, k)
		}
	}
	return w, len(filters) > 0 && len(values) > 0 && len(values) <= MaxCases/4
}

func isValue(k plan.Constant) bool { return k.Kind != ast.Null }

func isBlank(k plan.Constant) bool { return k.Kind == ast.String && strings.TrimSpace(k.Text) == "" }

func isFlag(k plan.Constant) bool {
	_, ok := logic.SpellLike(true, k)
	return ok
}

// classOf returns the type of the constants that a column is compared with.
func classOf(compared []plan.Constant) logic.Class {
	class := logic.UnknownType
	for _, k := range compared {
		switch {
		case k.Kind == ast.Number:
			return logic.NumberType
		case k.Kind == ast.String && (isDate(k.Text) || isSentinel(k)):
			return logic.TimeType
		case k.Kind == ast.Bool:
			class = logic.BoolType
		case class == logic.UnknownType && isFlag(k):
			class = logic.TextType
		}
	}
	return class
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return err == nil
}

// isSentinel reports whether a constant is a time that stands for "never".
func isSentinel(k plan.Constant) bool { return isFarFuture(k) || isFarPast(k) }

func isFarPast(k plan.Constant) bool {
	return isPlainString(k) && startsWithAny(k.Text, "0000-", "0001-", "1753-01-01", "1900-01-01", "1970-01-01")
}

func isFarFuture(k plan.Constant) bool {
	return isPlainString(k) &&
		(startsWithAny(k.Text, "2099-", "2100-", "2999-", "3000-", "4712-", "9999", "infinity") || strings.HasSuffix(k.Text, "/9999"))
}

func isPlainString(k plan.Constant) bool {
	return k.Kind == ast.String && !strings.Contains(k.Text, "'")
}

func startsWithAny(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}
