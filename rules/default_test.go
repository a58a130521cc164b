package rules_test

import (
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/rules"
)

func TestADeclarationSpellsTheTest(t *testing.T) {
	for _, c := range []struct {
		column, want string
		guess        bool
	}{
		{column: "deleted_flag varchar2(1) default 'N'", want: "coalesce(deleted_flag, 'N') = 'N'"},
		{column: "del_flag char(1) default '0'", want: "coalesce(del_flag, '0') = '0'"},
		{column: "d_e_l_e_t_ char(1) default ' '", want: "coalesce(d_e_l_e_t_, ' ') = ' '"},
		{column: "is_deleted bit default ((0))", want: "coalesce(is_deleted, 0) = 0"},
		{column: "deleted_at bigint default '0'", want: "coalesce(deleted_at, 0) = 0"},
		{column: "deleted_at datetime not null default '1970-01-01'", want: "deleted_at = '1970-01-01'"},
		{column: "deleted_at datetime default null", want: "deleted_at is null"},
		{column: "del_flag int default 1", want: "coalesce(del_flag, 1) = 1", guess: true},
		{column: "deleted int comment '0 deleted, 1 normal'", want: "coalesce(deleted, 1) = 1", guess: true},
		{column: "deleted varchar(9) default 'LIVE'", want: "coalesce(deleted, 'LIVE') = 'LIVE'", guess: true},
		{column: "loekz nvarchar(1)", want: "coalesce(loekz, 'N') in ('N', '0', 'false', '')", guess: true},
	} {
		result, err := lint.RunString(t.Context(), "create table t (k int, "+c.column+"); select k, count(*) from t group by k", lint.Options{Rules: rules.All()})
		if err != nil || len(result.Findings) != 1 {
			t.Errorf("%s: got %v, %v; want one finding", c.column, result.Findings, err)
			continue
		}
		if f := result.Findings[0]; !strings.Contains(f.Help, "`"+c.want+"`") || (f.Fix == nil) != c.guess {
			t.Errorf("%s: got the help %q and the fix %v", c.column, f.Help, f.Fix)
		}
	}
}
