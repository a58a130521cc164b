package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tombcheck/tombcheck/lint/parser/pgquery"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tombcheck": main})
}

// TestScripts runs the command as a user would, by the scripts in testdata/script.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "shown": shown},
		Condition: func(name string) (bool, error) {
			if name != "cgo" {
				return false, errors.New("unknown condition")
			}
			_, ok := pgquery.New()
			return ok, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			return nil
		},
	})
}

// exits is "exits CODE PROGRAM ARG...". Unlike "! exec", it tells 1 from 2.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, not %s", code, args[0])
	}
}

// shown is "shown PAGE". It keeps the manual true: the page, named from the top of
// the repository, must show the last command's output.
func shown(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: shown PAGE")
	}
	page, err := os.ReadFile("../../" + args[0])
	ts.Check(err)
	if out := ts.ReadFile("stdout"); out == "" || !strings.Contains(string(page), out) {
		ts.Fatalf("%s does not show this output", args[0])
	}
}
