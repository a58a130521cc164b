// Package cli is the tombcheck command as a function, for building a binary with
// rules or parsers of one's own:
//
//	func main() {
//		cli.Command{Rules: append(rules.All(), myRule)}.Main()
//	}
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/internal/output/escape"
	"github.com/tombcheck/tombcheck/internal/output/wording"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A Command is the tombcheck command line.
type Command struct {
	// Rules are the rules that it checks, lists and explains. They must pass
	// [lint.Validate].
	Rules []*lint.Rule
	// Parsers are the parsers that --parser offers beside the native one. Each needs
	// a lower-case name of its own.
	Parsers []ast.Parser
	// Version is what the version command prints. If it is empty, that is the
	// version of the main module.
	Version string

	// A stream that is nil is the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

const (
	exitPassed      = 0
	exitFindings    = 1
	exitCannotRun   = 2
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

// errFindings ends a command that ran, and has already said why it fails.
var errFindings = errors.New("the check failed")

// Main runs the command with the process's arguments, stops it cleanly on Ctrl-C,
// and exits. Unless GOGC is set, it tunes the garbage collector for a short run;
// [Command.Run] leaves the process as it is.
func (c Command) Main() {
	collector := startCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once
	// A closed pipe is then an error from a write, and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(c.run(ctx, os.Args[1:], collector))
}

// Run runs the command in the working directory, with arguments that do not
// include the program's name. It returns the exit code: 0 if the check passed, 1
// if it found a warning or an error, 2 if it could not run or finish, and 130 if ctx ended.
func (c Command) Run(ctx context.Context, args []string) int { return c.run(ctx, args, nil) }

func (c Command) run(ctx context.Context, args []string, collector *collector) int {
	a := newApp(c)
	a.collector = collector
	err := fault.Guard(func() error { return a.execute(ctx, args) })
	switch {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		a.notice("interrupted")
		return exitInterrupted
	}
	for line := range strings.Lines(err.Error()) {
		a.notice("%s", strings.TrimSpace(line))
	}
	return exitCannotRun
}

// An app is one run of a [Command], with what all its sub-commands share.
type app struct {
	Command
	cwd       string // resolved
	color     string // the value of --color
	collector *collector
}

func newApp(c Command) *app {
	if c.Stdin == nil {
		c.Stdin = os.Stdin
	}
	if c.Stdout == nil {
		c.Stdout = os.Stdout
	}
	if c.Stderr == nil {
		c.Stderr = os.Stderr
	}
	if c.Version == "" {
		c.Version = moduleVersion()
	}
	return &app{Command: c, color: "auto"}
}

// commands returns the sub-commands, in the order that help lists them.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(),
		a.whyCommand(),
		a.initCommand(),
		a.deletesCommand(),
		a.piiCommand(),
		a.eraseCommand(),
		a.reportCommand(),
		a.auditCommand(),
		a.impactCommand(),
		a.lspCommand(),
		a.renderCommand(),
		a.rulesCommand(),
		a.explainCommand(),
		a.versionCommand(),
	}
}

func (a *app) execute(ctx context.Context, args []string) (err error) {
	if err := errors.Join(lint.Validate(a.Rules), validateParsers(a.Parsers)); err != nil {
		return err
	}
	if a.cwd, err = workspace.Resolve("."); err != nil {
		return err
	}
	root := a.checkCommand() // check is the default command
	root.Use = "tombcheck [PATH...]"
	root.Long = "tombcheck finds where deleted rows and personal data end up in SQL, dbt projects\n" +
		"and BI files. It reads only files: no warehouse, no credentials, no network.\n\n" +
		"With no command it runs check."
	root.Version = a.Version
	root.SetVersionTemplate("tombcheck {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(a.commands()...)
	colors := []string{"auto", "always", "never"}
	root.PersistentFlags().Var(&parsedValue[string]{&a.color, oneOf(colors), a.color}, "color", "`WHEN` to colour text: "+wording.Or(colors))
	complete(root, "color", colors)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	return root.ExecuteContext(ctx)
}

// notice tells the user something that is not a result.
func (a *app) notice(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "tombcheck:", escape.Line(fmt.Sprintf(format, args...)))
}

// display returns an absolute path as the user sees it.
func (a *app) display(path string) string { return workspace.Rel(a.cwd, path) }
