package source

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Similar reports whether two texts share half of their words, the share at which
// git sees a rename, in any letter case. Git itself cannot be asked: it misses a move that is not staged.
func Similar(a, b string) bool {
	shared, inA, inB := compareWords(a, b)
	return 2*shared >= max(inA, inB)
}

// IsMostlyFrom reports whether half of a text's words are in another, which can be much longer.
func IsMostlyFrom(part, whole string) bool {
	shared, inPart, _ := compareWords(part, whole)
	return 2*shared >= inPart
}

func compareWords(a, b string) (shared, inA, inB int) {
	wordsA, wordsB := strings.Fields(strings.ToLower(a)), strings.Fields(strings.ToLower(b))
	left := map[string]int{}
	for _, word := range wordsA {
		left[word]++
	}
	for _, word := range wordsB {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return shared, len(wordsA), len(wordsB)
}

// LineChanges are the lines in which one version of a text differs from the next.
type LineChanges []udiff.Edit

// CompareLines returns the changes from one version to another.
func CompareLines(before, after string) LineChanges {
	if before == after {
		return nil
	}
	return udiff.Lines(before, after)
}

// Follow returns where an offset of the earlier version is now, unless its line has changed.
func (c LineChanges) Follow(offset int) (now int, kept bool) {
	now = offset
	for _, edit := range c {
		if edit.Start > offset {
			break
		}
		if edit.End > offset {
			return 0, false
		}
		now += len(edit.New) - (edit.End - edit.Start)
	}
	return now, true
}
