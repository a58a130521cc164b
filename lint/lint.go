// Package lint finds out where a warehouse's deleted rows and personal data end
// up, from its source files alone, and runs rules over what it found.
//
// [Run] never prints, exits, writes a file or uses the network, and several runs
// can go on at once.
package lint

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Options say what a run does.
type Options struct {
	Rules []*Rule
	// Config holds the settings. If it is nil, they are read from .tombcheck.yml
	// at the root, if there is one.
	Config *config.Config
	// Paths are the files and folders that are reported on and counted; none means
	// all. Everything under the root is analysed whatever they are.
	Paths []string
	// Parser replaces the native parser.
	Parser ast.Parser
	// Fallbacks get the statements of their dialects that the native parser
	// cannot read in full.
	Fallbacks []ast.Parser
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
}

// A Result is what a run found.
type Result struct {
	// Findings are in order of location, and include notes.
	Findings []Finding
	Coverage Coverage
	// Notices say what was assumed, such as a dialect and the reason for it.
	Notices []string
	Project *facts.Project
}

// Coverage counts the models, scripts and BI files by how much of each was understood.
type Coverage struct {
	Analyzed int // all that bears on the result was read
	Partial  int // something unread could hide a table, a filter or a column
	Failed   int // nothing could be learnt
	Disabled int // switched off in dbt
	Gaps     []facts.Gap
	// UnknownTables names the tables in use that are filled from outside, and of
	// whose deletes nothing is known.
	UnknownTables []string
}

// Run analyses the files of fsys and applies the rules. A file that cannot be
// read is a gap in the coverage, not an error.
func Run(ctx context.Context, fsys fs.FS, opts Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
