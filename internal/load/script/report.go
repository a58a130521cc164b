package script

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/lint/ast"
)

var (
	// optionalFilter matches what Moodle's configurable reports replace with a condition that the reader picks, or with nothing.
	optionalFilter = lazy.Regexp(`^%%FILTER_\w+:[^%\r\n]*%%`)
	// question matches a parameter of Koha, which puts quotes around the answer.
	question = lazy.Regexp(`^<<[^<>\r\n]+>>`)
	// markedName matches a name in marks, which a reporting tool replaces with any text.
	markedName = lazy.Regexp(`^(%%\w+%%|%\w\w+%|#[A-Za-z]\w*#)(\W|$)`)
	wordOnLine = lazy.Regexp(`^[ \t]+(\pL+)`)
	// labelled matches the start of a block or loop, before which <<name>> is a label.
	labelled = lazy.Regexp(`^\s*(?i:declare|begin|loop|for|foreach|while)\b`)
)

// withReportParameters replaces the placeholders of reporting tools that use no braces.
func withReportParameters(text source.Text) source.Text {
	sql := text.String
	if !strings.Contains(sql, "<<") && !strings.ContainsAny(sql, "%#") {
		return text
	}
	var b source.Builder
	done, previous := 0, ""
	for at := 0; at < len(sql); {
		n, kind := next(sql[at:])
		if c := sql[at]; kind == code && (c == '<' || c == '%' || c == '#') {
			if length, standIn := reportParameter(text, at, previous); length > 0 {
				b.Append(text.Slice(done, at))
				b.Append(standIn)
				n, done = length, at+length
			} else if line, _, _ := strings.Cut(sql[at:min(at+maxTag, len(sql))], "\n"); c == '#' && strings.Count(line, "'")%2 == 1 {
				n, kind = len(line), comment // an apostrophe in a comment of MySQL's opens no string
			}
		}
		if kind != blank && kind != comment {
			previous = sql[at : at+n]
		}
		at += n
	}
	if done == 0 {
		return text
	}
	b.Append(text.Slice(done, len(sql)))
	return b.Text()
}

// reportParameter returns the length of the placeholder at an offset, or 0, and what stands for it.
func reportParameter(text source.Text, at int, previous string) (int, source.Text) {
	rest := text.String[at:min(at+maxTag, len(text.String))]
	span := func(s string) ast.Span { return ast.Span{Start: at, End: at + len(s)} }
	if filter := optionalFilter().FindString(rest); filter != "" {
		return len(filter), query.For(" ", text.Site(span(filter)))
	}
	if !precedesValue(previous) {
		return 0, source.Text{} // the marks can be operators
	}
	if asked := question().FindString(rest); asked != "" && !labelled().MatchString(rest[len(asked):]) {
		return len(asked), query.For(" "+query.Value+" ", text.Site(span(asked)))
	}
	if m := markedName().FindStringSubmatch(rest); m != nil && (rest[0] != '#' || !mayBeComment(previous, rest[len(m[1]):])) {
		return len(m[1]), source.Hole(text.Site(span(m[1])), unknown(strings.Trim(m[1], "%#")).Reason)
	}
	return 0, source.Text{}
}

// mayBeComment reports whether a #name# is as likely to start a comment in MySQL: it stands where
// an item or a condition begins, and prose follows on its line.
func mayBeComment(previous, after string) bool {
	switch strings.ToLower(previous) {
	case ",", "select", "where", "and", "or":
		m := wordOnLine().FindStringSubmatch(after)
		return m != nil && !slices.Contains([]string{"and", "or", "from", "as", "group", "order"}, strings.ToLower(m[1]))
	}
	return false
}

func precedesValue(token string) bool {
	switch strings.ToLower(token) {
	case "=", "<", ">", "(", ",", "+", "-", "*", "/", "select", "where", "and", "or", "like", "regexp", "between", "in", "when", "interval", "limit":
		return true
	}
	return false
}
