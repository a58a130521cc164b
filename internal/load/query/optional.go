package query

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

var (
	// beforeCondition matches the end of SQL that a condition must follow.
	beforeCondition = lazy.Regexp(`(?i)\b(where|and|or|on|having|when)[\s(]*$`)
	// afterCondition matches the start of SQL that only a condition can come before.
	afterCondition = lazy.Regexp(`(?i)^(\s|--.*\n)*($|[;)]|\[\[\s*(and|or)\b|(and|or|then|group|order|having|limit|union|qualify|where|join|left|inner)\b)`)
	// startsWithAnd matches a clause that brings its own AND.
	startsWithAnd = lazy.Regexp(`(?i)^\[\[\s*(and|or)\b`)
)

// WithoutOptionalClauses returns the SQL that Metabase or Holistics runs when no optional filter is set.
// In Holistics such a clause is a whole condition, and becomes a true one.
func WithoutOptionalClauses(sql source.Text) source.Text {
	return Replace(sql, "[[", func(rest string, at func(int) facts.Location) (int, source.Text) {
		length := optionalClause(rest)
		const reach = 256
		start := len(sql.String) - len(rest)
		before, after := sql.String[max(start-reach, 0):start], rest[length:min(length+reach, len(rest))]
		if length > 0 && beforeCondition().MatchString(before) && afterCondition().MatchString(after) && !startsWithAnd().MatchString(rest[:length]) {
			return length, For(" "+NoFilter+" ", at(length))
		}
		return length, For(" ", at(length))
	})
}

// optionalClause returns the length of the [[clause]] that s starts with. Without
// a variable in it, it is an array, and the length is 0.
func optionalClause(s string) int {
	const longest = 1 << 15
	depth := 0
	for i := 0; i+1 < min(len(s), longest); i++ {
		switch s[i : i+2] {
		case "[[":
			depth++
			i++
		case "]]":
			i++
			if depth--; depth == 0 && strings.Contains(s[:i], "{{") {
				return i + 1
			} else if depth == 0 {
				return 0
			}
		}
	}
	return 0
}
