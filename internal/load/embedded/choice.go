package embedded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
)

// maxForms bounds the forms of one value.
const maxForms = 16

// noFilter matches what a program puts where it wants no condition.
var noFilter = lazy.Regexp(`(?i)^\s*((and|where)\s+)?(true|1\s*=\s*1)?\s*$`)

// oneOf returns a value that is any of some others. Text that the program can leave
// out counts as present, since whoever calls it is then free to ask for the filter.
func oneOf(values ...value) value {
	// A program tests for null before it puts a value into SQL.
	if some := slices.DeleteFunc(slices.Clone(values), value.isNull); len(some) > 0 {
		values = some
	}
	if len(values) == 1 {
		return values[0]
	}
	result := value{varies: true, fields: sharedFields(values)}
	var all, forms []source.Text
	for _, v := range values {
		all, result.sources, result.mutable = append(all, v.forms()...), append(result.sources, v.sources...), result.mutable || v.mutable
	}
	for _, form := range all {
		if !slices.ContainsFunc(forms, func(kept source.Text) bool { return kept.String == form.String }) &&
			!slices.ContainsFunc(all, func(other source.Text) bool { return addsTo(form.String, other.String) }) {
			forms = append(forms, form)
		}
		if len(forms) > maxForms {
			hole := source.Hole(query.Site(form), fmt.Sprintf("this text has more forms than the limit of %d", maxForms))
			forms = append(forms[:maxForms-1], query.Join(form, query.For(" ", query.Site(form)), hole))
			break
		}
	}
	if result.text, result.others = forms[0], forms[1:]; !result.isKnown() {
		result.text = source.Hole(query.Site(result.text), unknownText) // and not just the first one's parameter
	}
	return result
}

func (v value) isNull() bool { return v.reason() == noValue }

// addsTo reports whether one text is another with more after it. NOT is no addition,
// as it turns a test into its opposite.
func addsTo(short, long string) bool {
	if isBlank := len(short) < 20 && noFilter().MatchString(short); isBlank {
		word := strings.ToLower(strings.TrimSpace(long))
		return !noFilter().MatchString(long) && word != "not" && word != "!"
	}
	if opening, ok := strings.CutSuffix(long, short); ok && strings.EqualFold(strings.TrimSpace(opening), "where") {
		return true // which a program adds unless there are no conditions
	}
	rest, ok := strings.CutPrefix(long, short)
	return ok && rest != "" && (strings.HasPrefix(rest, itemMark) || !script.IsWordByte(rest[0]) || !script.IsWordByte(short[len(short)-1]))
}

// eachForm changes every form of a value.
func eachForm(v value, change func(source.Text) value) value {
	var changed []value
	for _, form := range v.forms() {
		changed = append(changed, change(form))
	}
	result := oneOf(changed...)
	result.sources, result.varies = slices.Concat(v.sources, result.sources), result.varies || v.varies
	return result
}

// conditional reads the tokens from start up to end, if they choose between values.
func (r *reader) conditional(start, end int) (v value, ok bool) {
	arms := r.arms(start, end)
	if len(arms) == 0 || r.depth >= maxNesting {
		return value{}, false
	}
	r.depth++
	defer func() { r.depth-- }()
	var values []value
	for _, arm := range arms {
		v := r.argument(arm[0], arm[1])
		if !v.isKnown() && !v.isNull() && v.fields == nil {
			return r.unknown(r.span(start, end)), true
		}
		values = append(values, v)
	}
	return oneOf(values...), true
}

// arms returns where the values of a choice start and end, in the syntax of any language.
func (r *reader) arms(start, end int) [][2]int {
	switch first := r.at(start).text; {
	case r.indents: // a if c else b
		if i, j := r.find("if", start, end), r.find("else", start, end); start < i && i < j {
			return [][2]int{{start, i}, {j + 1, end}}
		}
	case first == "if": // if (c) a else b
		if i, j := r.after(start+1), r.find("else", start, end); i < j {
			return [][2]int{r.withoutBraces(i, j), r.withoutBraces(j+1, end)}
		}
	case (first == "when" || first == "switch") && r.at(end-1).text == "}" && r.at(end-1).partner > start: // when (c) { x -> a }
		var arms [][2]int
		for i := r.at(end-1).partner + 1; i < end-1; i = r.after(i) {
			if r.at(i).text == "->" {
				arms = append(arms, r.withoutBraces(i+1, r.valueEnd(i+1)))
			}
		}
		return arms
	default: // c ? a : b
		if i, j := r.find("?", start, end), r.find(":", start, end); start < i && i+1 < j && r.find("?", i+1, j) < 0 && r.find("=>", start, i) < 0 {
			return [][2]int{{i + 1, j}, {j + 1, end}}
		}
	}
	return nil
}

func (r *reader) withoutBraces(start, end int) [2]int {
	if r.at(start).text == "{" && r.at(start).partner == end-1 {
		return [2]int{start + 1, end - 1}
	}
	return [2]int{start, end}
}
