package marker

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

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
	if c.sense != naming.Deleted || len(s.source.column(c.subject).filtered) > 0 {
		return false
	}
	initial, _ := defaultOf(declared)
	startsSet := isFlag(initial.Constant) && logic.Of(initial.Constant).MayHold()
	startsClear := isFlag(initial.Constant) && !startsSet
	documented, listsCodes := naming.MeaningOfZero(declared.Description)
	if listsCodes && (!documented || startsClear) || !listsCodes && !c.name.IsNoun() {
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
	counts := slices.ContainsFunc(w.gone, func(k plan.Constant) bool { return k.Kind == ast.Number && k.Text != "-1" }) && !c.name.Flag && !c.name.IsNoun() && len(w.kept) == 0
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
