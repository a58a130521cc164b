package facts_test

import (
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/lint/facts"
)

func TestPosition(t *testing.T) {
	long := strings.Repeat("é😀", 2000)
	for text, want := range map[string]facts.Position{
		"^":                       {Line: 1, Column: 1, UTF16Column: 1},
		"a\nb\r\nc\rd^":           {Line: 4, Column: 2, UTF16Column: 2},
		"é😀^":                     {Line: 1, Column: 3, UTF16Column: 4},
		"caf\xe9^":                {Line: 1, Column: 5, UTF16Column: 5},
		long + "\n" + long + "^x": {Line: 2, Column: 4001, UTF16Column: 6001},
	} {
		file := &facts.File{Text: text}
		if got := file.Position(strings.IndexByte(text, '^')); got != want {
			t.Errorf("%.20q: got %v, want %v", text, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	file := &facts.File{Text: "a\r\n\nbc"}
	for n, want := range []string{"a", "a", "", "bc", "bc"} {
		if got := file.Line(n).Text(); got != want {
			t.Errorf("line %d: got %q, want %q", n, got, want)
		}
	}
}
