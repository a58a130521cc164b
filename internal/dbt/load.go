package dbt

import (
	"context"

	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/internal/yamlmap"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// Options say how a project is rendered.
type Options struct {
	Dialect ast.Dialect
	// Adapter is the type of the project's profile, such as "athena", if it is
	// known. Otherwise it follows the dialect.
	Adapter string
	// Vars and Target are dbt's --vars and --target.
	Vars   map[string]any
	Target string
	// Sanitizers are macros that are rendered as SQL calls of their own name.
	Sanitizers []string
}

// Load reads and renders the project. What cannot be read is a gap in the result,
// so the only error is the context's.
func (p *Project) Load(ctx context.Context, _ Options) (unit.Set, error) {
	return unit.Set{Gaps: p.root.gaps}, ctx.Err()
}

func plain(n yamlmap.Node) string { return n.String() }
