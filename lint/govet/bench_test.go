package govet_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/tombcheck/tombcheck/lint/govet"
	"github.com/tombcheck/tombcheck/rules"
)

// BenchmarkPackage checks 200 queries against 500 migrations, as one run of go vet does.
func BenchmarkPackage(b *testing.B) {
	const queries, migrations = 200, 500
	var code strings.Builder
	code.WriteString("package app\nimport \"database/sql\"\nfunc run(db *sql.DB) {\n")
	for i := range queries {
		fmt.Fprintf(&code, "db.Query(`select id, name from t%d where id = $1`)\n", i)
	}
	files := fstest.MapFS{"go.mod": {Data: []byte("module app")}, "app.go": {Data: []byte(code.String() + "}")}}
	for i := range migrations {
		files[fmt.Sprintf("migrations/%d.sql", i)] = &fstest.MapFile{Data: fmt.Appendf(nil,
			"-- +goose Up\ncreate table t%d (id int primary key, name text, deleted_at timestamp);\n-- +goose Down\ndrop table t%[1]d;", i)}
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		b.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax}, ".")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		graph, err := checker.Analyze([]*analysis.Analyzer{govet.New(rules.All())}, loaded, nil)
		if err != nil || len(graph.Roots[0].Diagnostics) != queries {
			b.Fatalf("want %d diagnostics: %v", queries, err)
		}
	}
}
