package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func undeclaredDeleteCapture() *lint.Rule {
	return &lint.Rule{
		Name:     "undeclared-delete-capture",
		Severity: config.Warning,
		Run: func(pass *lint.Pass) {
			undeclared, flagged := map[*facts.Source][]string{}, map[*facts.Source]bool{}
			for _, r := range pass.Project.Relations {
				if r.Source == nil || !flagsDeletes(r.Source.Loader) {
					continue
				}
				listed := r.Complete || slices.ContainsFunc(r.Columns, isDeclared)
				proven := slices.ContainsFunc(r.Markers, func(m *facts.Marker) bool { return m.Proof == facts.Proven })
				flagged[r.Source] = flagged[r.Source] || proven
				if len(r.Readers) > 0 && !proven && !listed && r.Deletes == "" {
					undeclared[r.Source] = append(undeclared[r.Source], strings.TrimPrefix(r.Name, r.Source.Name+"."))
				}
			}
			for source, tables := range undeclared {
				slices.Sort(tables)
				f := lint.Finding{
					Location: source.Location,
					Message:  fmt.Sprintf("%s loads %s, and nothing shows how deletes arrive in %s", source.Loader, source.Name, list(tables)),
					Label:    "deleted rows may be flagged, removed or never noticed",
					Evidence: []lint.Step{{Message: "tables: " + strings.Join(tables, ", ")}},
					Help:     "list each table's marker under `columns:`, or declare `deletes: none` or `hard` under `meta.tombcheck`; `tombcheck audit` prints SQL to find out",
				}
				// Many connectors load files, logs or reports, and flag nothing.
				if !pass.Project.Small && !flagged[source] {
					f.Severity = config.Note
				}
				pass.Report(f)
			}
		},
	}
}

func isDeclared(c *facts.Column) bool { return c.Declaration.IsValid() }

// flagsDeletes reports whether a loader flags deleted rows in some tables and not in others.
func flagsDeletes(loader string) bool {
	loader = strings.ToLower(loader)
	return strings.Contains(loader, "fivetran") || strings.Contains(loader, "hevo")
}
