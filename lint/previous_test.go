package lint_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/rules"
)

type texts = map[string]string

// warningsAfter returns the warnings that a project has once some of its files are edited.
func warningsAfter(t *testing.T, project, edits texts) (warnings []string) {
	t.Helper()
	opts := lint.Options{Rules: rules.All()}
	var result *lint.Result
	fsys := fstest.MapFS{}
	for _, files := range []texts{project, edits} {
		fsys = maps.Clone(fsys)
		for name, text := range files {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
		var err error
		if result, err = lint.Run(t.Context(), fsys, opts); err != nil {
			t.Fatal(err)
		}
		opts.Previous = result.Project
	}
	for _, f := range result.Findings {
		if f.Severity >= config.Warning {
			warnings = append(warnings, f.Location.Path()+": "+f.Message)
		}
	}
	return warnings
}

func TestAnEditThatLetsRowsIn(t *testing.T) {
	const staged = "create view stg as select id, deleted_at from app.users where deleted_at is null"
	for name, c := range map[string]struct {
		project, edits texts
		want           string
	}{
		"the flag goes with them, and readers pass it on": {
			texts{"a.sql": staged, "b.sql": "create view mart as select id, deleted_at from stg"},
			texts{"a.sql": "create view stg as select id, deleted_at from app.users"},
			"a.sql: this change lets deleted rows of app.users into stg",
		},
		"the filter was the only sign of a doubtful marker": {
			texts{"a.sql": "select id from app.docs where not archived"},
			texts{"a.sql": "select id from app.docs"},
			"a.sql: this change lets rows marked archived of app.docs into this query",
		},
		"a key inside JSON": {
			texts{"a.sql": "select id from app.forms where data->>'deleted' = 'false'"},
			texts{"a.sql": "select id from app.forms"},
			"a.sql: this change lets deleted rows of app.forms into this query",
		},
		"a lookup": {
			texts{"a.sql": "select u.name from orders o left join app.users u on u.id = o.user_id and u.deleted_at is null"},
			texts{"a.sql": "select u.name from orders o left join app.users u on u.id = o.user_id"},
			"a.sql: this change lets deleted rows of app.users into this query",
		},
		"a bare name that could be either table's": {
			texts{"a.sql": "select a.id from app.a join app.b on a.k = b.k where deleted = 0"},
			texts{"a.sql": "select a.id from app.a join app.b on a.k = b.k"},
			"a.sql: this change lets deleted rows of app.a into this query",
		},
		"a turn from the filtered table to the raw one": {
			texts{"a.sql": staged, "b.sql": "create view mart as select id, deleted_at from stg"},
			texts{"b.sql": "create view mart as select id, deleted_at from app.users"},
			"b.sql: this change lets deleted rows of app.users into mart",
		},
		"a later migration leaves the filter out": {
			texts{"migrations/001_a.sql": staged},
			texts{"migrations/002_b.sql": "create or replace view stg as select id, deleted_at from app.users"},
			"migrations/002_b.sql: this change lets deleted rows of app.users into stg",
		},
		"a status filter that no longer names the deleted state": {
			texts{"a.sql": "select id from app.posts where status not in ('deleted', 'draft')"},
			texts{"a.sql": "select id from app.posts where status <> 'draft'"},
			"a.sql: this change lets deleted rows of app.posts into this query",
		},
		"a new branch of a union": {
			texts{"a.sql": staged}, texts{"a.sql": staged + " union all select id, deleted_at from app.users"},
			"a.sql: this change lets deleted rows of app.users into stg",
		},
		"one of two markers' filters goes": {
			texts{"a.sql": "select id from app.users where deleted_at is null and not _fivetran_deleted is true"},
			texts{"a.sql": "select id from app.users where not _fivetran_deleted is true"},
			"a.sql: this change lets deleted rows of app.users into this query",
		},
		"a total loses its condition": {
			texts{"a.sql": "select plan, count(*) filter (where deleted_at is null) from app.users group by plan"},
			texts{"a.sql": "select plan, count(*) from app.users group by plan"},
			"a.sql: this change lets deleted rows of app.users into this query",
		},
		"the file moves too": {
			texts{"a.sql": "select id, name, plan, deleted_at from app.users where deleted_at is null"},
			texts{"a.sql": "", "reports/b.sql": "select id, name, plan, deleted_at from app.users"},
			"reports/b.sql: this change lets deleted rows of app.users into this query",
		},
		"two conditional totals become one": {
			texts{"a.sql": "select sum(mrr) filter (where deleted_at is null) / count(*) filter (where deleted_at is null) from app.users"},
			texts{"a.sql": "select avg(mrr) filter (where deleted_at is null) from app.users"}, "",
		},
		"the filter moves to the only reader": {
			texts{"a.sql": staged, "b.sql": "select count(*) from stg"},
			texts{"a.sql": "create view stg as select id, deleted_at from app.users", "b.sql": "select count(*) from stg where deleted_at is null"}, "",
		},
		"the filter moves to one of two readers": {
			texts{"a.sql": staged, "b.sql": "select count(*) from stg", "c.sql": "select id, deleted_at from stg"},
			texts{"a.sql": "create view stg as select id, deleted_at from app.users", "b.sql": "select count(*) from stg where deleted_at is null"},
			"a.sql: this change lets deleted rows of app.users into stg",
		},
		"an OR without brackets has its own finding": {
			texts{"a.sql": "select id from app.users where deleted_at is null and plan = 'pro'"},
			texts{"a.sql": "select id from app.users where deleted_at is null and plan = 'pro' or plan = 'team'"},
			"a.sql: deleted rows of app.users pass this filter through its other OR branch",
		},
		"another marker takes its place": {
			texts{"a.sql": "select id from app.users where deleted_at is null"},
			texts{"a.sql": "select id from app.users where discarded_at is null"}, "",
		},
		"a join turns to the raw table": {
			texts{"a.sql": staged, "b.sql": "create view mrr as select sum(s.mrr) from app.subs s join stg u on u.id = s.user_id"},
			texts{"b.sql": "create view mrr as select sum(s.mrr) from app.subs s join app.users u on u.id = s.user_id"},
			"b.sql: this change lets deleted rows of app.users into mrr",
		},
		"the filter becomes an anti-join": {
			texts{"a.sql": "select count(*) from app.users where deleted_at is null"},
			texts{"a.sql": "select count(*) from app.users where id not in (select id from app.users where deleted_at is not null)"}, "",
		},
		"two statements change places": {
			texts{"a.sql": "select id from app.o where deleted_at is null; select id, deleted_at from app.o"},
			texts{"a.sql": "select id, deleted_at from app.o; select id from app.o where deleted_at is null"}, "",
		},
		"a new query proves a marker that old ones lack": {
			texts{"a.sql": "select count(*) from app.users"}, texts{"b.sql": staged}, "",
		},
		"a new query proves a declared column to be a marker": {
			texts{
				"schema.sql": "create table app.prices (sku int, price int, valid_from date, valid_to date)",
				"a.sql":      "select sku from app.prices where valid_to is null",
				"b.sql":      "select sum(price) from app.prices",
			},
			texts{"c.sql": "select price from app.prices where valid_to is null"}, "",
		},
		"another filter goes": {
			texts{"a.sql": staged + " and id > 5"}, texts{"a.sql": staged}, "",
		},
		"the filter was redundant": {
			texts{"a.sql": staged, "b.sql": "select id from stg where deleted_at is null"}, texts{"b.sql": "select id from stg"}, "",
		},
		"the filter becomes a CASE": {
			texts{"a.sql": "select count(*) from app.users where deleted_at is null"},
			texts{"a.sql": "select count(case when deleted_at is null then 1 end) from app.users"}, "",
		},
		"the settings allow it": {
			texts{"a.sql": staged},
			texts{"a.sql": "create view stg as select id from app.users", config.FileName: "keep_deleted: [stg]"}, "",
		},
		"tables of unknown name are not one table": {
			texts{"a.sql": "select id from :a where not deleted", "b.sql": "select count(*) from :b", "c.sql": "select 1"},
			texts{"c.sql": "select 1 -- a comment"}, "",
		},
	} {
		if got := strings.Join(warningsAfter(t, c.project, c.edits), "\n"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Mending one query can tip a habit against the others, and must not fail the hook for them.
func TestAMendAddsNoWarning(t *testing.T) {
	const live, unfiltered = "select sum(seats) from app.users where deleted_at is null", "select sum(seats) from app.users"
	project := texts{"a.sql": live, "b.sql": unfiltered, "c.sql": unfiltered, "d.sql": unfiltered}
	for i := range 40 {
		project[fmt.Sprintf("other%d.sql", i)] = "select id from app.other"
	}
	if got := warningsAfter(t, project, texts{"b.sql": live}); got != nil {
		t.Errorf("got %q", got)
	}
	project["b.sql"] = live
	if got := warningsAfter(t, project, nil); !slices.ContainsFunc(got, func(w string) bool { return strings.HasPrefix(w, "c.sql") }) {
		t.Errorf("a later run should report c.sql, and gives %q", got)
	}
}

// With no edit at all, knowing the earlier revision must add no warning.
func TestNoEditAddsNoWarning(t *testing.T) {
	paths, _ := filepath.Glob("../rules/testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		project := texts{}
		for _, file := range archive.Files {
			project[file.Name] = string(file.Data)
		}
		// With an empty project before it, the first run has nothing to compare with.
		if fresh, again := warningsAfter(t, nil, project), warningsAfter(t, project, nil); !slices.Equal(fresh, again) {
			t.Errorf("%s: got %q, want %q", path, again, fresh)
		}
	}
}
