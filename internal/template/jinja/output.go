package jinja

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/template/jinja/syntax"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A buffer holds the output of all open captures, one after the other, so that
// a macro allocates only for output that it really yields.
type buffer struct {
	text     []byte
	segments []source.Segment
	// recent, if set, holds earlier output by its length. Variants repeat much of each
	// other's, and share it. No text changes once it is made.
	recent map[int]source.Text
	// spare is for values that are printed only to be told apart.
	spare []byte
}

// A mark is a position in a buffer.
type mark struct{ text, segments int }

func (b *buffer) end() mark { return mark{len(b.text), len(b.segments)} }

func (b *buffer) truncate(m mark) { b.text, b.segments = b.text[:m.text], b.segments[:m.segments] }

// cut removes and returns the text after a mark.
func (b *buffer) cut(m mark) source.Text {
	const slots = 1024
	written, segments := b.text[m.text:], b.segments[m.segments:]
	if b.truncate(m); len(written) == 0 {
		return source.Text{}
	}
	for i := range segments {
		segments[i].End -= m.text
	}
	text := b.recent[len(written)%slots]
	if text.String != string(written) {
		text = source.Text{String: string(written)}
	}
	if !slices.Equal(text.Segments, segments) {
		text.Segments = slices.Clip(slices.Clone(segments))
	}
	if b.recent != nil {
		b.recent[len(written)%slots] = text
	}
	return text
}

// write adds a run of text to the current capture.
func (r *Run) write(s string, origin source.Origin) {
	if s == "" {
		return
	}
	b := &r.out
	checkSize(len(b.text) + len(s))
	r.spend(2 + len(s)/bytesPerStep)
	if len(b.text)+len(s) > cap(b.text) {
		b.text = slices.Grow(b.text, len(b.text)+len(s)) // append grows large slices too slowly
	}
	b.text = append(b.text, s...)
	n := len(b.segments)
	if n > r.floor.segments && !origin.Exact && b.segments[n-1].Origin == origin {
		b.segments[n-1].End = len(b.text)
		return
	}
	if n == cap(b.segments) {
		checkItems(n)
		b.segments = slices.Grow(b.segments, max(n, 16))
	}
	b.segments = append(b.segments, source.Segment{End: len(b.text), Origin: origin})
}

// writeData writes a template's literal text.
func (r *Run) writeData(span syntax.Span) {
	text := r.doc.text.String[span.Start:span.End]
	if r.anchor.IsValid() {
		r.writeString(text, nil)
		return
	}
	if o, ok := r.doc.verbatim(span); ok {
		r.writeTyped(text, o)
		return
	}
	start := 0
	for _, s := range r.doc.text.Slice(span.Start, span.End).Segments {
		r.writeTyped(text[start:s.End], s.Origin)
		start = s.End
	}
}

func (r *Run) writeTyped(s string, o source.Origin) {
	o.Repeated = o.Repeated || r.loops > 0
	if r.call.IsValid() {
		o.Call = r.call
	}
	r.write(s, o)
}

// writeString writes text that the current tag made from a value, which gives
// the reason for any hole in it.
func (r *Run) writeString(s string, from Value) {
	origin := r.here()
	hole := origin
	for {
		before, after, found := strings.Cut(s, ast.HoleMark)
		r.write(before, origin)
		if !found {
			return
		}
		if hole.Hole() == "" {
			hole = origin.WithHole(r.derive("", from).Reason, "")
		}
		r.write(ast.HoleMark, hole)
		s = after
	}
}

// print writes a value as {{ v }} does.
func (r *Run) print(v Value) {
	switch v := v.(type) {
	case Unknown:
		r.write(ast.HoleMark, r.here().WithHole(v.reason(), v.Setting))
	case *source.Text:
		start := 0
		for _, s := range v.Segments {
			s.Repeated = s.Repeated || r.loops > 0
			r.write(v.String[start:s.End], s.Origin)
			start = s.End
		}
	default:
		r.writeString(r.str(v), v)
	}
}

func (r *Run) printAll(values []Value) {
	for _, v := range values {
		r.print(v)
	}
}

// capture returns what f writes.
func (r *Run) capture(f func()) source.Text {
	outer, start := r.floor, r.out.end()
	r.floor = start
	f()
	if r.floor = outer; r.returning {
		return source.Text{} // the macro's output is dropped
	}
	return r.out.cut(start)
}

// build returns what f writes as a string, which keeps its origins only if they
// say more than that the current tag made it.
func (r *Run) build(f func()) Value {
	text := r.capture(f)
	if len(text.Segments) == 1 && text.Segments[0].Origin == r.here() {
		return text.String
	}
	return textValue(text)
}

func textValue(text source.Text) Value {
	if text.String == "" {
		return ""
	}
	return new(text)
}

// concat joins values as ~ does.
func (r *Run) concat(values ...Value) Value { return r.build(func() { r.printAll(values) }) }

// toString returns a value as either kind of string.
func (r *Run) toString(v Value) Value {
	if _, ok := rawString(v); ok {
		return v
	}
	return r.concat(v)
}

// remade returns a string that was computed from a value, and keeps the reason for its holes.
func (r *Run) remade(s string, from Value) Value {
	r.spendBytes(len(s))
	if !hasHole(s) {
		return s
	}
	return r.build(func() { r.writeString(s, from) })
}

// substring cuts either kind of string at byte offsets.
func (r *Run) substring(v Value, start, end int) Value {
	text, ok := v.(*source.Text)
	if !ok {
		s, _ := rawString(v)
		return s[start:end]
	}
	if end-start == len(text.String) {
		return v
	}
	part := text.Slice(start, end)
	r.spend(4 * len(part.Segments))
	return textValue(part)
}

// markRepeats flags text that was captured once and printed more than once,
// since a fix to one copy would change the others.
func markRepeats(segments []source.Segment) {
	own := make([]*source.Segment, 0, 32)
	for i := range segments {
		if s := &segments[i]; s.Exact && !s.Call.IsValid() {
			own = append(own, s)
		}
	}
	slices.SortFunc(own, func(a, b *source.Segment) int { return cmp.Compare(a.At.Start, b.At.Start) })
	var furthest *source.Segment
	for _, s := range own {
		if furthest != nil && s.At.File == furthest.At.File && s.At.Start < furthest.At.End {
			s.Repeated, furthest.Repeated = true, true
		}
		if furthest == nil || s.At.End > furthest.At.End {
			furthest = s
		}
	}
}
