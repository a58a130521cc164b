package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tombvet": main})
}

// TestScripts runs the command alone and under go vet, by the scripts in testdata.
func TestScripts(t *testing.T) {
	params := testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"windows": saveAsOnWindows,
			"shown":   shown,
		},
	}
	program, err := exec.LookPath("tombvet")
	if err != nil {
		t.Fatal(err)
	}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("TOMBVET", program) // go vet needs a path
		return nil
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, params)
}

// saveAsOnWindows is "windows FILE...". It gives files a byte order mark and CRLF line ends.
func saveAsOnWindows(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644))
	}
}

// shown checks that the manual shows the last command's diagnostics.
func shown(ts *testscript.TestScript, _ bool, _ []string) {
	page, err := os.ReadFile("../../docs/go.md")
	ts.Check(err)
	if out := ts.ReadFile("stderr"); out == "" || !strings.Contains(string(page), out) {
		ts.Fatalf("docs/go.md does not show this output")
	}
}
