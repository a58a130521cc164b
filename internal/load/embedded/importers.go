package embedded

import (
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/query"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Fragments holds, by the name of their constant or function, the files with queries that are not seen to run.
type Fragments map[string][]string

// FragmentsOf returns the open-ended ones among some units.
func FragmentsOf(units []*unit.Unit) Fragments {
	all := Fragments{}
	for _, u := range units {
		if file := u.Location.Path(); u.OpenEnded && LanguageOf(file) != nil && !slices.Contains(all[u.Name], file) {
			all[u.Name] = append(all[u.Name], file)
		}
	}
	return all
}

// MayBeUsedBy reports, without lexing it, whether a file names a fragment of another, and that file or its folder.
func (all Fragments) MayBeUsedBy(file, code string) bool {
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
	for word := range words(code) {
		if files := all[word]; files != nil && !seen[word] {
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
	for id := range r.ran {
		if id.start.File != file {
			m.ran.Store(id, true)
			m.runElsewhere.Store(id.start.Path(), true)
		}
	}
}

// IsRunElsewhere reports whether [Modules.NoteRuns] has found a query that starts in a file.
func (m *Modules) IsRunElsewhere(file string) bool {
	_, found := m.runElsewhere.Load(file)
	return found
}

func (m *Modules) isRun(id textID) bool {
	_, found := m.ran.Load(id)
	return found
}
