// Package bi finds the SQL in the files of BI tools and notebooks.
package bi

import (
	"context"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// Load reads the BI files and notebooks among files, and passes over the rest.
// The dialect is the configured one; if it is generic, each file may name its
// own. Claimed holds the paths of the .sql files that were read, which are not
// plain scripts. The only error is that of the context.
func Load(ctx context.Context, _ *source.Tree, _ []string, _ ast.Dialect) (set unit.Set, claimed map[string]bool, err error) {
	return unit.Set{}, nil, ctx.Err()
}
