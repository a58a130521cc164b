package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/command/fix"
	"github.com/tombcheck/tombcheck/internal/output/escape"
	"github.com/tombcheck/tombcheck/internal/output/terminal"
	"github.com/tombcheck/tombcheck/lint"
)

// fixProject fixes the findings that would be shown, or adds the fixes to the
// diff. It returns the result for the files as they are afterwards.
func (c *check) fixProject(ctx context.Context, p *project, result *lint.Result, old *oldFindings) (*lint.Result, error) {
	fixer := fix.Fixer{FS: p.fsys, Lint: p.lint, Relint: p.relint, Unsafe: c.unsafe, Choose: func(r *lint.Result) []lint.Finding {
		return slices.DeleteFunc(old.fresh(r.Findings), func(f lint.Finding) bool { return f.Severity < c.least })
	}}
	stop := c.progress("verifying the fixes")
	defer stop()
	plan, err := fixer.Plan(ctx, result)
	stop()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Refused)) {
		c.notice("%s is not fixed: %v", p.display(name), plan.Refused[name])
	}
	if c.diff {
		for _, change := range plan.Changes {
			c.patch.WriteString(change.Diff(p.display(change.Path)))
		}
		return result, nil
	}
	failures := len(c.fixErrs)
	for _, change := range plan.Changes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := change.Write(p.Abs(change.Path)); err != nil {
			c.fixErrs = append(c.fixErrs, fmt.Errorf("%s is not fixed: %w", p.display(change.Path), err))
		} else {
			c.report.Fixed += change.Fixed
		}
	}
	if len(c.fixErrs) > failures {
		return p.lint(ctx, p.fsys)
	}
	return plan.Result, nil
}

// writeDiff writes the exact bytes for a program, and harmless ones for a terminal.
func (c *check) writeDiff(w io.Writer, _ terminal.Palette) error {
	patch := c.patch.String()
	if isTerminal(c.Stdout) {
		patch = escape.Block(patch)
	}
	_, err := io.WriteString(w, patch)
	return err
}
