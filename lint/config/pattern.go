package config

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Pattern is a glob for a dotted name. It matches the end of the name, part by
// part and ignoring case, so "crm.*" matches RAW.CRM.DEAL.
type Pattern string

// Match reports whether the pattern matches any of the names.
func (p Pattern) Match(names ...string) bool {
	if p == "" {
		return false
	}
	globs := strings.Split(strings.ToLower(string(p)), ".")
	return slices.ContainsFunc(names, func(name string) bool {
		parts := strings.Split(strings.ToLower(name), ".")
		return len(parts) >= len(globs) && slices.EqualFunc(globs, parts[len(parts)-len(globs):], matchPart)
	})
}

func matchPart(glob, part string) bool {
	ok, err := path.Match(glob, part)
	return ok && err == nil
}

// compare puts the more specific pattern last: one that names a table outright,
// then the one with more literal characters.
func (p Pattern) compare(q Pattern) int {
	exact := func(p Pattern) int {
		if strings.ContainsAny(string(p[strings.LastIndexByte(string(p), '.')+1:]), "*?[") {
			return 0
		}
		return 1
	}
	literal := func(p Pattern) int { return len(p) - strings.Count(string(p), "*") }
	return cmp.Or(exact(p)-exact(q), literal(p)-literal(q), cmp.Compare(p, q))
}

// Patterns is a list of alternatives.
type Patterns []Pattern

// Match reports whether any pattern matches any of the names.
func (ps Patterns) Match(names ...string) bool {
	return slices.ContainsFunc(ps, func(p Pattern) bool { return p.Match(names...) })
}

// Lookup returns the value of the most specific pattern that matches any of the names.
func Lookup[V any](values map[Pattern]V, names ...string) (value V, ok bool) {
	var best Pattern
	for p := range values {
		if p.Match(names...) && (!ok || p.compare(best) > 0) {
			best, ok = p, true
		}
	}
	if ok {
		value = values[best]
	}
	return value, ok
}
