package lint_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/rules"
)

func projectDir() string { return cmp.Or(os.Getenv("TOMBCHECK_PROJECT"), "../testdata/example") }

// BenchmarkProject checks the folder that TOMBCHECK_PROJECT names.
func BenchmarkProject(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := lint.Run(b.Context(), os.DirFS(projectDir()), lint.Options{Rules: rules.All()}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCached checks that folder again and again with one cache.
func BenchmarkCached(b *testing.B) {
	opts := lint.Options{Rules: rules.All(), Cache: &lint.Cache{}}
	check := func() {
		if _, err := lint.Run(b.Context(), os.DirFS(projectDir()), opts); err != nil {
			b.Fatal(err)
		}
	}
	check()
	b.ReportAllocs()
	for b.Loop() {
		check()
	}
}

// BenchmarkShapes checks generated projects at two sizes, ten times apart, to show
// that the cost stays near linear.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{shape.size / 10, shape.size} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				fsys := shape.project(size)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := lint.Run(b.Context(), fsys, lint.Options{Rules: rules.All()}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// TestShapes checks that the flag of each generated project arrives at its last model.
func TestShapes(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			result, err := lint.Run(t.Context(), shape.project(100), lint.Options{Rules: rules.All()})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range result.Findings {
				if f.Rule == "null-unsafe-delete-flag" && f.Location.Path() == "models/last.sql" && len(result.Coverage.Gaps) == 0 {
					return
				}
			}
			t.Errorf("the last model's test was not reported; gaps: %v", result.Coverage.Gaps)
		})
	}
}

type shape struct {
	name string
	size int
	// models adds models to a project, and returns the name of the one to read last. A name
	// that ends in .sql is the path of a script.
	models func(add func(name, sql string), n int) string
}

func (s shape) project(n int) fstest.MapFS {
	fsys := fstest.MapFS{"dbt_project.yml": {Data: []byte("name: generated\n")}}
	add := func(name, sql string) {
		if !strings.HasSuffix(name, ".sql") {
			name = "models/" + name + ".sql"
		}
		fsys[name] = &fstest.MapFile{Data: []byte(sql)}
	}
	add("last", "select id from "+ref("%s", s.models(add, n))+" where not _fivetran_deleted")
	return fsys
}

func ref(format string, args ...any) string {
	return "{{ ref('" + fmt.Sprintf(format, args...) + "') }}"
}

func source(n int) string { return fmt.Sprintf("{{ source('raw', 't%d') }}", n) }

var shapes = []shape{
	{"warehouse", 30000, func(add func(name, sql string), n int) string {
		for i := range n / 3 {
			add(fmt.Sprint("stg_", i), "select id, parent_id, email, amount, _fivetran_deleted from "+source(i))
			add(fmt.Sprint("int_", i), "select a.*, b.amount as other from "+ref("stg_%d", i)+" a left join "+ref("stg_%d", i/2)+" b on b.id = a.parent_id")
			add(fmt.Sprint("fct_", i), "select parent_id, sum(amount) as total from "+ref("int_%d", i)+" where not coalesce(_fivetran_deleted, false) group by 1")
		}
		return "int_0"
	}},
	{"chain", 5000, func(add func(name, sql string), n int) string {
		add("m0", "select * from "+source(0))
		for i := 1; i < n; i++ {
			add(fmt.Sprint("m", i), "select * from "+ref("m%d", i-1)+" where email is not null")
		}
		return fmt.Sprint("m", n-1)
	}},
	{"joined-chain", 2000, func(add func(name, sql string), n int) string {
		add("m0", "select id, _fivetran_deleted from "+source(0))
		for i := 1; i < n; i++ {
			add(fmt.Sprint("m", i), "select a.* from "+ref("m%d", i-1)+" a join "+source(i)+" b on b.id = a.id")
		}
		return fmt.Sprint("m", n-1)
	}},
	{"diamonds", 1000, func(add func(name, sql string), n int) string {
		add("m0", "select * from "+source(0))
		for i := 1; i < n; i++ {
			add(fmt.Sprint("left", i), "select * from "+ref("m%d", i-1))
			add(fmt.Sprint("right", i), "select * from "+ref("m%d", i-1))
			add(fmt.Sprint("m", i), "select * from "+ref("left%d", i)+" union all select * from "+ref("right%d", i))
		}
		return fmt.Sprint("m", n-1)
	}},
	{"cte-diamonds", 1000, func(add func(name, sql string), n int) string {
		var sql strings.Builder
		sql.WriteString("with c0 as (select id, email, _fivetran_deleted from " + source(0) + ")")
		for i := 1; i < n; i++ {
			fmt.Fprintf(&sql, ", c%d as (select * from c%d union all select * from c%[2]d)", i, i-1)
		}
		add("m", fmt.Sprintf("%s select * from c%d", sql.String(), n-1))
		return "m"
	}},
	{"self-joins", 1000, func(add func(name, sql string), n int) string {
		var sql strings.Builder
		sql.WriteString("with c0 as (select * from " + source(0) + ")")
		for i := 1; i < n; i++ {
			fmt.Fprintf(&sql, ", c%d as (select a.*, b.* exclude (x%[1]d) from c%d a join c%[2]d b on a.id = b.id)", i, i-1)
		}
		add("m", fmt.Sprintf("%s select * from c%d", sql.String(), n-1))
		return "m"
	}},
	{"left-self-joins", 400, func(add func(name, sql string), n int) string {
		sql := "select t0.id, t0._fivetran_deleted from " + source(0) + " t0"
		for i := 1; i < n; i++ {
			sql += fmt.Sprintf(" left join %s t%d on t%[2]d.id = t%d.parent_id", source(0), i, i-1)
		}
		add("m", sql+" where t0.amount > 0")
		return "m"
	}},
	{"growing-ctes", 3000, func(add func(name, sql string), n int) string {
		var sql strings.Builder
		sql.WriteString("with c0 as (select * from " + source(0) + ")")
		for i := 1; i < n; i++ {
			fmt.Fprintf(&sql, ", c%d as (select *, %[1]d as k%[1]d from c%d)", i, i-1)
		}
		add("m", fmt.Sprintf("%s select * from c%d", sql.String(), n-1))
		return "m"
	}},
	{"wide", 5000, func(add func(name, sql string), n int) string {
		columns := []string{"id", "_fivetran_deleted"}
		for i := range n {
			columns = append(columns, fmt.Sprint("c", i))
		}
		add("m0", "select "+strings.Join(columns, ", ")+" from "+source(0))
		for i := 1; i < 10; i++ {
			add(fmt.Sprint("m", i), fmt.Sprintf("select *, 1 as extra%d from %s", i, ref("m%d", i-1)))
		}
		return "m9"
	}},
	{"union", 1000, func(add func(name, sql string), n int) string {
		branches := make([]string, n)
		for i := range branches {
			branches[i] = "select * from " + source(i)
		}
		add("m", strings.Join(branches, " union all "))
		return "m"
	}},
	{"rejoined-writers", 3000, func(add func(name, sql string), n int) string {
		add("scripts/fill.sql", strings.Repeat("insert into totals (id, amount) select id, amount from raw.t0;\n", n))
		add("scripts/read.sql", strings.Repeat("select a.amount from raw.t0 a join totals b on b.id = a.id where a._fivetran_deleted is not true;\n", n))
		add("m", "select * from "+source(0))
		return "m"
	}},
	{"reloads", 10000, func(add func(name, sql string), n int) string {
		for i := range n {
			add(fmt.Sprintf("scripts/reload%d.sql", i), strings.Repeat("delete from rates where id = 1; insert into rates (id) values (1);\n", 4))
		}
		add("m", "select * from "+source(0))
		return "m"
	}},
	{"migrations", 100000, func(add func(name, sql string), n int) string {
		for i := range n / 100 {
			add(fmt.Sprintf("migrations/V%d__rates.sql", i), strings.Repeat("insert into rates (id, amount) values (1, 2);\n", 100))
		}
		add("m", "select * from "+source(0))
		return "m"
	}},
}
