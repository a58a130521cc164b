// Package repair writes the SQL that mends a query, in its dialect and its author's style.
package repair

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/internal/sql/sqltext"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Writer writes SQL for one statement.
type Writer struct {
	stmt  *plan.Statement
	style marker.Style
}

// NewWriter returns a writer for a statement.
func NewWriter(s *plan.Statement) *Writer {
	return &Writer{s, marker.Style{Dialect: s.Unit.Dialect, Capitals: usesCapitals(s.Text(s.Span))}}
}

// Live returns a condition for the live rows of the table that a trace came in from, or
// "" if no simple one is known. It can be a guess.
func (w *Writer) Live(t *rows.Trace) string {
	condition, _ := w.live(t, marker.Affixes{})
	return condition
}

// live is like Live, with affixes for the columns. sure is false for a guess.
func (w *Writer) live(t *rows.Trace, a marker.Affixes) (condition string, sure bool) {
	m, entry := t.Marker, t.Entry
	if m.Required {
		return w.stated(t, a)
	}
	if entry.Read.Relation == m.Table {
		return w.style.Live(m, a, m.Spelt), !m.Guessed
	}
	for _, c := range entry.Carriers {
		if plan.Unnamed(c.Name) {
			continue
		}
		name := sqltext.Column(w.style.Dialect, entry.Read.Relation, c.Name)
		ref := marker.RefTo(entry.Scan.Shape, c.Name)
		test, known := w.stateTest(t, &c, ref, a.Around(name), true)
		if test == "" && len(m.Path) == 0 {
			test = w.excludeGone(t, &c, ref, a.Around(name))
		}
		// The marker's own column is the best, unless another's test is surer.
		if test != "" && (condition == "" || known && (!sure || c.Stored)) {
			condition, sure = test, known
		}
	}
	return condition, sure
}

// stateTest returns a null-safe test for the live rows, or for the gone ones, of a value that
// has the given SQL and expression. It returns "" if there is no simple one.
func (w *Writer) stateTest(t *rows.Trace, c *rows.Carrier, e *plan.Expr, sql string, wantLive bool) (test string, sure bool) {
	m := t.Marker
	// A subtotal's key is stored too, but no longer shows a state.
	if gone := t.First(rows.Gone); c.Stored && c.Values[gone] == m.Cases[gone].Values[0] {
		if len(m.Path) > 0 && !marker.IsCopy(e) {
			return "", false // it is a part of the column, and not the one that the marker reads
		}
		return w.style.Write(m.Test, m.Read(sql), wantLive), !m.Guessed
	}
	live, dead := c.Values[t.First(facts.Live)], c.Values[t.First(rows.Gone)]
	value, single := live.Literal()
	if !single || live == dead || dead.MayBeNull() || !t.HasOneLiveValue(*c) {
		return "", false
	}
	if value.Kind == ast.Null {
		return w.style.Write(marker.Test{}, sql, wantLive), true
	}
	literal, sure := w.literal(value, e)
	return w.style.Write(marker.Test{Literals: []string{literal}}, sql, wantLive), sure
}

// excludeGone returns a test that drops the one value which a column has on gone rows, or "". Live rows may have
// it too, so the value or the column's name must say deleted, as in `a or b as is_deleted`. The test is only a guess.
func (w *Writer) excludeGone(t *rows.Trace, c *rows.Carrier, e *plan.Expr, sql string) string {
	dead := c.Values[t.First(rows.Gone)]
	value, single := dead.Literal()
	sense, _ := naming.State(c.Name, value.Text)
	if !single || value.Kind == ast.Null || !t.Tells(*c) || sense != naming.Deleted && !marker.IsName(c.Name) {
		return ""
	}
	if value.Kind == ast.Bool {
		value, _ = logic.Bool(!dead.MayHold()).Literal()
		live, _ := w.literal(value, e)
		return w.style.Write(marker.Test{Literals: []string{live}}, sql, true)
	}
	gone, _ := w.literal(value, e)
	return w.style.Write(marker.Test{Literals: []string{gone}, Excludes: true}, sql, true)
}

// literal returns the SQL of a value that an expression has. sure is false if the
// expression does not show how it spells a flag.
func (w *Writer) literal(value plan.Constant, e *plan.Expr) (sql string, sure bool) {
	sql, sure = value.SQL(), true
	switch value.Kind {
	case ast.String:
		sql = sqltext.String(w.style.Dialect, value.Text)
	case ast.Bool:
		var like marker.Literal
		if like, sure = marker.FlagLike(e, w.style.Dialect); sure {
			sql, _ = like.Flag(logic.Of(value).MayHold())
		}
	}
	return sql, sure
}

// usesCapitals reports whether the first keywords of a statement are in capitals.
func usesCapitals(sql string) bool {
	const sample = 2048
	sql = sql[:min(len(sql), sample)]
	return strings.Count(sql, "SELECT")+strings.Count(sql, "WHERE") > strings.Count(sql, "select")+strings.Count(sql, "where")
}
