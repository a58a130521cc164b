package baseline

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Revision is what a root had at an earlier time.
type Revision struct {
	Findings []lint.Finding
	Gaps     []facts.Gap
	// Added and Removed hold the paths of the files that have come and gone since.
	Added, Removed map[string]bool
	// Edited holds today's text of the others that have changed.
	Edited map[string]string
}

// Has reports, for each of the present findings, whether the revision has it too.
// A note that has become a warning or an error is new.
func (r *Revision) Has(findings []lint.Finding) []bool {
	files := filePairs{map[[2]*facts.File]bool{}, map[[2]*facts.File]source.LineChanges{}}
	has, taken := make([]bool, len(findings)), make([]bool, len(r.Findings))
	// match pairs the findings that are left with earlier ones of the same key, each at most once.
	match := func(key func(lint.Finding) copies, fits func(old, f lint.Finding) bool) {
		earlier := map[copies][]int{}
		for j, old := range r.Findings {
			if !taken[j] {
				earlier[key(old)] = append(earlier[key(old)], j)
			}
		}
		for i, f := range findings {
			left := earlier[key(f)]
			n := slices.IndexFunc(left, func(j int) bool {
				return has[i] || r.Findings[j].Severity >= min(f.Severity, config.Warning) && fits(r.Findings[j], f)
			})
			if n >= 0 && !has[i] {
				has[i], taken[left[n]] = true, true
				left[n] = left[0] // most match the first, and this costs nothing then
				earlier[key(f)] = left[1:]
			}
		}
	}
	// Those on lines that the edit left alone choose first, so that of two copies the other is the new one.
	match(r.copiesOf, files.inPlace)
	match(r.copiesOf, func(old, f lint.Finding) bool {
		return !r.Added[f.Location.Path()] || files.isRename(old.Location.File, f.Location.File)
	})
	// A new alias or a ref in place of a name changes the text, and not what is said of it.
	match(func(f lint.Finding) copies { return copies{f.Location.Path(), f.Rule, f.Message} }, func(_, _ lint.Finding) bool { return true })
	// What is said can change too, and so can the file, while the fault is the one that it was.
	match(func(f lint.Finding) copies { return copies{rule: f.Rule, text: f.Label} }, func(old, f lint.Finding) bool {
		return r.isRewritten(old, f, files)
	})
	return has
}

// isRewritten reports whether a finding that has gone is one that has come, in code that was rearranged.
func (r *Revision) isRewritten(old, now lint.Finding, files filePairs) bool {
	was, is, name := old.Location.File, now.Location.File, lastName(old)
	left, wasEdited := r.Edited[was.Path]
	switch {
	case r.Removed[was.Path] && r.Added[is.Path] && files.isRename(was, is):
		return true
	case was.Path == is.Path: // its table has a new schema or source, and no query was added
		return name == lastName(now) && countName(is.Text, name) == countName(was.Text, name)
	case !wasEdited && !r.Removed[was.Path]: // a migration has replaced its view
		return old.Message == now.Message
	}
	// A model has moved and kept its name, or a part of it has become a new one.
	hasLeft := name == lastName(now) && r.Added[is.Path] && countName(left, name) < countName(was.Text, name)
	return hasLeft && (path.Base(was.Path) == path.Base(is.Path) || source.IsMostlyFrom(is.Text, was.Text))
}

// lastName returns the last name in the text that a finding points at, as orders is in source('app', 'orders').
func lastName(f lint.Finding) (last string) {
	for name := range names(f.Location.Text()) {
		last = name
	}
	return last
}

func countName(text, name string) (n int) {
	for other := range names(text) {
		if other == name {
			n++
		}
	}
	return n
}

func names(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// copies names the findings that can stand for each other.
type copies struct{ path, rule, text string }

func (r *Revision) copiesOf(f lint.Finding) copies {
	if file := f.Location.Path(); !r.Added[file] && !r.Removed[file] {
		text, _, _ := strings.Cut(f.Fingerprint, "-") // the rest counts the copies above it
		return copies{file, f.Rule, text}
	}
	return copies{text: likeness(f)}
}

// HasGap reports whether the revision has a gap for the same reason in the same file.
func (r *Revision) HasGap(gap facts.Gap) bool {
	return slices.ContainsFunc(r.Gaps, func(old facts.Gap) bool {
		moved := r.Removed[old.Location.Path()] && r.Added[gap.Location.Path()]
		return old.Reason == gap.Reason &&
			(old.Location.Path() == gap.Location.Path() || moved && source.Similar(old.Location.File.Text, gap.Location.File.Text))
	})
}

// likeness stands in for a fingerprint across a rename, which renames the model
// and so can change the fingerprint.
func likeness(f lint.Finding) string {
	return f.Rule + " " + strings.ToLower(strings.Join(strings.Fields(f.Location.Text()), ""))
}

// filePairs remembers how pairs of files compare.
type filePairs struct {
	similar map[[2]*facts.File]bool
	changes map[[2]*facts.File]source.LineChanges
}

func (p filePairs) isRename(old, now *facts.File) bool {
	pair := [2]*facts.File{old, now}
	if _, known := p.similar[pair]; !known {
		p.similar[pair] = source.Similar(old.Text, now.Text)
	}
	return p.similar[pair]
}

// inPlace reports whether two findings are at one place in a line that has not changed.
func (p filePairs) inPlace(old, now lint.Finding) bool {
	if !now.Location.IsValid() || old.Location.Path() != now.Location.Path() {
		return false
	}
	pair := [2]*facts.File{old.Location.File, now.Location.File}
	if _, known := p.changes[pair]; !known {
		p.changes[pair] = source.CompareLines(pair[0].Text, pair[1].Text)
	}
	start, kept := p.changes[pair].Follow(old.Location.Start)
	return kept && start == now.Location.Start
}
