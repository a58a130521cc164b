package lint_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/rules"
)

func TestRecheckAgreesWithARun(t *testing.T) {
	const path = "models/stg.sql"
	project := files(
		"dbt_project.yml", "name: shop",
		"models/sources.yml", "sources: [{name: app, tables: [{name: plans, columns: [{name: _sdc_deleted_at}]}]}]",
		path, "select * from {{ source('app', 'plans') }} where _sdc_deleted_at is null",
		"models/latest.sql", "select id from {{ ref('stg') }} qualify row_number() over (partition by id order by _sdc_sequence desc) = 1",
	)
	first := run(t, project, lint.Options{Recheckable: true})
	for sql, findings := range map[string]int{
		"\n\nselect * from {{ source('app', 'plans') }} where _sdc_deleted_at is null":                 1,
		"select id, email from {{ source('app', 'plans') }}":                                           2,
		"select * from {{ source('app', 'plans') }}":                                                   0,
		"select id from {{ source('app', 'plans') }} -- tombcheck:ignore missing-delete-filter: meant": 0,
		"select id from {{ ref('absent') }} join raw.salesforce.lead using (id)":                       1,
		"select id from {{ source('app', 'plans') }} where (":                                          0,
		"{% if":                              0,
		"{{ config(enabled=false) }} select": 0,
	} {
		edited := maps.Clone(project)
		edited[path] = &fstest.MapFile{Data: []byte(sql)}
		got, err := first.Recheck(t.Context(), edited, path)
		if err != nil {
			t.Fatal(err)
		}
		want := run(t, edited, lint.Options{Paths: []string{path}})
		if len(got.Findings) != findings || outcome(got) != outcome(want) {
			t.Errorf("%s:\n got %s\nwant %s (%d findings)", sql, outcome(got), outcome(want), findings)
		}
	}
	if _, err := first.Recheck(t.Context(), project, "models/sources.yml"); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("for a YAML file: got %v", err)
	}
}

func outcome(r *lint.Result) string { return fmt.Sprint(summary(r.Findings), r.Coverage.Gaps) }

// TestRecheckChangesNothing rechecks each model of the example, or of the folder
// that TOMBCHECK_PROJECT names, as it is.
func TestRecheckChangesNothing(t *testing.T) {
	fsys := os.DirFS(projectDir())
	full, err := lint.Run(t.Context(), fsys, lint.Options{Rules: rules.All(), Recheckable: true})
	if err != nil {
		t.Fatal(err)
	}
	rechecked := 0
	for _, r := range full.Project.Relations {
		path := r.Location.Path()
		got, err := full.Recheck(t.Context(), fsys, path)
		if err != nil {
			continue
		}
		rechecked++
		want := slices.DeleteFunc(slices.Clone(full.Findings), func(f lint.Finding) bool { return f.Location.Path() != path })
		if summary(got.Findings) != summary(want) {
			t.Errorf("%s:\n got %s\nwant %s", path, summary(got.Findings), summary(want))
		}
	}
	if rechecked == 0 {
		t.Error("no model was rechecked")
	}
}
