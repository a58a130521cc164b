package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tombcheck/tombcheck/internal/command/lsp"
	"github.com/tombcheck/tombcheck/lint"
)

func (a *app) lspCommand() *cobra.Command {
	// The server shows what a check with these flags would.
	c := &check{app: a}
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for editors",
		Long: "Lsp speaks the Language Server Protocol on standard input and output. An editor\n" +
			"starts it, and then shows the findings that check would report, as you type.",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.collector.serve()
			err := lsp.Serve(cmd.Context(), a.Stdin, a.Stdout, lsp.Options{Version: a.Version, Open: c.openForEditor, Dir: a.cwd})
			if errors.Is(err, lsp.ErrNoShutdown) {
				a.notice("%v", err)
				return errFindings // for its exit code, which the protocol sets
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Bool("stdio", true, "use standard input and output, the only transport")
	severityFlag(cmd, &c.least)
	flags.StringVar(&c.baseline, "baseline", "", "leave out the findings that `FILE` lists")
	c.projects = a.addSQLFlags(cmd)
	c.projects.addConfig()
	c.projects.addPreset()
	return cmd
}

// openForEditor reads the settings and baselines of some paths afresh.
func (c *check) openForEditor(ctx context.Context, paths []string) ([]lsp.Project, error) {
	projects, err := c.projects.openPaths(ctx, paths, false)
	if err != nil {
		return nil, err
	}
	var opened []lsp.Project
	for _, p := range projects {
		c.baselines = map[string]*baselineFile{}
		old, err := c.oldFindings(ctx, p)
		if err != nil {
			return nil, err
		}
		settings := slices.Collect(maps.Keys(c.baselines))
		if c.projects.config != "" {
			settings = append(settings, c.abs(c.projects.config))
		}
		for _, file := range p.Config.Extended {
			settings = append(settings, p.Abs(file.Path))
		}
		opened = append(opened, lsp.Project{Scope: p.Scope, Options: p.options, Settings: settings, Shown: func(r *lint.Result) []lint.Finding {
			return slices.DeleteFunc(old.fresh(r.Findings), func(f lint.Finding) bool { return f.Severity < c.least })
		}})
	}
	return opened, nil
}
