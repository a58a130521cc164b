package facts_test

import (
	"slices"
	"testing"

	"github.com/tombcheck/tombcheck/lint/facts"
)

func TestOrigins(t *testing.T) {
	for _, test := range []struct {
		name    string
		sources [][]int // of each column; the first is asked
		want    []int
	}{
		{"an origin", [][]int{{}}, []int{0}},
		{"a line", [][]int{{1}, {2}, {3}, {}}, []int{3}},
		{"a diamond", [][]int{{1}, {2, 3}, {4}, {4, 5}, {}, {}}, []int{4, 5}},
		{"a loop", [][]int{{0}}, nil},
		{"a line into a cycle", [][]int{{1}, {2}, {3}, {4}, {2}}, nil},
		{"a cycle with a way out", [][]int{{1}, {2}, {0, 3}, {}}, []int{3}},
	} {
		columns := make([]*facts.Column, len(test.sources))
		for i := range columns {
			columns[i] = &facts.Column{}
		}
		for i, sources := range test.sources {
			for _, source := range sources {
				columns[i].Sources = append(columns[i].Sources, columns[source])
			}
		}
		var got []int
		for _, origin := range columns[0].Origins() {
			got = append(got, slices.Index(columns, origin))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
