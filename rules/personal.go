package rules

import (
	"cmp"

	"github.com/tombcheck/tombcheck/lint/facts"
)

func isRaw(c *facts.Column) bool { return c.Personal != nil && c.Personal.Raw }

// rawColumns returns a query's columns of raw personal data, grouped by the select
// item, star or macro call that outputs them.
func rawColumns(q *facts.Query) [][]*facts.Column {
	var groups [][]*facts.Column
	index := map[facts.Location]int{}
	for _, c := range q.Columns {
		if !isRaw(c) {
			continue
		}
		if _, ok := index[c.Location]; !ok {
			index[c.Location], groups = len(groups), append(groups, nil)
		}
		groups[index[c.Location]] = append(groups[index[c.Location]], c)
	}
	return groups
}

// describeColumns lists columns for a message, with the original name of a renamed one.
func describeColumns(columns []*facts.Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = cmp.Or(c.Name, "an unnamed column")
		if origin := c.Personal.Origin.Name; origin != c.Name && origin != "" {
			names[i] += " (from " + origin + ")"
		}
	}
	return list(names)
}
