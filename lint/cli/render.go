package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/internal/load"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/output/report"
	"github.com/tombcheck/tombcheck/internal/output/terminal"
)

func (a *app) renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render FILE",
		Short: "Show the SQL that a file was understood to be",
		Long: "Render prints each form that a file's SQL can take, after templates and macros.\n" +
			"What could not be known stands as a numbered hole, with its place and reason.",
	}
	flags, output := a.addProjectFlags(cmd), a.addOutputFlags(cmd, "text")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || workspace.IsDir(args[0]) {
			return errors.New("render needs the path of one file")
		}
		projects, err := flags.open(cmd.Context(), args)
		if err != nil {
			return err
		}
		p := projects[0]
		units, err := p.unitsOf(cmd.Context(), p.Paths[0])
		if err != nil {
			return err
		}
		return output.write(func(w io.Writer, palette terminal.Palette) error {
			return report.Rendered(w, palette, units, p.display)
		})
	}
	return cmd
}

// unitsOf renders one file. If that yields no SQL, the error says why.
func (p *project) unitsOf(ctx context.Context, name string) ([]*unit.Unit, error) {
	o := p.options
	stop := p.app.progress("rendering")
	defer stop()
	set, err := load.Load(ctx, &source.Tree{FS: p.fsys}, load.Options{Config: o.Config, Vars: o.Vars, Target: o.Target, Paths: o.Paths})
	stop()
	if err != nil {
		return nil, err
	}
	p.notices(set.Notices)
	units := slices.DeleteFunc(set.Units, func(u *unit.Unit) bool { return u.Location.Path() != name })
	gaps := set.Gaps
	for _, u := range units {
		if len(u.Variants) > 0 {
			return units, nil
		}
		gaps = append(gaps, u.Gaps...)
	}
	why := "it is not a model, a script or a BI file with a query"
	if slices.Contains(set.Disabled, name) {
		why = "the model is disabled"
	}
	for _, gap := range slices.Backward(gaps) {
		if start, _ := gap.Location.Range(); gap.Location.Path() == name {
			why = fmt.Sprintf("line %d: %s", start.Line, gap.Reason)
		}
	}
	return nil, fmt.Errorf("cannot render %s: %s", p.display(name), why)
}
