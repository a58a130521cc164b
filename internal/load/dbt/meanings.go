package dbt

import "github.com/tombcheck/tombcheck/internal/template/jinja"

// A meaning is what a name has resolved to in one place.
type meaning struct {
	in, name string
	value    jinja.Value
	found    bool
}

// meanings are those that one run has needed. To resolve a name takes a search of several
// packages, and a model can call dbt.type_string for each of its columns.
type meanings []meaning

func (all meanings) find(in, name string) *meaning {
	for i := range all {
		if m := &all[i]; m.name == name && m.in == in {
			return m
		}
	}
	return nil
}

func (all *meanings) add(m meaning) {
	const most = 64 // a longer list is slower than the search
	if len(*all) < most {
		*all = append(*all, m)
	}
}
