package yamlmap

import (
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// An input turns the parser's lines and columns, which count characters, into offsets.
type input struct {
	file *facts.File

	index sync.Once
	lines []int // the number of characters before each line
	marks []int // the offset of every stride'th character, since JSON can be one long line
}

const stride = 64

func (in *input) span(start, end int) facts.Location {
	return facts.Location{File: in.file, Start: start, End: end}
}

func (in *input) offset(line, column int) int {
	in.index.Do(in.buildIndex)
	text := in.file.Text
	if line < 1 || line > len(in.lines) {
		return len(text)
	}
	n := in.lines[line-1] + max(column-1, 0)
	if n/stride >= len(in.marks) {
		return len(text)
	}
	offset := in.marks[n/stride]
	if next := n/stride + 1; next < len(in.marks) && in.marks[next]-offset == stride { // each character is a byte
		return offset + n%stride
	}
	for range n % stride {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

func (in *input) buildIndex() {
	text := in.file.Text
	in.lines, in.marks = make([]int, 1, strings.Count(text, "\n")+1), make([]int, 0, len(text)/stride+1)
	n, start := 0, 0
	for line := range strings.Lines(text) {
		if isPlain(line) {
			for next := len(in.marks) * stride; next < n+len(line); next += stride {
				in.marks = append(in.marks, start+next-n)
			}
			n += len(line)
			in.lines = append(in.lines, n)
		} else {
			n = in.indexRunes(line, start, n)
		}
		start += len(line)
	}
}

// isPlain reports whether text is ASCII, and has one line break, at its end.
func isPlain(line string) bool {
	return strings.HasSuffix(line, "\n") && strings.IndexByte(line, '\r') < 0 && utf8.RuneCountInString(line) == len(line)
}

// indexRunes adds text that has some bytes and n characters before it, and returns the new n.
func (in *input) indexRunes(text string, start, n int) int {
	for i, r := range text {
		if n%stride == 0 {
			in.marks = append(in.marks, start+i)
		}
		n++
		if isBreak(r) && !strings.HasPrefix(text[i:], "\r\n") {
			in.lines = append(in.lines, n)
		}
	}
	return n
}

// isBreak reports whether YAML 1.1 ends a line at r.
func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

// Path returns the path of the node's file, and is quicker than [Node.Location].
func (n Node) Path() string {
	if n.raw == nil {
		return ""
	}
	return n.in.file.Path
}

// isVerbatimAt reports whether a scalar is written at an offset just as it reads, as most names are.
func (n Node) isVerbatimAt(offset int) bool {
	rest := n.in.file.Text[offset:]
	return n.raw.Style == 0 && n.raw.Anchor == "" && !strings.HasPrefix(rest, "!") && strings.HasPrefix(rest, n.raw.Value)
}

// Location returns where the node is written: a scalar without its quotes, a list
// or map from its start to the end of its last value. That of an alias is its
// anchor's, and that of an absent node is nowhere.
func (n Node) Location() facts.Location {
	if n.raw == nil {
		return facts.Location{}
	}
	start := n.in.offset(n.raw.Line, n.raw.Column)
	if n.raw.Kind == yaml.ScalarNode {
		if n.isVerbatimAt(start) {
			return n.in.span(start, start+len(n.raw.Value))
		}
		segments := n.text().Segments
		if len(segments) == 0 {
			return n.in.span(start, start)
		}
		return n.in.span(segments[0].At.Start, segments[len(segments)-1].At.End)
	}
	if len(n.raw.Content) == 0 {
		return n.in.span(start, start)
	}
	last := n.raw.Content[len(n.raw.Content)-1]
	if last.Kind == yaml.AliasNode {
		return n.in.span(start, n.in.offset(last.Line, last.Column+len("*")+utf8.RuneCountInString(last.Value)))
	}
	return n.in.span(start, max(start, Node{n.in, last}.Location().End))
}
