package script

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/ast"
)

var (
	// plausibleTag matches the start of a tag that is one even within quotes or a
	// comment, unlike the array '{{1,2},{3,4}}' or the pattern '{%'.
	plausibleTag = lazy.Regexp(`^(\{\{-?[\s\p{Zs}]*[\pL_][\pL\pN_\p{Zs}]*(\s*\}\}|[.(\[|~+-])|\{%[-+]?\s*(if|for|set|raw|unless|case|assign|form)\s)`)
	// parameterTag matches a tag that is only a name. Redash allows spaces in one,
	// and text that is copied from a web page has no-break ones.
	parameterTag = lazy.Regexp(`^\{\{[\s\p{Zs}]*([\pL\pN_][\pL\pN_\p{Zs}.:/?#&-]*?)[\s\p{Zs}]*\}\}`)
	// formatField matches a placeholder of Python's str.format, which no SQL has.
	formatField = lazy.Regexp(`^\{[\pL_][\pL\pN_.]*\}`)
	// numberedField matches one that has no name. On its own it is read as a parameter.
	numberedField = lazy.Regexp(`^\{\d*\}`)
	// liquidTag matches a tag that Liquid has and Jinja lacks.
	liquidTag = lazy.Regexp(`^(\{\{-?\s*@|\{%-?\s*(form|assign|capture|elsif|unless|case|comment)\b|` +
		`\{[{%][^{}'"]*(\|\s*\w+:\s*['"\w]|\(\w+\.\.|\w\scontains\s+['"\w]|\bforloop\.))`)
)

// maxTag bounds how far a pattern looks for the end of a tag.
const maxTag = 256

// A survey is what a script's braces say of how it is filled in.
type survey struct {
	// parameters are the tags that are only a name, and fields those of str.format.
	parameters, fields []ast.Span
	// expressions and statements are set if there are other {{ }} tags, and {% %} or {# #} tags.
	expressions, statements bool
	// certain is set if a tag stands where SQL could not have one.
	certain bool
	liquid  bool
}

func surveyTags(sql string) (s survey) {
	if !strings.Contains(sql, "{") {
		return s
	}
	for at := 0; at < len(sql); {
		n, kind := next(sql[at:])
		end := at + n
		for i := at; i < end; i++ {
			if sql[i] == '{' && !strings.HasSuffix(sql[:i], "{") {
				s.note(sql, i, i == at && kind != quoted)
			}
		}
		at = end
	}
	return s
}

// note records what starts with the brace at an offset, which is bare if it is
// outside quotes and SQL comments.
func (s *survey) note(sql string, at int, bare bool) {
	tag := sql[at:min(at+maxTag, len(sql))]
	opener := tag[:min(2, len(tag))]
	if opener != "{{" && opener != "{%" && opener != "{#" {
		endsName := at > 0 && sql[at-1] == '_' && numberedField().MatchString(tag)
		if bare && !strings.HasSuffix(sql[:at], "$") && (endsName || formatField().MatchString(tag)) {
			s.fields = append(s.fields, ast.Span{Start: at, End: at + strings.IndexByte(tag, '}') + 1})
		}
		return
	}
	if !bare && !plausibleTag().MatchString(tag) {
		return
	}
	s.certain = s.certain || bare
	s.liquid = s.liquid || liquidTag().MatchString(tag)
	switch m := parameterTag().FindStringSubmatch(tag); {
	case opener != "{{":
		s.statements = true
	case m == nil || m[1] == "this" || strings.HasPrefix(m[1], "this."):
		s.expressions = true
	default:
		s.parameters = append(s.parameters, ast.Span{Start: at, End: at + len(m[0])})
	}
}

// withHoles returns a text with a hole for each of the placeholders.
func withHoles(text source.Text, placeholders []ast.Span) source.Text {
	if len(placeholders) == 0 {
		return text // and not a second copy of the file
	}
	var b source.Builder
	done := 0
	for _, span := range placeholders {
		name := strings.TrimSpace(strings.Trim(text.String[span.Start:span.End], "{}"))
		b.Append(text.Slice(done, span.Start))
		b.Append(source.Hole(text.Site(span), unknown(name).Reason))
		done = span.End
	}
	b.Append(text.Slice(done, len(text.String)))
	return b.Text()
}

func unknown(name string) jinja.Unknown {
	return jinja.Unknown{ID: name, Reason: name + " is supplied when the script is run"}
}
