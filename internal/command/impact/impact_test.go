package impact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/internal/command/impact"
	"github.com/tombcheck/tombcheck/internal/sql/sqlparse"
	"github.com/tombcheck/tombcheck/lint/ast"
)

const (
	marked     = "tables: {crm.deal: {loader: fivetran}}"
	unfiltered = "missing-delete-filter"
)

func TestAFindingWithNoQueryIsListedWithTheReason(t *testing.T) {
	for sql, reason := range map[string]string{
		"merge into t using crm.deal as d on t.id = d.id when not matched then insert (id) values (d.id)": "changes rows in place",
		"with gone as (delete from t returning id) select id from crm.deal":                               "changes data",
		"select nextval('ids'), id from crm.deal":                                                         "it has NEXTVAL",
		"select id from crm.deal for update":                                                              "it has FOR UPDATE",
		"select id, '{{ region }}_x' as region from crm.deal":                                             "not known until it runs",
	} {
		script := scriptOf(t, files("q.sql", sql, ".tombcheck.yml", marked), ast.Postgres)
		if text := script.Separate(); script.Written() > 0 || !strings.Contains(text, "q.sql:1 "+unfiltered) || !strings.Contains(text, reason) {
			t.Errorf("%s gives\n%s", sql, text)
		}
	}
}

func TestAQueryThatNeedsValuesStandsAlone(t *testing.T) {
	for sql, note := range map[string]string{
		"select id from crm.deal where stage = :stage":        "values first: :stage",
		"select id from crm.deal where stage = '{{ stage }}'": ":value_1 a value first. It stands for {{ stage }}",
	} {
		script := scriptOf(t, files("q.sql", sql, ".tombcheck.yml", marked), ast.Postgres)
		if text := script.Separate(); !strings.Contains(text, note) || !strings.Contains(text, "as check_id") || strings.Contains(text, ast.HoleMark) {
			t.Errorf("%s gives\n%s", sql, text)
		}
		if text := script.United(); strings.Contains(text, "as check_id") || !strings.Contains(text, "it needs parameters") {
			t.Errorf("among the others, %s gives\n%s", sql, text)
		}
	}
}

func TestAnOuterJoinByMarksStaysOne(t *testing.T) {
	project := files("q.sql", "select r.name, sum(d.amount) from regions r, crm.deal d where r.id = d.region_id(+) group by r.name", ".tombcheck.yml", marked)
	if text := textOf(t, queryOf(t, project, ast.Snowflake, unfiltered)); !strings.Contains(text, "d._fivetran_deleted(+)") {
		t.Errorf("the filter has no mark:\n%s", text)
	}
}

func TestEachDialectGetsOneQuery(t *testing.T) {
	project := files("q.sql", "with d as (select stage, amount from crm.deal) select stage, sum(amount) from d group by stage order by 1", ".tombcheck.yml", marked)
	for _, dialect := range append(ast.Dialects(), ast.Generic) {
		text := textOf(t, queryOf(t, project, dialect, unfiltered))
		stmts := sqlparse.Parser{}.Parse(text, dialect)
		if _, isQuery := stmts[0].(*ast.Query); len(stmts) != 1 || !isQuery {
			t.Errorf("%s: not one query:\n%s", dialect, text)
		}
		ast.Inspect(stmts[0], func(n ast.Node) bool {
			if u, unknown := n.(*ast.Unknown); unknown {
				t.Errorf("%s: %s in\n%s", dialect, u.Reason, text)
			}
			return true
		})
		if dialect == ast.TSQL && (strings.Contains(text, "order by 1") || strings.Contains(text, "\nwith d")) {
			t.Errorf("SQL Server allows neither ORDER BY nor WITH in a CTE:\n%s", text)
		}
	}
}

func TestPersonalDataIsNotAddedUp(t *testing.T) {
	project := files("q.sql", "select amount, fee from crm.deal", ".tombcheck.yml", marked+"\npii: {columns: {fee: financial}}")
	if text := textOf(t, queryOf(t, project, ast.DuckDB, unfiltered)); !strings.Contains(text, "total of amount") || strings.Contains(text, "total of fee") {
		t.Errorf("got\n%s", text)
	}
}

func TestAnAnalysisLeavesNamesAndMacrosToDbt(t *testing.T) {
	const key = "{{ dbt_utils.generate_surrogate_key(['id']) }}"
	project := files(".tombcheck.yml", marked,
		"models/it's.sql", "select "+key+" as k, '{{ '{{' }} 1 }}' as braces, {{ env_var('REGION') }} as region from {{ source('crm', 'deal') }}")
	result := analyse(t, project, ast.DuckDB)
	text := textOf(t, impact.NewWriter(result, impact.Options{Dbt: true}).Query(findingOf(t, result, unfiltered)))
	for _, part := range []string{key, "{{ env_var('REGION') }}", "from {{ source('crm', 'deal') }} where (not coalesce("} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
	queries := analyse(t, with(project, "analyses/impact.sql", text), ast.DuckDB).Project.Queries
	var rendered []string
	for _, q := range queries {
		if sql := q.SQL().Text; strings.Contains(sql, "check_id") {
			rendered = append(rendered, sql)
		}
	}
	if !slices.ContainsFunc(rendered, func(sql string) bool { return strings.Contains(sql, "'{{ 1 }}'") && strings.Contains(sql, "it''s.sql") }) {
		t.Errorf("the project's text did not stay text: %q", rendered)
	}
}
