package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// mysqlOnly is a parser that counts its uses, and understands nothing.
type mysqlOnly struct{ uses *int }

func (mysqlOnly) Name() string                { return "mine" }
func (mysqlOnly) Supports(d ast.Dialect) bool { return d == ast.MySQL }

func (p mysqlOnly) Parse(string, ast.Dialect) []ast.Stmt {
	*p.uses++
	return nil
}

// run runs a command in an empty folder, with a query on standard input.
func run(ctx context.Context, t *testing.T, c Command, args string) (code int, stderr string) {
	t.Helper()
	t.Chdir(t.TempDir())
	var errs strings.Builder
	if c.Stderr = &errs; c.Stdin == nil {
		c.Stdin = strings.NewReader("select 1")
	}
	if c.Stdout == nil {
		c.Stdout = io.Discard
	}
	return c.Run(ctx, strings.Fields(args)), errs.String()
}

func TestCustomRule(t *testing.T) {
	ran := false
	var out strings.Builder
	c := Command{Rules: []*lint.Rule{{Name: "house-rule", Doc: "Says\nwhy.\n\nMore.", Run: func(*lint.Pass) { ran = true }}}, Stdout: &out}
	if run(t.Context(), t, c, "rules"); out.String() != "house-rule  warning  Says why.\n" {
		t.Errorf("rules printed %q", out.String())
	}
	for _, args := range []string{"rules --format json", "--format sarif -"} {
		out.Reset()
		if run(t.Context(), t, c, args); !strings.Contains(out.String(), `"house-rule"`) || strings.Contains(out.String(), "house-rule.md") {
			t.Errorf("%s must list the rule, with no link: %s", args, out.String())
		}
	}
	if code, stderr := run(t.Context(), t, c, "-"); code != exitPassed || !ran {
		t.Errorf("exit %d, ran %v: %s", code, ran, stderr)
	}
}

func TestParsers(t *testing.T) {
	for _, tc := range []struct {
		args, message string
		used          bool
	}{
		{"--parser mine --dialect mysql", "", true},
		{"--parser native --dialect mysql", "", false},
		{"--parser mine --dialect snowflake", "the mine parser does not read the snowflake dialect", false},
		{"--parser vitess", "the vitess parser is absent from this build", false},
		{"--parser pg_query", "it needs cgo", false},
	} {
		uses := 0
		code, stderr := run(t.Context(), t, Command{Parsers: []ast.Parser{mysqlOnly{&uses}}}, tc.args+" -")
		if (code == exitCannotRun) != (tc.message != "") || !strings.Contains(stderr, tc.message) || (uses > 0) != tc.used {
			t.Errorf("%s: exit %d after %d uses: %s", tc.args, code, uses, stderr)
		}
	}
}

func TestHelpOffersOnlyTheParsersOfTheBuild(t *testing.T) {
	var out strings.Builder
	run(t.Context(), t, Command{Parsers: []ast.Parser{mysqlOnly{}}, Stdout: &out}, "--help")
	if !strings.Contains(out.String(), "parser: auto, native or mine ") {
		t.Errorf("help is %s", out.String())
	}
}

type renamed struct {
	ast.Parser
	name string
}

func (p renamed) Name() string { return p.name }

func TestBadCommand(t *testing.T) {
	for want, c := range map[string]Command{
		"rule at index 0 is nil":      {Rules: []*lint.Rule{nil}},
		"parser at index 0 is nil":    {Parsers: []ast.Parser{nil}},
		`bad parser name "Mine"`:      {Parsers: []ast.Parser{renamed{name: "Mine"}}},
		"parser name native is taken": {Parsers: []ast.Parser{renamed{name: "native"}}},
		"parser name mine is taken":   {Parsers: []ast.Parser{mysqlOnly{}, mysqlOnly{}}},
	} {
		if code, stderr := run(t.Context(), t, c, "version"); code != exitCannotRun || !strings.Contains(stderr, want) {
			t.Errorf("exit %d with %q, want %q", code, stderr, want)
		}
	}
}

func TestInterruptWhileWaitingForInput(t *testing.T) {
	input, typist := io.Pipe()
	defer typist.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(typist, "select") // returns once the command is reading
		cancel()
	}()
	if code, stderr := run(ctx, t, Command{Stdin: input}, "-"); code != exitInterrupted || stderr != "tombcheck: interrupted\n" {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestOutputToARedirectedStream(t *testing.T) {
	for _, tc := range []struct {
		args, want string
		stderr     bool
	}{
		{"--format json - --output", "{", false},
		{"--format json - --output", "{", true},
		{"- --write-baseline", "# tombcheck baseline", false},
	} {
		t.Chdir(t.TempDir())
		log, err := os.Create("ci.log")
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(log, "earlier")
		c := Command{Stdin: strings.NewReader("select 1"), Stdout: log, Stderr: io.Discard}
		if tc.stderr {
			c.Stdout, c.Stderr = c.Stderr, c.Stdout
		}
		code := c.Run(t.Context(), strings.Fields("--dialect mysql "+tc.args+" ci.log"))
		log.Close()
		if got, _ := os.ReadFile(log.Name()); code != exitPassed || !strings.HasPrefix(string(got), "earlier\n"+tc.want) {
			t.Errorf("%+v: exit %d, and the log is %q", tc, code, got)
		}
	}
}

func TestClosedPipe(t *testing.T) {
	reader, output := io.Pipe()
	reader.CloseWithError(syscall.EPIPE)
	if code, stderr := run(t.Context(), t, Command{Stdout: output}, "version"); code != exitCannotRun || !strings.Contains(stderr, "broken pipe") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestProgressWaitsForASecond(t *testing.T) {
	for task, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1150 * time.Millisecond: "\r\x1b[K| work (1 s)\r\x1b[K/ work (1 s)\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) { // on a fake clock
			var out strings.Builder
			stop := spin(&out, "work")
			time.Sleep(task)
			if stop(); out.String() != want {
				t.Errorf("after %v: %q", task, out.String())
			}
		})
	}
}

// panicky panics when it is written to, and as a parser when it is asked for its dialects.
type panicky struct{ mysqlOnly }

func (panicky) Supports(ast.Dialect) bool { panic("oops") }
func (panicky) Write([]byte) (int, error) { panic("oops") }

func TestPanicEndsWithAMessage(t *testing.T) {
	faulty := &lint.Rule{Name: "faulty", Run: func(*lint.Pass) { panic("oops") }}
	for _, tc := range []struct {
		command       Command
		args, culprit string
	}{
		{Command{Rules: []*lint.Rule{faulty}}, "-", "that rule"},
		{Command{Parsers: []ast.Parser{panicky{}}}, "--parser mine -", "tombcheck"},
		{Command{Stdout: panicky{}}, "version", "tombcheck"},
	} {
		code, stderr := run(t.Context(), t, tc.command, tc.args)
		if code != exitCannotRun || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: exit %d, want %d and one line: %s", tc.args, code, exitCannotRun, stderr)
		}
		for _, want := range []string{"tombcheck: internal error: ", "oops, in cli.", "a bug in " + tc.culprit, "tombcheck version"} {
			if !strings.Contains(stderr, want) {
				t.Errorf("%s: %q lacks %q", tc.args, stderr, want)
			}
		}
	}
}
