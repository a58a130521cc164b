package bind_test

import (
	"testing"

	"github.com/tombcheck/tombcheck/internal/test/bound"
	"github.com/tombcheck/tombcheck/lint/ast"
)

func TestDefaultsAndComments(t *testing.T) {
	const table = "create table t (a char(1) default 'N' comment 'old');"
	for _, c := range []struct {
		dialect                 ast.Dialect
		sql, value, description string
	}{
		{ast.MySQL, "create table t (a char(1) not null DEFAULT \"N\" COMMENT 'It''s a default 1')", "'N'", "It's a default 1"},
		{ast.MySQL, table + "alter table t modify a char(2) comment 'new'", "", "new"},
		{ast.MySQL, table + "alter table t change a b int default -1", "-1", "old"},
		{ast.Postgres, "create table t (a char(1) default 'N'::bpchar)", "'N'", ""},
		{ast.Postgres, "create table t (a date default date '9999-12-31')", "date '9999-12-31'", ""},
		{ast.Postgres, "create table t (a timestamp default now())", "", ""},
		{ast.Postgres, "create table t (a int default (1) + 1)", "", ""},
		{ast.Postgres, "create table t (a int default 0 references u on delete set default)", "0", ""},
		{ast.Postgres, table + "alter table t alter column a type text", "'N'", "old"},
		{ast.Postgres, table + "alter table t alter column a set default 'F'", "'F'", "old"},
		{ast.Postgres, table + "alter table t alter a drop default", "", "old"},
		{ast.Postgres, table + `comment on column public.t."a" is 'New'; alter table t rename a to b`, "'N'", "New"},
		{ast.Postgres, table + "comment on column t.a is null; comment on column t.b is 'x'; comment on column a is 'x'", "'N'", ""},
		{ast.TSQL, "create table t (a nchar(1)) alter table t add constraint d default ((N'N')) for [a]", "N'N'", ""},
		{ast.BigQuery, `create table t (a bool default false options (description = "Gone"))`, "false", "Gone"},
	} {
		column := bound.Files{"t.sql": c.sql}.Plan(t, c.dialect).Tables[0].Columns[0]
		if column.Default != c.value || column.Description != c.description {
			t.Errorf("%s gives the default %q and the description %q", c.sql, column.Default, column.Description)
		}
	}
}
