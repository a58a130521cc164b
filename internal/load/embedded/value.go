package embedded

import (
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Variables that are each twice the last grow without end, so there is a bound on one
// string, and on the memory for all the copies that a file makes.
const (
	maxText   = 1 << 20
	maxCopied = 64 << 20
)

// A value is a string that the program makes, with holes for what is not known.
type value struct {
	text source.Text
	// others are the further forms that it takes as the program's conditions fall.
	others []source.Text
	// sources are the variables' values that went into it.
	sources []*candidate
	// fields are those of an object, a dictionary or a tuple.
	fields  map[string]value
	plain   bool // it is one literal, as written
	mutable bool // it is a list or a StringBuilder, to which any call can add
	varies  bool // some of its text is there only under a condition
}

func (v value) isKnown() bool { return v.text.String != ast.HoleMark || len(v.others) > 0 }

// tells reports whether anything is known of a value: some text, or its fields.
func (v value) tells() bool {
	return len(v.fields) > 0 || v.isKnown()
}

// reason says why a value is not known, and is empty if it is.
func (v value) reason() string {
	if v.isKnown() {
		return ""
	}
	return v.text.Segments[0].Hole()
}

// nowhere returns an unknown value that is yet to be given a place.
func nowhere() value { return value{text: source.Hole(facts.Location{}, unknownText)} }

// placedAt moves an unknown value to where it is used, and keeps the reason for it.
func (v value) placedAt(at facts.Location) value {
	v.text = source.Hole(at, v.reason())
	return v
}

// mapped changes every form of a value, and of its fields.
func (v value) mapped(change func(source.Text) value) value {
	result := eachForm(v, change)
	if result.mutable, result.fields = v.mutable, nil; v.fields != nil {
		result.fields = make(map[string]value, len(v.fields))
		for key, field := range v.fields {
			result.fields[key] = field.mapped(change)
		}
	}
	return result
}

func (v value) forms() []source.Text { return append([]source.Text{v.text}, v.others...) }

// form returns one of a value's forms, or the last if it has no more.
func (v value) form(i int) source.Text {
	if i = min(i, len(v.others)); i > 0 {
		return v.others[i-1]
	}
	return v.text
}

func (v value) startsLikeSQL() bool {
	return slices.ContainsFunc(v.forms(), func(form source.Text) bool { return startsLikeSQL(form.String) })
}

// join puts values end to end. The first forms of all go together, then the second, and
// so on. That reads each form once, and pairs those that the branches of one if assign.
func join(values ...value) (joined value) {
	count := 1
	for i, v := range values {
		switch {
		case i == 0:
		case v.isList():
			values[i] = value{text: source.Hole(query.Site(v.text), unknownText)}
		case len(v.others) > 0 && !v.startsLikeSQL() && endsBeforeTable(values[i-1].text.String):
			// Paired with the wrong condition, it would lend one table the columns of another.
			values[i] = value{text: source.Hole(query.Site(v.text), "the program chooses this table when it runs")}
		}
		count = max(count, 1+len(values[i].others))
		joined.sources, joined.varies = append(joined.sources, values[i].sources...), joined.varies || v.varies
	}
	joined.text = joinForm(values, 0)
	for i := 1; i < count; i++ {
		joined.others = append(joined.others, joinForm(values, i))
	}
	return joined
}

func joinForm(values []value, i int) source.Text {
	var b source.Builder
	for _, v := range values {
		form := v.form(i)
		if b.Len()+len(form.String) > maxText {
			b.Append(source.Hole(form.Site(ast.Span{}), fmt.Sprintf("this string is longer than the limit of %d MiB", maxText>>20)))
			break
		}
		b.Append(form)
	}
	return b.Text()
}

// span returns the code of the tokens from start up to end.
func (r *reader) span(start, end int) ast.Span {
	start = min(start, len(r.tokens)-1)
	return ast.Span{Start: r.tokens[start].start, End: max(r.at(end-1).end(), r.tokens[start].end())}
}

// The reasons for holes.
const (
	unknownText  = "this text is not known until the program runs"
	unknownValue = "this value is not known until the program runs"   // a number or a parameter, and never SQL
	noValue      = "this has no value until the program gives it one" // None or null
)

func (r *reader) unknown(code ast.Span) value {
	origin := r.unknownOrigin
	origin.At = r.code.Site(code)
	return value{text: source.Generated(ast.HoleMark, origin)}
}

// valueOf returns what a variable with some possible values holds where it is used.
func (r *reader) valueOf(possible []*candidate, use ast.Span) value {
	var values []value
	for _, c := range possible {
		if !r.afford(c.forms()) {
			return r.unknown(use)
		}
		if values = append(values, c.value); !c.isKnown() {
			values[len(values)-1] = c.placedAt(r.code.Site(use))
		}
		r.miss(c.missing...)
	}
	var result value
	if len(values) == 1 || slices.ContainsFunc(values, value.tells) {
		result = oneOf(values...)
	} else {
		result = r.unknown(use)
	}
	result.sources = possible
	return result
}

// afford reports whether the file's budget allows for one more copy of some texts.
func (r *reader) afford(texts []source.Text) bool {
	const segmentSize = 100
	for _, t := range texts {
		r.copied += len(t.String) + segmentSize*len(t.Segments)
	}
	return r.copied < maxCopied
}
