package embedded

import (
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/script"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// noteFragment records a query that is not seen to run, if other files can take it from a constant or a function.
func (m *Modules) noteFragment(file, name string, c *candidate) {
	isResult := func(v value) bool {
		return slices.ContainsFunc(v.forms(), func(form source.Text) bool { return idOf(form).start == idOf(c.text).start })
	}
	if f := c.madeIn.body; m == nil || LanguageOf(file) == nil || f != nil && !slices.ContainsFunc(f.results, isResult) {
		return
	}
	m.noting.Lock()
	defer m.noting.Unlock()
	if !slices.Contains(m.fragments[name], file) {
		m.fragments[name] = append(m.fragments[name], file)
	}
}

// HasFragments reports whether some file has a query that only another could be seen to run.
// Like [Modules.MayRunFragment], it is for when every [Language.Read] has ended.
func (m *Modules) HasFragments() bool { return len(m.fragments) > 0 }

// MayRunFragment reports, without lexing it, whether a file names such a query of another, and that file or its folder.
func (m *Modules) MayRunFragment(file, code string) bool {
	mayImport := func(other string) bool {
		if other == file || !sameFamily(file, other) {
			return false
		}
		byFolder := LanguageOf(other).sharesFolder
		stem, folder := query.Stem(other), path.Dir(other)
		if byFolder || stem == "__init__" || stem == "index" {
			return folder == path.Dir(file) || strings.Contains(code, path.Base(folder))
		}
		return strings.Contains(code, stem)
	}
	seen := map[string]bool{}
	for word := range script.Words(code) {
		if files := m.fragments[word]; files != nil && !seen[word] {
			if seen[word] = true; slices.ContainsFunc(files, mayImport) {
				return true
			}
		}
	}
	return false
}

// NoteRuns finds the queries of other files that some code runs as they are. A later
// [Language.Read] of those files counts them as run.
func (m *Modules) NoteRuns(l *Language, file *facts.File, code source.Text) {
	r := l.newReader(file, code, m, maxHops)
	r.read(forRuns)
	for id, call := range r.ran {
		if !slices.ContainsFunc(call.text.Segments, func(s source.Segment) bool { return s.Call.IsValid() }) {
			continue // all of it is this file's
		}
		m.noteRun(id, r.isSureRun(call) && !naming.HoldsChores(file.Path))
		for _, s := range call.text.Segments {
			m.runElsewhere.Store(s.At.Path(), true)
		}
	}
}

// IsRunElsewhere reports whether [Modules.NoteRuns] has found a query with text from a file.
func (m *Modules) IsRunElsewhere(file string) bool {
	_, found := m.runElsewhere.Load(file)
	return found
}

// isSureRun reports whether a call is a driver's own. A function of the project can add to what it is given.
func (r *reader) isSureRun(call run) bool {
	byKeyword := r.at(call.start-1).text == "=" && naming.IsDriverCall(r.at(call.start-2).text)
	return (byKeyword || naming.IsDriverCall(r.callee(call.open))) && !r.isHandedOver(call.start, call.open)
}

func (m *Modules) noteRun(id textID, sure bool) {
	m.noting.Lock()
	defer m.noting.Unlock()
	if m.ran[id.start] == nil {
		m.ran[id.start] = map[string]bool{}
	}
	m.ran[id.start][id.text] = m.ran[id.start][id.text] || sure
}

// isRun reports whether another file runs a text, and none adds to it. If one does, the bare text is
// what is asked for on purpose. It is for when no [Modules.NoteRuns] is under way.
func (m *Modules) isRun(id textID) bool {
	for other := range m.ran[id.start] {
		if len(other) > len(id.text) && strings.HasPrefix(other, id.text) {
			return false
		}
	}
	return m.ran[id.start][id.text]
}
