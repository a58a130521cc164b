package tableau

import (
	"html"
	"regexp"
	"strings"

	"github.com/tombcheck/tombcheck/internal/bi/query"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// characters decodes a run of XML text that is known to be well formed.
func characters(at facts.Location) source.Text {
	if strings.HasPrefix(at.Text(), "<![CDATA[") {
		at.Start += len("<![CDATA[")
		at.End -= len("]]>")
		return query.Frozen(source.Copy(at))
	}
	return query.Unescape(at, '&', func(rest string) (string, int) {
		length := max(strings.IndexByte(rest, ';')+1, 1)
		return html.UnescapeString(rest[:length]), length
	})
}

// A parameter stands in angle brackets, so those of the SQL itself are doubled.
var escape = regexp.MustCompile(`<<|>>|<\[Parameters\]\.\[(?:[^\]]|\]\])*\]>|<Parameters\.[^<>\n]*>`)

func unescapeSQL(t source.Text) source.Text {
	var b source.Builder
	copied := 0
	for _, match := range escape.FindAllStringIndex(t.String, -1) {
		span := ast.Span{Start: match[0], End: match[1]}
		sql := query.Value
		if span.End-span.Start == 2 {
			sql = t.String[span.Start : span.Start+1]
		}
		b.Append(t.Slice(copied, span.Start))
		b.Append(query.For(sql, t.Site(span)))
		copied = span.End
	}
	b.Append(t.Slice(copied, len(t.String)))
	return b.Text()
}
