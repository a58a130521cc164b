package embedded

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// expression returns the value of the strings that are joined from a token on, and
// the index after them.
func (r *reader) expression(i int) (value, int) {
	first, end := r.term(i)
	if r.at(end).text != "+" {
		return first, end
	}
	parts := []value{first}
	for r.at(end).text == "+" {
		next, after := r.term(end + 1)
		if first.isList() {
			next = r.itemsOf(next, end+1)
		}
		parts, end = append(parts, next), after
	}
	v := join(parts...)
	if v.mutable = v.isList(); !slices.ContainsFunc(parts, value.isKnown) {
		v.text = r.unknown(r.span(i, end)).text
	}
	r.noteCompletion(v)
	return v, end
}

// valueEnd returns the index after the whole of a value that starts at a token.
func (r *reader) valueEnd(start int) int {
	const longest = 5000
	for i := start; ; i = r.after(i) {
		t := r.at(i)
		separates := t.kind == endToken || t.text == ";" || t.text == "," || t.text == "="
		closesBracket := 0 <= t.partner && t.partner < i
		startsStatement := i > start && t.startsLine && !r.carriesOn(i)
		if separates || closesBracket || startsStatement || i > start+longest {
			return i
		}
	}
}

// carriesOn reports whether the line that starts at a token is more of the value on the line before.
func (r *reader) carriesOn(i int) bool {
	t, before := r.at(i), r.at(i-1)
	startsElse := t.text == "else" && r.at(i+1).text != "->"
	isBranch := before.text == "else" || r.at(before.partner-1).text == "if"
	return !r.indents && (isOperator(t) || isOperator(before) || startsElse || isBranch)
}

func isOperator(t token) bool {
	return slices.Contains([]string{"+", "?", ":", ".", "?.", "??", "|", "&", "=>"}, t.text)
}

// argument returns the value of the tokens from start up to end.
func (r *reader) argument(start, end int) value {
	if v, ok := r.conditional(start, end); ok {
		return v
	}
	if v, stop := r.expression(start); stop == end {
		return v
	}
	return r.unknown(r.span(start, end))
}

// term reads an operand, with the methods and formatting that are applied to it.
func (r *reader) term(start int) (value, int) {
	if r.depth >= maxNesting {
		return r.unknown(r.span(start, start+1)), r.after(start)
	}
	r.depth++
	defer func() { r.depth-- }()
	v, i := r.operand(start)
	for {
		if part, end := r.partOf(v, i); end > 0 {
			v, i = part, end
			continue
		}
		switch t := r.at(i); {
		case t.text == "." && r.at(i+1).kind == wordToken && r.at(i+2).text == "(" && v.isKnown():
			changed, ok := r.method(v, r.at(i+1).text, i+2)
			if !ok && v.startsLikeSQL() {
				return v, i
			} else if !ok {
				changed = r.unknown(r.span(start, r.after(i+2)))
			}
			v, i = changed, r.after(i+2)
		case t.text == "%" && v.isKnown():
			var args arguments
			args, i = r.percentOperand(i + 1)
			v = fill(v, verb(), args)
		case (t.text == "." || t.text == "?.") && !v.startsLikeSQL():
			i += 2
			v = r.unknown(r.span(start, i))
		case t.text == "(" && r.at(i-1).text == "map" && r.at(i-2).text == ".":
			list, ok := r.mappedList(value{}, i)
			if v, i = list, r.after(i); !ok {
				v = r.unknown(r.span(start, i))
			}
		case (t.text == "(" || t.text == "[") && !t.startsLine:
			i = r.after(i)
			v = r.unknown(r.span(start, i))
		case r.at(start).kind == wordToken:
			return r.nameAtItsUse(v, r.span(start, i)), i
		default:
			return v, i
		}
	}
}

// nameAtItsUse moves a value that is just a name, such as a table's, to where it is used. Each query
// that shares the constant then has a place of its own, which is also where a filter would go.
func (r *reader) nameAtItsUse(v value, use ast.Span) value {
	const longest = 200
	text := v.text.String
	if text == "" || len(text) > longest || len(v.others) > 0 || v.mutable || strings.ContainsFunc(text, isNotInName) {
		return v
	}
	v.text = source.Generated(text, source.Origin{At: r.code.Site(use)})
	return v
}

func isNotInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-$\"`[]", r)
}

func (r *reader) operand(i int) (value, int) {
	if list, end := r.list(i); end > 0 {
		return list, end
	}
	switch t := r.at(i); {
	case t.kind == stringToken:
		parts := []value{r.literal(t.literal)}
		for i++; r.joinsAdjacent && r.at(i).kind == stringToken && (!r.at(i).startsLine || r.depth > 1 || len(r.open) > 0); i++ {
			parts = append(parts, r.literal(r.at(i).literal))
		}
		if len(parts) == 1 {
			return parts[0], i
		}
		return join(parts...), i
	case t.text == "(" && t.partner > i+1:
		return r.argument(i+1, t.partner), t.partner + 1
	case r.opensAnnotationLines(i):
		return r.joinItems(grow(r.emptyList(i), r.items(i+1, t.partner)), r.mark(" ", i), r.span(i, t.partner+1)), t.partner + 1
	case t.text == "{" && t.partner > i+1:
		return r.record(i), t.partner + 1
	case t.text == "new" && r.at(i+1).text != "new":
		return r.operand(i + 1)
	case t.kind == wordToken:
		return r.named(i)
	}
	return r.unknown(r.span(i, r.after(i))), r.after(i)
}

// named reads a variable, or the call of a function that passes on its text.
func (r *reader) named(start int) (value, int) {
	name, end := r.variableAt(start)
	if slices.Contains([]string{"None", "null", "nil", "undefined"}, name) {
		return value{text: source.Hole(r.code.Site(r.span(start, end)), noValue)}, end
	}
	r.noteCall(bare(name), end)
	var held value
	if possible := r.possible(name, start); len(possible) > 0 && (r.at(end).text != "(" || r.at(end).startsLine) {
		if held = r.valueOf(possible, r.span(start, end)); held.isKnown() || held.fields != nil {
			return held, end
		}
	}
	if v, after := r.definedElsewhere(start); after > 0 {
		return v, after
	}
	if isTag := r.at(end).kind == stringToken; len(held.sources) > 0 && r.at(end).text != "." && !isTag {
		return held, end
	}
	for r.at(end).text == "." && r.at(end+1).kind == wordToken {
		end += 2
	}
	function := r.at(end - 1).text
	isRawSQL := function == "raw" && (end == start+1 || strings.EqualFold(name, "sql") || name == "Prisma")
	switch next := r.at(end); {
	case strings.EqualFold(function, "sql") && next.kind == stringToken && next.start == r.at(end-1).end():
		return r.operand(end) // a tagged template
	case next.text != "(" || next.partner < 0:
	case function == "StringBuilder" || function == "StringBuffer":
		var v value
		if next.partner > end+1 {
			v = r.argument(end+1, next.partner)
		}
		v.mutable = true
		return v, next.partner + 1
	case function == "str" && next.partner == end+1:
		return value{}, next.partner + 1
	case slices.Contains([]string{"text", "dedent", "cleandoc", "SQL", "Rebind"}, function) && next.partner > end+1,
		isRawSQL && r.find(",", end+1, next.partner) < 0 && next.partner > end+1:
		return r.argument(end+1, next.partner), next.partner + 1
	case function == "join" && (name == "sql" || name == "Prisma"):
		if args := slices.Concat(r.arguments(end).listed, []value{r.mark(", ", end)}); len(args) > 1 {
			return r.joinItems(args[0], args[1], r.span(start, next.partner+1)), next.partner + 1
		}
	case function == "Join" || function == "join" && r.at(end-3).text == "String":
		if args := r.arguments(end).listed; len(args) == 2 {
			if function == "join" {
				slices.Reverse(args)
			}
			return r.joinItems(args[0], args[1], r.span(start, next.partner+1)), next.partner + 1
		}
	case function == "append" && end == start+1:
		if list := r.argument(end+1, end+2); list.isList() && r.at(end+2).text == "," {
			return grow(list, r.items(end+3, next.partner)), next.partner + 1
		}
	case naming.GivesValue(function):
		return value{text: source.Hole(r.code.Site(r.span(start, next.partner+1)), unknownValue)}, next.partner + 1
	case function == "Sprintf" || function == "format" && (r.at(end-3).text == "String" || r.importsFormat(name)):
		if args := r.arguments(end); len(args.listed) > 0 {
			return fill(args.listed[0], verb(), arguments{listed: args.listed[1:]}), next.partner + 1
		}
	}
	return r.unknown(r.span(start, end)), end
}

// method applies a method of strings, whose arguments open at a token.
func (r *reader) method(v value, name string, open int) (result value, known bool) {
	code := r.span(open-1, r.after(open))
	if v.isList() {
		if name == "join" || name == "joinToString" {
			if args := r.arguments(open).listed; len(args) == 1 && r.at(r.after(open)).text != "{" {
				return r.joinItems(v, args[0], code), true
			}
		}
		if joining := r.find("joining", open+1, r.at(open).partner); name == "collect" && joining > 0 && r.at(joining+3).text == ")" {
			return r.joinItems(v, r.argument(joining+2, joining+3), code), true
		}
		if name == "map" {
			return r.mappedList(v, open)
		}
		return v, name == "filter" && r.at(open+1).text == "Boolean" || name == "copy" || name == "stream"
	}
	switch name {
	case "join":
		if r.find("for", open+1, r.at(open).partner) > 0 {
			return r.joinItems(grow(r.emptyList(open), r.items(open+1, r.at(open).partner)), v, code), true
		}
		return r.joinItems(r.argument(open+1, r.at(open).partner), v, code), true
	case "strip", "lstrip", "rstrip", "trim", "trimIndent", "stripIndent", "toString", "String", "bindparams":
		return v, true
	case "upper", "toUpperCase", "uppercase":
		return inCase(v, strings.ToUpper), true
	case "lower", "toLowerCase", "lowercase":
		return inCase(v, strings.ToLower), true
	case "trimMargin":
		return eachForm(v, withoutMargin), true
	case "format":
		if r.joinsAdjacent {
			return fill(v, field(), r.arguments(open)), true
		}
		return fill(v, verb(), r.arguments(open)), true
	case "formatted":
		return fill(v, verb(), r.arguments(open)), true
	case "concat", "append":
		result = join(append([]value{v}, r.arguments(open).listed...)...)
		result.mutable = v.mutable
		return result, true
	case "replace", "replaceAll":
		if args := r.arguments(open).listed; len(args) == 2 && args[0].plain && args[0].text.String != "" {
			return replace(v, args[0].text.String, args[1]), true
		}
	}
	return v, false
}
