package embedded

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/lint/ast"
)

var (
	// boundValue matches the parameters of drivers and mappers that no dialect has.
	boundValue = rare(`\?\?+|\?\d+|:?#\{[^{}]*\}`, `\?[?\d]`, `#\{`)
	// dressedParameter matches one with a format for values, as in pg-promise, or with a path that JDBI follows past nulls.
	dressedParameter = rare(`\$\d+:(csv|list|json)\b|\B:\w+(\?\.\w+)+`, `:(csv|list|json)`, `\?\.`)
	// numberedProperty matches one of a series that pg-promise takes from an object, such as $(id1).
	numberedProperty = rare(`\$\([\w.]+`+ast.HoleMark+`\)`, `\$\(`)
	// escapedCast matches PostgreSQL's :: as Hibernate is kept from taking it for a parameter.
	escapedCast = rare(`\\:\\:`, `\\:`)
	// earlySeparator matches, in its groups, the opening of a list that a separator follows at once.
	// It matches strings and comments too, so as to pass over them.
	earlySeparator = rare(`(?i)'[^']*'|--.*|(?:\(|\b(?:select|set|values|by))\s*(,)|\bwhere\s+(and|or)\b`, `,`, `(?i)where`)
	// numberedParameter matches one of a series, such as :id_1.
	numberedParameter = rare(`[\s(][:@]\w+_`+ast.HoleMark, ast.HoleMark)
	// beforeWord matches such a parameter where a word follows with no space.
	beforeWord = rare(`:?#\{[^{}]*\}\b`, `#\{`)
	// quotedHole matches unknown text in double quotes as the argument of a function.
	quotedHole = rare(`\w\(([^()]*,)?\s*"`+ast.HoleMark+`"`, `"`+ast.HoleMark)
	// escapedOperator matches PostgreSQL's ? as it is kept from being taken for a parameter.
	escapedOperator = rare(`\s\\\?`, `\\\?`)
	// parameterList matches a list that has as many parameters as there are values.
	parameterList = rare(`\(\s*\?\s*`+ast.HoleMark+`\s*\)`, ast.HoleMark)
	// boundList matches the list that JDBI fills with parameters.
	boundList = rare(`(?i)\bin\s*\(\s*<\w+>\s*\)`, `<\S+>`)
	// boundPattern matches a parameter to which Spring Data adds wildcards.
	boundPattern = rare(`(?i)\blike\s+(%(:\w+|\?\d+)%?|(:\w+|\?\d+)%)`, `%`)
	// rowList matches the rows that psycopg fills in.
	rowList = rare(`(?i)\bvalues\s+%s`, `%`)
	// rowsSentApart matches the end of an INSERT whose rows ClickHouse's drivers send after it.
	rowsSentApart = lazy.Regexp(`(?i)\bvalues\s*$`)
	// laterText matches, in its groups, a placeholder that other code fills in as text.
	// Braces in quotes can be JSON, and %s is a driver's parameter unless it stands for a whole condition.
	laterText = rare(`(?i)\{\{.*?\}\}|"\{\}"\s*\)|#>>?\s*'\{\w*\}'|(\$?\{\w*\})|`+
		`\b(?:where|and|or|on|having)\s+\(?\s*(%(?:\(\w+\))?[sv])`, `\{[^{}\s]*\}`, `%(?i:[(sv])`)
	// afterValue matches a hole that would be taken for more of a number, a parameter or
	// another hole, though it can be a further condition.
	afterValue = rare(`(?:[\s=<>](?:[:@$]\w+|\d+|%(?:\(\w+\))?s)|[=<>]\s*`+ast.HoleMark+`)`+ast.HoleMark+`(?:\s|$)`, ast.HoleMark)
)

// withPlaceholders returns SQL with holes and parameters for what is still to be filled in.
func withPlaceholders(sql source.Text) source.Text {
	sql = boundList.replace(sql, "in ("+query.Value+")")
	sql = boundPattern.replace(sql, "like "+query.Value)
	if word, _ := firstWord(sql.String); word == "insert" && !strings.Contains(strings.ToLower(sql.String), "default values") {
		sql = query.Rewrite(sql, rowsSentApart(), func(string) string { return "values (" + query.Value + ")" })
	}
	sql = beforeWord.replace(sql, query.Value+" ")
	sql = boundValue.replace(sql, query.Value)
	sql = numberedParameter.rewrite(sql, func(match string) string { return match[:1] + query.Value })
	sql = dressedParameter.replace(sql, query.Value)
	sql = numberedProperty.replace(sql, query.Value)
	sql = escapedCast.replace(sql, "::")
	sql = escapedOperator.replace(sql, " ?")
	sql = parameterList.replace(sql, "("+query.Value+")")
	sql = rowList.replace(sql, "values ("+query.Value+")")
	return withoutHarmlessHoles(separateFromValues(withHoles(sql, laterText)))
}

// withoutEarlySeparators is for text that is built under conditions. A loop adds a comma before
// each item but the first, and what is only sometimes added counts as present.
func withoutEarlySeparators(sql source.Text) source.Text {
	var b source.Builder
	done := 0
	for _, m := range earlySeparator.findAll(sql.String) {
		if m[2] < 0 && m[4] < 0 {
			continue
		}
		b.Append(sql.Slice(done, max(m[2], m[4])))
		done = m[1]
	}
	if done == 0 {
		return sql
	}
	b.Append(sql.Slice(done, len(sql.String)))
	return b.Text()
}

// withQuotedValues is for the dialects that put names in backticks, where unknown text in double quotes is no column.
func withQuotedValues(sql source.Text) source.Text {
	var b source.Builder
	done := 0
	for _, m := range quotedHole.findAll(sql.String) {
		quote := m[1] - len(`"`+ast.HoleMark+`"`)
		b.Append(sql.Slice(done, quote))
		b.Append(query.Wrap("'", sql.Slice(quote+1, m[1]-1), "'", sql.Site(ast.Span{Start: quote, End: m[1]})))
		done = m[1]
	}
	b.Append(sql.Slice(done, len(sql.String)))
	return b.Text()
}

// withHoles puts a hole in place of each group that a form matches.
func withHoles(sql source.Text, form rareForm) source.Text {
	var b source.Builder
	done := 0
	for _, m := range form.findAll(sql.String) {
		for group := range slices.Chunk(m[2:], 2) {
			if start, end := group[0], group[1]; start >= 0 {
				reason := "the text of " + sql.String[start:end] + " is not known until the program runs"
				b.Append(sql.Slice(done, start))
				b.Append(source.Hole(sql.Site(ast.Span{Start: start, End: end}), reason))
				done = end
			}
		}
	}
	b.Append(sql.Slice(done, len(sql.String)))
	return b.Text()
}

func separateFromValues(sql source.Text) source.Text {
	var b source.Builder
	done := 0
	for _, m := range afterValue.findAll(sql.String) {
		hole := strings.LastIndex(sql.String[:m[1]], ast.HoleMark)
		b.Append(sql.Slice(done, hole))
		b.Append(query.For(" ", sql.Site(ast.Span{Start: hole})))
		done = hole
	}
	b.Append(sql.Slice(done, len(sql.String)))
	return b.Text()
}
