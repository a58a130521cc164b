//go:build cgo

package proof

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/internal/command/fix"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/rules"
)

// fixAll returns a project as --fix leaves it.
func fixAll(t *testing.T, project fs.FS, unsafe bool) (_ fs.FS, changed bool) {
	t.Helper()
	fixer := fix.Fixer{
		FS: project, Unsafe: unsafe,
		Lint:   func(_ context.Context, version fs.FS) (*lint.Result, error) { return analyse(t, version), nil },
		Choose: func(r *lint.Result) []lint.Finding { return r.Findings },
	}
	plan, err := fixer.Plan(t.Context(), analyse(t, project))
	if err != nil || len(plan.Refused) > 0 {
		t.Fatalf("cannot fix: %v, %+v", err, plan)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, project); err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Write(filepath.Join(dir, change.Path)); err != nil {
			t.Fatal(err)
		}
	}
	return os.DirFS(dir), len(plan.Changes) > 0
}

// In each table, the rows with ids 1 and 2 are live, and the one with id 3 is not.
const fixSchema = `
create table deal (id int, team_id int, _fivetran_deleted boolean);
create table ticket (id int, is_deleted int);
create table note (id int, is_deleted varchar);
create view live_note as select id from note where coalesce(is_deleted, 'false') = 'false';
create table team (id int, deleted_at timestamp);
create table price (id int, _fivetran_active boolean);
create table changes (id int, _ab_cdc_cursor int, _ab_cdc_deleted_at timestamp);
create table fct_sales (id int, team_id int);
create table account (id int, is_test boolean, email varchar);
create table task (id int);
create table task_deletion (id int, task_id int);
`

const fixRows = `
insert into deal values (1, 1, false), (2, 3, null), (3, 1, true);
insert into ticket values (1, 0), (2, null), (3, 1);
insert into note values (1, 'false'), (2, null), (3, 'true');
insert into team values (1, null), (2, null), (3, '2024-01-01');
insert into price values (1, false), (1, true), (2, true), (3, false);
insert into changes values (1, 1, null), (2, 2, null), (3, 3, null), (1, 4, null), (3, 5, '2024-01-01');
insert into account values (1, false, 'a@b'), (2, false, 'c@d'), (3, true, 'e@f'), (3, false, 'g@qa'), (3, null, 'h@i');
insert into task values (1), (2), (3);
insert into task_deletion values (1, 3), (2, null);
insert into fct_sales values (1, 1), (2, 2), (3, 3), (4, null);
`

const fixSettings = `
dialect: duckdb
conditions: {real: {tables: account, keep: "not is_test and email not like '%@qa'"}}
tables: {task: {deleted_in: {table: task_deletion, column: task_id, key: id}}}
`

var fixCases = []struct {
	rule       string
	safe       bool
	sql, right string
}{
	{"null-unsafe-delete-flag", true, "select id from deal where _fivetran_deleted = false", "1; 2"},
	{"null-unsafe-delete-flag", true, "SELECT id FROM deal WHERE NOT _fivetran_deleted AND id > 0", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from deal where (_fivetran_deleted <> true)", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from deal where _fivetran_deleted is false", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from deal where _fivetran_deleted is not false", "3"},
	{"null-unsafe-delete-flag", true, "select id from deal where _fivetran_deleted::int in (0)", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from ticket where is_deleted = 0", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from ticket where is_deleted < 1", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from note where lower(is_deleted) <> 'true'", "1; 2"},
	{"null-unsafe-delete-flag", true, "select id from (select id, not _fivetran_deleted as live from deal) where live", "1; 2"},
	{"null-unsafe-delete-flag", true, "select count(case _fivetran_deleted when false then id end) from deal", "2"},
	{"null-unsafe-delete-flag", true, "select count(*) filter (where not _fivetran_deleted) from deal", "2"},
	{"null-unsafe-delete-flag", true, "select id from deal group by id, _fivetran_deleted having not _fivetran_deleted", "1; 2"},
	{"null-unsafe-delete-flag", true, "select s.id, d.id from fct_sales s left join deal d on d.id = s.id and not d._fivetran_deleted", "1 1; 2 2; 3 NULL; 4 NULL"},
	{"null-unsafe-delete-flag", false, "select id from (select s.id, d._fivetran_deleted from fct_sales s left join deal d on d.id = s.id) where not _fivetran_deleted", "1; 2; 4"},

	{"wrong-delete-test", true, "select id from team where deleted_at = null", "1; 2"},
	{"wrong-delete-test", true, "select id from team where deleted_at <> null", "3"},
	{"wrong-delete-test", true, "select id from team where not deleted_at", "1; 2"},
	{"wrong-delete-test", false, "select id from deal where _fivetran_deleted is null", "1; 2"},
	{"wrong-delete-test", false, "select id from deal where _fivetran_deleted is not null", "3"},
	{"wrong-delete-test", false, "select id from deal where not coalesce(_fivetran_deleted, true)", "1; 2"},
	{"wrong-delete-test", false, "select id from note where is_deleted is null", "1; 2"},

	{"unfiltered-fact-join", false, `select s.id, a.id, b.id from fct_sales s
		left join team a on a.id = s.team_id and a.deleted_at is null
		left join team b on b.id = 4 - s.id and a.deleted_at is null`, "1 1 NULL; 2 2 2; 3 NULL 1; 4 NULL NULL"},
	{"missing-delete-filter", false, "select id from deal", "1; 2"},
	{"missing-delete-filter", false, "select id from deal where id = 3 or id = 2", "2"},
	{"missing-delete-filter", false, "select id from fct_sales where id in (select id from deal)", "1; 2"},
	{"missing-soft-delete-column", false, "select count(*) from team", "2"},
	{"missing-soft-delete-column", false, "select id from ticket", "1; 2"},
	{"missing-soft-delete-column", false, "select id from note", "1; 2"},
	{"unfiltered-fact-join", false, "select s.id from fct_sales s join team t on t.id = s.team_id", "1; 2"},
	{"unfiltered-fact-join", false, "select s.id, t.id from fct_sales s left join team t on t.id = s.team_id", "1 1; 2 2; 3 NULL; 4 NULL"},
	{"unfiltered-fact-join", false, "select s.id, t.id from team t right join fct_sales s on t.id = s.team_id", "1 1; 2 2; 3 NULL; 4 NULL"},
	{"missing-soft-delete-column", false, "select id from task", "1; 2"},
	{"missing-soft-delete-column", false, "create or replace view tasks as select id as task from task; select count(*) from tasks t", "2"},
	{"missing-condition", false, "select id from account", "1; 2"},
	{"missing-condition", false, "select id from account where id = 3 or not is_test", "1; 2"},
	{"missing-condition", false, "create or replace view logins as select id, email as login from account where not is_test; select id from logins", "1; 2"},
	{"missing-condition", false, "create or replace view flags as select id, email not like '%@qa' and not is_test as genuine from account; select id from flags", "1; 2"},
	{"missing-condition", false, "select s.id, a.id from fct_sales s left join account a on a.id = s.id", "1 1; 2 2; 3 NULL; 4 NULL"},
	{"unfiltered-history", false, "select id from price", "1; 2"},
	{"staging-keeps-deleted-rows", false, "create or replace view stg_team as select id from team; select id from stg_team", "1; 2"},

	{"delete-filter-on-outer-join", false, "select s.id, d.id from fct_sales s left join deal d on d.id = s.id where not d._fivetran_deleted", "1 1; 2 2; 3 NULL; 4 NULL"},
	{"delete-filter-on-outer-join", false, "select s.id, p.id from fct_sales s left join price p on p.id = s.id where s.id > 1 and p._fivetran_active", "2 2; 3 NULL; 4 NULL"},
	{"delete-filter-before-dedup", false, "select id, _ab_cdc_cursor from changes where _ab_cdc_deleted_at is null qualify rank() over (partition by id order by _ab_cdc_cursor desc) = 1", "1 4; 2 2"},
}

func TestFixesGiveTheRightRows(t *testing.T) {
	db := newEngine(t)
	db.exec(fixSchema + fixRows)
	proven := map[string]bool{}
	for _, c := range fixCases {
		settings := fixSettings
		if c.rule == "staging-keeps-deleted-rows" {
			settings += "rules: {staging-keeps-deleted-rows: warning, missing-soft-delete-column: off}\n"
		}
		project := fstest.MapFS{config.FileName: {Data: []byte(settings)}, "schema.sql": {Data: []byte(fixSchema)}, "query.sql": {Data: []byte(c.sql)}}
		if !slices.ContainsFunc(analyse(t, project).Findings, func(f lint.Finding) bool { return f.Rule == c.rule && f.Fix != nil && f.Fix.Safe == c.safe }) {
			t.Errorf("%s: %s offers no fix with Safe = %t", c.sql, c.rule, c.safe)
			continue
		}
		// An engine can also refuse the query, as DuckDB does a time that is used as a flag.
		if before, err := db.query(c.sql); err == nil && strings.Join(before, "; ") == c.right {
			t.Errorf("%s: the rows are right without a fix", c.sql)
		}
		fixed, _ := fixAll(t, project, !c.safe)
		sql, err := fs.ReadFile(fixed, "query.sql")
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(db.rows(string(sql)), "; "); got != c.right {
			t.Errorf("%s\nis fixed as %s\nwhich gives %q, want %q", c.sql, sql, got, c.right)
		}
		proven[c.rule] = true
	}
	for _, rule := range rules.All() {
		if !proven[rule.Name] && !strings.Contains(rule.Doc, "## Fix safety\n\nThere is no fix") {
			t.Errorf("the page of %s describes a fix, and no case here runs it", rule.Name)
		}
	}
}
