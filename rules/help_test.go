package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/rules"
)

func TestHelpCanBeFollowedWhereNoFixIsOffered(t *testing.T) {
	const table = "create table t (k int, paid boolean, banned boolean, deleted_at timestamp);"
	for sql, want := range map[string]string{
		`create view v as select k, case when deleted_at is not null then 'deleted' when paid then 'paid' else 'open' end as status from t;
		 select k, count(*) from v group by k`: "`(status is null or status <> 'deleted')`",
		`create view v as select k, deleted_at is not null or banned as is_deleted from t;
		 select k, count(*) from v group by k`: "`not coalesce(is_deleted, false)`",
		`create view v as select k, deleted_at is null and paid as is_paying from t;
		 select k, count(*) from v group by k`: "a test of is_paying",
		"select u.name, count(t.paid) from u full join t on t.k = u.k group by 1": "`deleted_at is null` in a subquery or CTE, before the full join",
	} {
		result, err := lint.RunString(t.Context(), table+sql, lint.Options{Rules: rules.All()})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return strings.Contains(f.Help, want) && f.Fix == nil }) {
			t.Errorf("%s: got %v, want help with %s", sql, result.Findings, want)
		}
	}
}
