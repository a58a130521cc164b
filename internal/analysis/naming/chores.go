package naming

import (
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/engine/lazy"
)

// Code that removes, mends or loads rows has to see them all, the deleted ones too.
const (
	// choreVerbs count at the start of a name alone, as elsewhere they can be the subject of a report.
	choreVerbs   list = "delete purge erase prune cleanup restore undelete backfill migrate seed"
	checkVerbs   list = "is check validate ensure"
	choreFolders list = "backfill backfills oneoff oneoffs seeds seeders fixtures"

	// oneOffWords name a script or its folder, and can be written as two words.
	oneOffWords list = "backfill backfills oneoff oneoffs datafix datafixes datapatch datapatches hotfix hotfixes"
	// patchFolders can also hold reports on patches or nightly updates, so their scripts need a version.
	patchFolders list = "patch patches updates"
)

// versioned matches names such as patch_0012, 1.2.3 and 2023-04-01-totals, but not a step's 01_load.
var versioned = lazy.Regexp(`(?i)^patch[_-]?\d|^(v|update)?[_-]?(\d+\.\d|\d{4})`)

// IsOneOff reports whether a script is named or filed as a back-fill, a patch or a one-off fix.
func IsOneOff(file string) bool {
	name, folders := path.Base(file), strings.Split(path.Dir(file), "/")
	says := func(name string) bool {
		words := callWords(name)
		for i, word := range words {
			if oneOffWords.has(word) || i > 0 && oneOffWords.has(words[i-1]+word) {
				return true
			}
		}
		return false
	}
	return says(name) || slices.ContainsFunc(folders, says) ||
		patchFolders.has(strings.ToLower(folders[len(folders)-1])) && versioned().MatchString(name)
}

// IsChore reports whether a function of a program is named for a clean-up, for a check that
// a value is unique, or for taking in deleted rows.
func IsChore(function string) bool {
	words := callWords(function)
	return len(words) > 0 && (choreVerbs.has(words[0]) || checkVerbs.has(words[0]) && words[len(words)-1] == "unique" || KeepsDeleted(strings.Join(words, "_")))
}

// HoldsChores reports whether a program is named or filed as a clean-up or a one-off job.
func HoldsChores(file string) bool {
	name := callWords(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	return len(name) > 1 && choreVerbs.has(name[0]) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return choreFolders.has(strings.Join(Words(folder), ""))
	})
}
