package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
)

func dialectOf(u *unit.Unit) any { return u.Dialect }

func profile(adapter string) string {
	return "shop: {target: dev, outputs: {dev: {type: " + adapter + "}}}"
}

func sqlfluff(dialect string) string { return "[sqlfluff]\r\ndialect = " + dialect + " # ours\r\n" }

func TestProjectDialect(t *testing.T) {
	const (
		none    = "generic, as nothing shows which it is (set it with --dialect)"
		targets = "shop: {target: dev, outputs: {dev: {type: duckdb}, ci: {type: postgres}, prod: {type: athena}}}"
	)
	for _, test := range []struct {
		files        files
		target, want string
	}{
		{files: files{}, want: none},
		{files: files{"ci/profiles.yml": profile("spark"), "dbt/.sqlfluff": sqlfluff("mysql")}, want: "databricks, from ci/profiles.yml"},
		{files: files{"profiles.yml": profile("duckdb"), "dbt/x/profiles.yml.example": profile("redshift")}, want: "redshift, from dbt/x/profiles.yml.example"},
		{files: files{"profiles.yml": targets}, want: "trino, from profiles.yml"},
		{files: files{"profiles.yml": targets}, target: "ci", want: "postgres, from profiles.yml"},
		{files: files{"profiles.yml": profile(`"{{ env_var('TYPE', 'snowflake') }}"`)}, want: "snowflake, from profiles.yml"},
		{files: files{"profiles.yml": `shop: {target: "{{ env_var('T') }}", outputs: {a: {type: fabric}, b: {type: synapse}}}`}, want: "tsql, from profiles.yml"},
		{files: files{"profiles.yml": profile("oracle"), ".sqlfluff": sqlfluff("mysql")}, want: `generic, as profiles.yml names "oracle", which has no dialect here`},
		{files: files{"a/profiles.yml": profile("duckdb"), "b/profiles.yml": profile("trino")}, want: none},
		{files: files{"profiles.yml": "other" + profile("trino"), "dbt/profiles.yml": "{"}, want: none},
		{files: files{"new/dbt_project.yml": shop, "new/profiles.yml": profile("snowflake")}, want: "snowflake, from new/profiles.yml"},
		{files: files{"new/dbt_project.yml": shop, "new/profiles.yml": profile("snowflake"), "dbt/.sqlfluff": sqlfluff("redshift")}, want: "redshift, from dbt/.sqlfluff"},
		{files: files{"pyproject.toml": "[tool.sqlfluff.core]\ndialect = \"trino\"", "dbt/.sqlfluff": sqlfluff("ansi")}, want: "trino, from pyproject.toml"},
		{files: files{"requirements/base.txt": "dbt-core\ndbt-bigquery==1.9\n# dbt-duckdb"}, want: "bigquery, from requirements/base.txt"},
		{files: files{"uv.lock": "name = \"dbt-postgres\"\nname = \"dbt-redshift\""}, want: "redshift, from uv.lock"},
		{files: files{"requirements.txt": "dbt-bigquery\ndbt-snowflake"}, want: none},
		{files: files{"dbt/models/m.sql": "select 1 from t, LATERAL\nFLATTEN(a)"}, want: "snowflake, from syntax such as lateral flatten"},
		{files: files{"dbt/macros/f.sql": "{% macro bigquery__f() %}safe_divide(1, 2){% endmacro %}"}, want: none},
	} {
		project := files{"dbt/dbt_project.yml": shop, "dbt/models/m.sql": "select 1"}
		maps.Copy(project, test.files)
		set := project.load(t, Options{Target: test.target})
		_, got, _ := strings.Cut(set.Notices[0], ": dialect ")
		if got != test.want || !strings.HasPrefix(got, set.Units[0].Dialect.String()) {
			t.Errorf("%q\n got %s\nwant %s", test.files, got, test.want)
		}
	}
}

func TestScriptDialects(t *testing.T) {
	set := files{
		"app/.sqlfluff":       sqlfluff("mysql"),
		"app/db/a.sql":        "select 1",
		"dbt/dbt_project.yml": shop,
		"dbt/profiles.yml":    profile("snowflake"),
		"dbt/b.sql":           "select 1",
		"dbt/c.sql":           "create table t (a jsonb)",
		"d.sql":               "select safe_cast(a as int64)",
		"e.sql":               "select 1",
	}.load(t, Options{})
	if got, want := describe(set, dialectOf), "app/db/a.sql=mysql d.sql=bigquery dbt/b.sql=snowflake dbt/c.sql=postgres e.sql=generic"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if want := "1 SQL script: dialect mysql, from app/.sqlfluff"; len(set.Notices) != 5 || !slices.Contains(set.Notices, want) {
		t.Errorf("got %q", set.Notices)
	}
}

func TestScriptsShareADialectOnlyOnEnoughEvidence(t *testing.T) {
	for others, want := range map[int]ast.Dialect{5: ast.TSQL, 100: ast.Generic} {
		scripts := files{"y.sql": "set nocount on", "z.sql": "select 1 from t with (nolock)"}
		for i := range others {
			scripts[fmt.Sprintf("q%d.sql", i)] = "select 1"
		}
		if got := scripts.load(t, Options{}).Units[0].Dialect; got != want {
			t.Errorf("beside %d plain scripts: got %v, want %v", others, got, want)
		}
	}
}

func TestAFewScriptsWithEverydayTSQLLendNoDialect(t *testing.T) {
	for others, want := range map[int]ast.Dialect{3: ast.TSQL, 6: ast.Generic} {
		scripts := files{"x.sql": "declare @m int", "y.sql": "declare @n int", "z.sql": "select 1 from [dbo].[t]"}
		for i := range others {
			scripts[fmt.Sprintf("q%d.sql", i)] = "select 1"
		}
		units := scripts.load(t, Options{}).Units
		if got, own := units[0].Dialect, units[len(units)-1].Dialect; got != want || own != ast.TSQL {
			t.Errorf("beside %d plain scripts: got %v and %v, want %v and tsql", others, got, own, want)
		}
	}
}

func TestADialectFromOtherScriptsIsBorrowed(t *testing.T) {
	set := files{"a.sql": "select 1", "y.sql": "set nocount on", "z.sql": "select 1 from t with (nolock)"}.load(t, Options{})
	for _, u := range set.Units {
		if want := u.Name == "a"; u.BorrowedDialect != want {
			t.Errorf("%s: got %v, want %v", u.Name, u.BorrowedDialect, want)
		}
	}
}

func TestFindClue(t *testing.T) {
	for sql, want := range map[string]clue{
		"select * from `my-project.crm.deal`":                          {dialect: ast.BigQuery, form: "`project.dataset.table`"},
		"select SAFE_DIVIDE (a, b)":                                    {dialect: ast.BigQuery, form: "safe_divide"},
		"select a::jsonb, div0(a, b)":                                  {dialect: ast.Postgres, form: "jsonb", mixed: true},
		"select `a.b.c` from `raw`.`crm`.`deal`, delta.`/a/b.c`":       {},
		"select 'div0(', t.nolock -- jsonb\n/* innodb */ {# jsonb #}":  {},
		"select {{ dbt.safe_cast(a) }}, {{ safe_divide(a, b) }}, div0": {},
		"select * from [dbo].[orders]":                                 {dialect: ast.TSQL, form: "[dbo]", everyday: true},
		"DECLARE @t TABLE (id int)":                                    {dialect: ast.TSQL, form: "declare @", everyday: true},
		"create table dbo.t (a int)\r\nGO\r\n":                         {dialect: ast.TSQL, form: "GO", everyday: true},
		"create table dbo.t (a jsonb)\ngo\n":                           {dialect: ast.Postgres, form: "jsonb"},
		"drop trigger t\nGO\n":                                         {},
		"declare n int; set @n = 1; select a from dbo.t go":            {},
		"select util.safe_divide(a, b)":                                {},
	} {
		if got := findClue(sql); got != want {
			t.Errorf("%s: got %+v, want %+v", sql, got, want)
		}
	}
}
