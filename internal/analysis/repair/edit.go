package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/rows"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/internal/sql/sqltext"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// AddFilter returns the edits that keep the live rows of the table that a trace came in
// from, or nil.
func (w *Writer) AddFilter(t *rows.Trace) []facts.Edit {
	sel := t.Entry.Select
	if sel == nil || w.stmt.Unit.OffersColumns || w.stmt.Verb == plan.Write && w.stmt.Deletes {
		return nil
	}
	r := rangeOf(t.Entry)
	var affixes marker.Affixes
	if r.Aliased || len(sel.Ranges) > 1 {
		affixes.Before = w.qualifierOf(r)
	}
	condition, sure := w.live(t, affixes)
	// In a template, a project's string that looks like a tag would not stay text.
	fromProject := condition
	if t.Marker.Deletions != nil {
		fromProject = t.Marker.Live // the same, but for our own ref of the list
	}
	if !sure || tag.MatchString(fromProject) {
		return nil
	}
	switch join := optionalIn(sel.From, r); {
	case !w.isSameInEveryBranch(reach(sel, join)):
	case join == nil && sel.Where == nil:
		return w.insert(sel.FromEnd, w.separator(sel.FromEnd)+w.style.Keywords("where ")+condition)
	case join == nil:
		return w.extend(sel.Where, condition)
	case join.Kind != ast.FullJoin && join.HasOnClause():
		return w.extend(join.On, condition)
	}
	return nil
}

func (w *Writer) qualifierOf(r *plan.Range) string {
	return cmp.Or(w.stmt.Text(r.Written), r.Name) + "."
}

// LiveInSelect is like [Writer.Live], but names the table if its select has others.
func (w *Writer) LiveInSelect(t *rows.Trace) string {
	if sel := t.Entry.Select; sel == nil || len(sel.Ranges) == 1 {
		return w.Live(t)
	}
	r := rangeOf(t.Entry)
	affixes := marker.Affixes{Before: w.qualifierOf(r)}
	if join := optionalIn(t.Entry.Select.From, r); join != nil && join.Marked {
		affixes.After = plan.OuterMark
	}
	condition, _ := w.live(t, affixes)
	return condition
}

// reach returns the SQL that a filter must fit: the FROM clause, up to the end of a join's
// condition, or with no join, of the WHERE clause.
func reach(sel *plan.Select, join *plan.From) ast.Span {
	span := ast.Span{Start: sel.Ranges[0].Span.Start, End: sel.FromEnd}
	switch {
	case join != nil && join.HasOnClause():
		span.End = join.On.Span.End
	case sel.Where != nil:
		span.End = sel.Where.Span.End
	}
	span.Start = min(span.Start, span.End) // a loader can make up a query from parts
	return span
}

// ClauseFor returns the clause in which a filter on a trace's table belongs.
func ClauseFor(t *rows.Trace) facts.Clause {
	if sel := t.Entry.Select; sel != nil {
		switch join := optionalIn(sel.From, rangeOf(t.Entry)); {
		case join != nil && join.Kind == ast.FullJoin: // its ON drops no rows, and WHERE would drop the other side's too
			return facts.BeforeJoin
		case join != nil && !join.Marked:
			return facts.On
		}
	}
	return facts.Where
}

func rangeOf(e *rows.Entry) *plan.Range {
	return e.Select.Ranges[slices.IndexFunc(e.Select.Ranges, func(r *plan.Range) bool { return r.Rel == e.Scan })]
}

// optionalIn returns the innermost join that can drop a range's rows without
// dropping the other side's, or nil. A condition on the range belongs in its ON.
func optionalIn(f *plan.From, r *plan.Range) (join *plan.From) {
	for f.Range == nil {
		onRight := slices.Contains(f.Right.Ranges(), r)
		switch f.Kind {
		case ast.FullJoin:
			join = f
		case ast.LeftJoin, ast.SemiJoin, ast.AntiJoin, ast.RightJoin:
			if onRight == (f.Kind != ast.RightJoin) {
				join = f
			}
		}
		if onRight {
			f = f.Right
		} else {
			f = f.Left
		}
	}
	return join
}

// separator returns the white space to put before a new clause: a new line like
// the one that ends at the offset if that line starts with a clause, else a space.
func (w *Writer) separator(offset int) string {
	before := w.stmt.SQL.String[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	line := before[start:]
	text := strings.TrimLeft(line, " \t")
	// In YAML or a notebook, a line of the file has a prefix that the SQL lacks.
	_, plain := w.stmt.SQL.Editable(ast.Span{Start: start - 1, End: start + 1})
	if start == 0 || !plain || !strings.HasPrefix(strings.ToLower(text), "from") {
		return " "
	}
	newline := "\n"
	if strings.HasSuffix(before[:start], "\r\n") {
		newline = "\r\n"
	}
	return newline + line[:len(line)-len(text)]
}

// extend returns the edits that add a conjunct to a condition.
func (w *Writer) extend(cond *plan.Expr, conjunct string) []facts.Edit {
	addition := w.style.Keywords(" and ") + conjunct
	if !needsBrackets(cond) {
		return w.insert(cond.Span.End, addition)
	}
	open, ok := w.stmt.SQL.Editable(ast.Span{Start: cond.Span.Start, End: cond.Span.Start + 1})
	closing := w.insert(cond.Span.End, ")"+addition)
	if !ok || closing == nil {
		return nil
	}
	open.End = open.Start
	return append([]facts.Edit{{Location: open, NewText: "("}}, closing...)
}

// needsBrackets reports whether a condition binds less tightly than AND.
func needsBrackets(cond *plan.Expr) bool {
	return !cond.Bracketed && (cond.Op == plan.Or || cond.Op == plan.Func && (cond.Name == "xor" || cond.Name == ":="))
}

// insert returns an edit that puts text at an offset of the SQL. The byte before
// it must be the file's own, or the end of a tag such as a ref.
func (w *Writer) insert(offset int, text string) []facts.Edit {
	sql, last := w.stmt.SQL, ast.Span{Start: offset - 1, End: offset}
	if w.isInString() && (strings.Contains(text, "'") || strings.HasSuffix(sql.String[:offset], "'")) {
		return nil // a quote there is one of a pair, or ends the string
	}
	at, ok := sql.Editable(last)
	if !ok {
		at = sql.Site(last)
		next, follows := sql.Editable(ast.Span{Start: offset, End: offset + 1})
		ends := offset == len(sql.String) && strings.TrimSpace(at.File.Text[at.End:]) == ""
		if !ends && (!follows || next.File != at.File || next.Start != at.End) {
			return nil
		}
	}
	at.Start = at.End
	return []facts.Edit{{Location: at, NewText: text}}
}

// isInString reports whether the statement opens a string in single quotes, as dynamic SQL does.
func (w *Writer) isInString() bool {
	return strings.HasSuffix(strings.TrimSpace(w.stmt.SQL.String[:w.stmt.Span.Start]), "'")
}

// MoveToJoin returns the edits that move a conjunct of WHERE to the view's outer join.
func (w *Writer) MoveToJoin(v *rows.View, conjunct *plan.Expr, test *facts.Test) []facts.Edit {
	join := v.OptionalIn
	if join.Kind == ast.FullJoin || !join.HasOnClause() || !onlyReadsSource(v, conjunct) {
		return nil
	}
	text := v.Select.Statement.Text(conjunct.Span)
	if test.DropsNull != 0 && test.Rewrite != "" && len(v.Atoms(conjunct)) == 1 && v.Atoms(conjunct)[0] == conjunct {
		text = test.Rewrite
	}
	return w.move(v.Select.Select, conjunct, join.On, text)
}

// MoveToQualify returns the edits that move the view's live test from WHERE to the
// QUALIFY clause that holds a pick.
func (w *Writer) MoveToQualify(v *rows.View, window *plan.Window) []facts.Edit {
	sel := v.Select
	if sel.Qualify == nil || sel.Grouped || window.Span.Start < sel.Qualify.Span.Start || window.Span.End > sel.Qualify.Span.End {
		return nil
	}
	for _, conjunct := range sel.Where.Conjuncts() {
		if v.IsLiveTest(conjunct) && onlyReadsSource(v, conjunct) {
			return w.move(v.Select.Select, conjunct, sel.Qualify, v.Select.Statement.Text(conjunct.Span))
		}
	}
	return nil
}

func onlyReadsSource(v *rows.View, e *plan.Expr) bool {
	only := true
	e.Walk(func(e *plan.Expr) bool {
		only = only && (e.Op != plan.Ref || slices.Contains(e.Targets, v.Range))
		return only
	})
	return only
}

// move returns the edits that take a conjunct out of WHERE and add text to another condition.
func (w *Writer) move(sel *plan.Select, conjunct, to *plan.Expr, text string) []facts.Edit {
	where, cut, whole := sel.Where, conjunct.Span, reach(sel, nil)
	if whole.End = max(whole.End, to.Span.End); !w.isSameInEveryBranch(whole) {
		return nil
	}
	switch i := slices.Index(where.Args, conjunct); {
	case where == conjunct:
		cut.Start = sel.FromEnd
		if !strings.EqualFold(strings.TrimSpace(w.stmt.Text(ast.Span{Start: cut.Start, End: conjunct.Span.Start})), "where") {
			return nil // a comment would be lost
		}
	case i < 0 || where.Op != plan.And:
		return nil
	case i == 0:
		cut.End = where.Args[1].Span.Start
	default:
		cut.Start = where.Args[i-1].Span.End
	}
	at, ok := w.stmt.SQL.Editable(cut)
	if needsBrackets(conjunct) {
		text = "(" + text + ")"
	}
	added := w.extend(to, text)
	if !ok || added == nil || sqltext.HasComment(at.Text()) {
		return nil
	}
	if last := &added[len(added)-1]; last.Location.End == at.Start {
		last.Location.End = at.End // ON is followed by WHERE, and edits must not touch
		return added
	}
	return append(added, facts.Edit{Location: at})
}
