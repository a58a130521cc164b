package embedded

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// The placeholders of formats. A group holds the name or number of the argument, and
// a doubled character stands for itself.
var (
	verb  = lazy.Regexp(`%%|%(?:\((\w+)\)|\[(\d+)\]|(\d+)\$)?[-+#\d.]*[sdvqfrin]`)
	field = lazy.Regexp(`\{\{|\}\}|\{(\w*)[^{}]*\}`)
)

// margin matches what Kotlin's trimMargin removes, and the line end before it.
var margin = lazy.Regexp(`(^|[\r\n])[ \t]*\|`)

func withoutMargin(text source.Text) value {
	return value{text: query.Rewrite(text, margin(), func(string) string { return "\n" })}
}

// inCase returns a value with the case of its letters changed.
func inCase(v value, change func(string) string) value {
	return eachForm(v, func(form source.Text) value {
		var b source.Builder
		start := 0
		for _, s := range form.Segments {
			text := form.String[start:s.End]
			changed := change(text)
			s.Exact = s.Exact && changed == text
			b.Write(changed, s.Origin)
			start = s.End
		}
		return value{text: b.Text()}
	})
}

// importsFormat reports whether a name is Java's String.format, by a static import.
func (r *reader) importsFormat(name string) bool {
	return name == "format" && r.imports().named[name].module == "java.lang.String"
}

type arguments struct {
	listed []value
	named  map[string]value
	spread bool // there are more, whose places are not known
}

// arguments returns the values in the brackets that open at a token.
func (r *reader) arguments(open int) arguments {
	args := arguments{named: map[string]value{}}
	for start, end := range r.commaSeparated(open) {
		switch separator := r.at(start + 1).text; {
		case r.at(start).text == "*" || r.at(start).text == "...":
			args.spread = true
			return args
		case separator == "=" || separator == ":":
			args.named[strings.Trim(r.at(start).text, `"'`)] = r.argument(start+2, end)
		default:
			args.listed = append(args.listed, r.argument(start, end))
		}
	}
	return args
}

// percentOperand reads what follows Python's % operator: a tuple, a dictionary or one value.
func (r *reader) percentOperand(i int) (arguments, int) {
	if t := r.at(i); t.text == "(" || t.text == "{" {
		return r.arguments(i), r.after(i)
	}
	v, end := r.term(i)
	return arguments{listed: []value{v}}, end
}

// fill puts arguments in place of a format's placeholders.
func fill(format value, placeholder *regexp.Regexp, args arguments) value {
	return eachForm(format, func(form source.Text) value { return fillForm(form, placeholder, args) })
}

func fillForm(text source.Text, placeholder *regexp.Regexp, args arguments) value {
	var parts []value
	done, next := 0, 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(text.String, -1) {
		parts = append(parts, value{text: text.Slice(done, m[0])})
		done = m[1]
		written, at := text.String[m[0]:m[1]], text.Site(ast.Span{Start: m[0], End: m[1]})
		if meant := map[string]string{"%%": "%", "{{": "{", "}}": "}", "%n": "\n"}[written]; meant != "" {
			parts = append(parts, value{text: source.Generated(meant, source.Origin{At: at})})
			continue
		}
		key := string(placeholder.ExpandString(nil, "$1$2$3", text.String, m))
		index, err := strconv.Atoi(key)
		switch {
		case key == "":
			index, err, next = next, nil, next+1
		case written[0] == '%':
			index-- // Go and Java count from 1
		}
		arg, found := args.named[key]
		if err == nil && 0 <= index && index < len(args.listed) {
			arg, found = args.listed[index], true
		}
		switch {
		case found && arg.isKnown() && !strings.ContainsAny(strings.TrimSuffix(written, "!s}"), "!.[") && !strings.HasSuffix(written, "q"):
			parts = append(parts, arg)
		case strings.HasSuffix(written, "d") || strings.HasSuffix(written, "f") || strings.HasSuffix(written, "i"):
			parts = append(parts, value{text: source.Hole(at, unknownValue)})
		case found && !arg.isKnown() && arg.reason() != unknownText && !strings.ContainsAny(written, "!.["):
			parts = append(parts, arg.placedAt(at))
		default:
			parts = append(parts, value{text: source.Hole(at, "the text of "+written+" is not known until the program runs")})
		}
	}
	parts = append(parts, value{text: text.Slice(done, len(text.String))})
	return join(parts...)
}

// replace puts a value in place of each occurrence of some text.
func replace(v value, old string, replacement value) value {
	return eachForm(v, func(form source.Text) value {
		var parts []value
		done := 0
		for piece := range strings.SplitSeq(form.String, old) {
			if done > 0 {
				parts = append(parts, replacement)
			}
			parts = append(parts, value{text: form.Slice(done, done+len(piece))})
			done += len(piece) + len(old)
		}
		return join(parts...)
	})
}
