package yamlmap

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func parse(t *testing.T, text string) Node {
	t.Helper()
	n, err := Parse(&facts.File{Path: "a.yml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// checkExact fails unless each exact run is what the file holds there.
func checkExact(t *testing.T, text source.Text) {
	t.Helper()
	start := 0
	for _, s := range text.Segments {
		if got := text.String[start:s.End]; s.At.Text() != got && s.Exact {
			t.Errorf("%q is mapped to %q", got, s.At.Text())
		}
		start = s.End
	}
}

var scalars = []string{
	"sql: select needle",
	"é😀: 1\nsql: select 'é😀',\n  x,\n\n  needle # comment",
	"{é😀: 1, sql: needle}",
	`{"a":"` + strings.Repeat("é", 200) + `","sql":"a\nneedle"}`,
	"sql: 'it''s\n\n   a  needle '",
	`sql: "\"a\" \t\x41\u00e9\U0001F600 \n needle\n"`,
	"sql: \"a \\\n   \\ b  \n  \\n c\\\n\n  needle\"",
	"sql: | # needle\n  select\n    a, \n\n    needle\n\nnext: 1",
	"sql: |+\n\n  # needle2\n  needle\n\n\nnext: 1",
	"sql: |2-\n     a\n  needle",
	"sql: >\n  a\n  b\n\n    c\n  needle\n",
	"sql: &x !!str # needle\n  \"needle\"",
	"a: &x >-\n  a\n  needle\nsql: *x",
	"a: \"b\u2028 c\"\nsql: needle",
}

func TestTextPointsAtTheFile(t *testing.T) {
	for _, document := range scalars {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			document := strings.ReplaceAll(document, "\n", lineEnd)
			n := parse(t, document).Get("sql")
			text := n.Text()
			checkExact(t, text)
			i := strings.LastIndex(text.String, "needle")
			at, ok := text.Editable(ast.Span{Start: i, End: i + len("needle")})
			if want := strings.LastIndex(document, "needle"); !ok || at.Start != want || text.String != n.String() {
				t.Errorf("%q: text %q has its needle at %d (exact: %v), want %d", document, text.String, at.Start, ok, want)
			}
		}
	}
}

func TestEscapeIsNotExact(t *testing.T) {
	text := parse(t, `"a\u0041b"`).Text()
	span := ast.Span{Start: 1, End: 2}
	if _, ok := text.Editable(span); ok || text.Site(span).Text() != `\u0041` {
		t.Errorf("editable: %v, site %q", ok, text.Site(span).Text())
	}
}

func TestLocation(t *testing.T) {
	root := parse(t, "a: &v 'one'\nb:\n  - x\n  - y: z\nc: [1, *v]\nd: |\n  e\n\n\nf: []\n")
	for key, want := range map[string]string{"a": "one", "b": "- x\n  - y: z", "c": "[1, *v", "d": "e\n", "f": "", "absent": ""} {
		if got := root.Get(key).Location().Text(); got != want {
			t.Errorf("%s is at %q, want %q", key, got, want)
		}
	}
}

func TestLocationOfAPlainScalar(t *testing.T) {
	ascii, accented := "# "+strings.Repeat("e", 150)+"\n", "# "+strings.Repeat("é", 150)+"\n"
	for _, before := range []string{"", ascii, accented, ascii + accented + ascii, accented + "#\r\n" + ascii} {
		for value, want := range map[string]string{"one": "one", "&one one": "one", "! one": "one", "one\n  two": "one\n  two"} {
			document := before + "a: " + value + "\n" + ascii
			at := parse(t, document).Get("a").Location()
			if at.Text() != want || at.Start != strings.LastIndex(document, want) {
				t.Errorf("%q: got %q at %d, want %q", document, at.Text(), at.Start, want)
			}
		}
	}
}

func TestMergedAndRepeatedKeys(t *testing.T) {
	m := parse(t, "x: &x {a: 1, b: 1, c: 1}\ny: &y {<<: *x, b: 2, d: 2}\nm: {c: 0, <<: [*x, *y], c: 3}").Get("m")
	got := map[string]string{}
	for _, e := range m.Entries() {
		got[e.Key.String()] += e.Value.String()
		if m.Get(e.Key.String()) != e.Value {
			t.Errorf("Get and Entries disagree on %s", e.Key)
		}
	}
	if want := map[string]string{"a": "1", "b": "1", "c": "3", "d": "2"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestValues(t *testing.T) {
	var got []any
	for _, item := range parse(t, "[1, 1.5, yes, 'yes', False, ~, '1', 2020-01-01, [a]]").Items() {
		got = append(got, item.Value())
	}
	if want := []any{1, 1.5, true, "yes", false, nil, "1", "2020-01-01", nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	root := parse(t, "one: a\nmany: [a, {b: c}, d]\nnone:")
	if got := fmt.Sprint(root.Get("one").Strings(), root.Get("many").Strings(), root.Get("none", "x").Strings()); got != "[a] [a d] []" {
		t.Errorf("got %s", got)
	}
}

func TestDocuments(t *testing.T) {
	for text, want := range map[string]int{"": 0, "# nothing\n": 0, "---\n---\na: 1\n---\nb: 2\n---\n": 2} {
		if got, err := ParseAll(&facts.File{Text: text}); err != nil || len(got) != want {
			t.Errorf("%q: %d documents and error %v, want %d", text, len(got), err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	var bomb, chain strings.Builder
	bomb.WriteString("a0: &a0 [x]\n")
	chain.WriteString("a0: &a0 [x]\n")
	for i := range 300 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
		fmt.Fprintf(&chain, "a%d: &a%[1]d [*a%d]\n", i+1, i)
	}
	for _, test := range []struct {
		text, reason string
		line         int
	}{
		{"a: 1\nb: c: d\n", "invalid YAML: mapping values", 2},
		{"a:\n\t- b\n", "indent with spaces", 2},
		{"a: 1\nb:\u00a0c\nd: 2\n", "no-break spaces", 3},
		{"a: 1\nb: *c\n", "unknown anchor", 2},
		{"a: 1\nb: caf\xe9 au lait\n", "save the file as UTF-8", 2},
		{"a: 1\nb: &b [*b]\n", "contains itself", 2},
		{bomb.String(), "aliases expand", 7},
		{chain.String(), "nested deeper", 201},
		{strings.Repeat("[", 1e6), "depth of 200", 1},
	} {
		file := &facts.File{Text: test.text}
		_, err := Parse(file)
		if err == nil {
			t.Fatalf("%.30q: no error", test.text)
		}
		gap := Gap(file, err)
		if at, _ := gap.Location.Range(); at.Line != test.line || !strings.Contains(gap.Reason, test.reason) {
			t.Errorf("%.30q: got %v, want %q on line %d", test.text, err, test.reason, test.line)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, document := range scalars {
		f.Add(document)
	}
	var walk func(*testing.T, Node)
	walk = func(t *testing.T, n Node) {
		t.Helper()
		_ = n.Location().Text()
		checkExact(t, n.Text())
		if n.Text().String != n.String() {
			t.Errorf("text %q, value %q", n.Text().String, n.String())
		}
		for _, item := range n.Items() {
			walk(t, item)
		}
		for _, e := range n.Entries() {
			walk(t, e.Key)
			walk(t, e.Value)
		}
	}
	f.Fuzz(func(t *testing.T, document string) {
		if n, err := Parse(&facts.File{Text: document}); err == nil {
			walk(t, n)
		}
	})
}

func TestEqualIgnoresLayoutAlone(t *testing.T) {
	n := parse(t, "{a: [1, yes], b: [1, yes]}")
	for text, want := range map[string]bool{
		"# a comment\na:\n  - 1\n  - yes\nb: [1, yes]": true,
		"{a: &both [1, yes], b: *both}":                true,
		"{b: [1, yes], a: [1, yes]}":                   false,
		"{a: [1, 'yes'], b: [1, yes]}":                 false,
		"{a: [1], b: [1, yes]}":                        false,
		"":                                             false,
	} {
		if got := n.Equal(parse(t, text)); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
