package marker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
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
