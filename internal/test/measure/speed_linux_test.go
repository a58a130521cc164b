package main

import (
	"os"
	"regexp"
	"testing"
	"testing/fstest"
)

// These check what is printed, and not how long anything takes.
func TestSpeedFigures(t *testing.T) {
	const model = "select 1 as id\n"
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{"dbt_project.yml": {Data: []byte("name: shop\n")}, "models/a.sql": {Data: []byte(model)}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		figure string
		flags  []string
		want   string
	}{
		{"speed", nil, `\t[\d.]+ s\t[1-9]\d* MB\nmedian project: [\d.]+ s; slowest: [\d.]+ s\n$`},
		{"speed", []string{"-against", os.Args[0]}, `MB\t[\d.]+ times the other, which takes [1-9]\d* MB\n`},
		{"hook", nil, `^models/a.sql\t[\d.]+ checks\t[1-9]\d* MB\n$`},
		{"server", nil, `^models\t1 files\t[\d.]+ checks at the median\t[\d.]+ on average\t[1-9]\d* MB\ndbt_project.yml\t1 files\t.* MB\n$`},
	} {
		if got := measure(t, c.figure, append(c.flags, folder)...); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s printed %q", c.figure, got)
		}
	}
	wantFile(t, folder, "models/a.sql", model)
}
