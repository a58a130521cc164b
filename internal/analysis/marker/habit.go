package marker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// addHabits adds the tests that most of a table's readers apply, and that are not taken
// for markers. A test such as country = 'CO' looks just the same, so only the team can
// say whether one is a rule.
func (s *search) addHabits(found *Findings) {
	const fewest = 3
	readers := s.survey.readers[s.table]
	if readers < fewest {
		return
	}
	isHabit := func(filters []filter) bool { return len(filters) >= fewest && 3*len(filters) >= 2*readers }
	uses := s.survey.uses[s.table]
	for _, of := range slices.SortedFunc(maps.Keys(uses), func(a, b subject) int { return strings.Compare(a.String(), b.String()) }) {
		if slices.ContainsFunc(found.Markers, func(m *Marker) bool { return m.Proof == facts.Proven && slices.Contains(m.Columns, of.column) }) {
			continue
		}
		if !isHabit(uses[of].filters) { // to compare their texts is the costly part
			continue
		}
		alike := commonest(uses[of].filters)
		if !isHabit(alike) {
			continue
		}
		i := slices.IndexFunc(found.Rejected, func(c facts.Candidate) bool { return c.Column == of.String() })
		if i < 0 {
			i, found.Rejected = len(found.Rejected), append(found.Rejected, facts.Candidate{Column: of.String()})
		}
		c := &found.Rejected[i]
		c.Habit = unqualified(alike[0])
		c.Clues = append([]facts.Clue{{
			Location: alike[0].at(), Reason: fmt.Sprintf("%d of the %d queries that read the table apply this test", len(alike), readers),
		}}, c.Clues...)
	}
}

// commonest returns the largest group of filters that are written alike, one for each query.
func commonest(filters []filter) (best []filter) {
	groups := map[string][]filter{}
	for _, f := range filters {
		if f.sure && f.direct {
			text := strings.ToLower(oneSpelling.Replace(unqualified(f)))
			if groups[text] = addQuery(groups[text], f); len(groups[text]) > len(best) {
				best = groups[text]
			}
		}
	}
	return best
}

var oneSpelling = strings.NewReplacer(" ", "", "!=", "<>")

// unqualified returns a filter's SQL on one line, and without the table's alias.
func unqualified(f filter) string {
	var sql strings.Builder
	from := f.cond.Span.Start
	f.cond.Walk(func(e *plan.Expr) bool {
		if e.Op == plan.Ref && e.Span.Start >= from && !e.Bracketed {
			text := f.stmt.Text(e.Span)
			sql.WriteString(f.stmt.SQL.String[from:e.Span.Start] + cmp.Or(lastName(text, e.Name), text))
			from = e.Span.End
		}
		return true
	})
	sql.WriteString(f.stmt.SQL.String[from:max(from, f.cond.Span.End)])
	lines := strings.Split(sql.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}
