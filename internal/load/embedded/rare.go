package embedded

import (
	"regexp"
	"slices"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
)

// A rareForm is a pattern that few queries match. A pattern that can start with many characters is
// tried at every byte, so a query is first searched for signs, which each start with a fixed one.
type rareForm struct {
	pattern func() *regexp.Regexp
	signs   []func() *regexp.Regexp
}

// rare returns the form of a pattern. Each match that matters must hold one of the signs.
func rare(pattern string, signs ...string) rareForm {
	form := rareForm{pattern: lazy.Regexp(pattern)}
	for _, sign := range signs {
		form.signs = append(form.signs, lazy.Regexp(sign))
	}
	return form
}

func (f rareForm) mayBeIn(sql string) bool {
	return slices.ContainsFunc(f.signs, func(sign func() *regexp.Regexp) bool { return sign().MatchString(sql) })
}

// findAll returns the offsets of each match, and of its groups.
func (f rareForm) findAll(sql string) [][]int {
	if !f.mayBeIn(sql) {
		return nil
	}
	return f.pattern().FindAllStringSubmatchIndex(sql, -1)
}

// rewrite is as [query.Rewrite].
func (f rareForm) rewrite(sql source.Text, with func(match string) string) source.Text {
	if !f.mayBeIn(sql.String) {
		return sql
	}
	return query.Rewrite(sql, f.pattern(), with)
}

// replace puts one text in place of each match.
func (f rareForm) replace(sql source.Text, with string) source.Text {
	return f.rewrite(sql, func(string) string { return with })
}
