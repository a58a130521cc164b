package lint

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// An Ignore is one rule's name in a tombcheck:ignore or tombcheck:ignore-file comment.
type Ignore struct {
	Location facts.Location
	// Rule is empty if the comment names none.
	Rule   string
	Reason string
	// Nearest is Rule if the run or its configuration has a rule of that name.
	// Otherwise it is the name that may have been meant, or empty.
	Nearest string
	// Unused is set if it silenced nothing, though its rule ran and its file has no gap.
	Unused bool
}

type ignore struct {
	Ignore
	line      int  // the line that it covers, or 0 for the whole file
	lastLine  int  // set if it covers the lines after that too
	used      bool // it silenced a finding
	besideGap bool // its file has a gap, which could hide the finding
}

const directive = "tombcheck:ignore"

// An ignoreIndex says of each file that a run has read whether it may have an ignore comment.
type ignoreIndex map[*facts.File]bool

// update returns the index of a tree, and its files that may. It searches only those that are new.
func (earlier ignoreIndex) update(tree *source.Tree) (ignoreIndex, []*facts.File) {
	index := make(ignoreIndex, len(earlier))
	return index, tree.FilesWith(func(file *facts.File) bool {
		has, known := earlier[file]
		index[file] = has || !known && indexFold(file.Text, directive) >= 0
		return index[file]
	})
}

// scanIgnores finds a file's ignore comments. It reads the text that people
// wrote, so the comment syntax of every format works, in any branch of a template.
func scanIgnores(file *facts.File) []*ignore {
	var ignores []*ignore
	nextCode := 0 // a block of comments shares its line of code
	for offset := 0; ; {
		n := indexFold(file.Text[offset:], directive)
		if n < 0 {
			coverStatements(ignores)
			return ignores
		}
		start := offset + n
		number := file.Position(start).Line
		line := file.Line(number)
		offset = max(line.End, start+len(directive))
		code, ok := beforeComment(file.Text[line.Start:start])
		text := withoutCloser(file.Text[start:offset])
		rest, wholeFile := strings.CutPrefix(strings.ToLower(text[len(directive):]), "-file")
		if !ok || rest != "" && !strings.ContainsAny(rest[:1], " \t:") {
			continue
		}
		switch {
		case wholeFile:
			number = 0
		case strings.Trim(code, " \t\"'") == "" || slices.Contains([]string{"# MAGIC", "-- MAGIC", "// MAGIC"}, strings.TrimSpace(code)):
			if nextCode <= number {
				nextCode = nextCodeLine(file, number)
			}
			number = nextCode
		}
		names, _, _ := strings.Cut(rest, ":")
		_, reason, _ := strings.Cut(text[len(directive):], ":")
		at := facts.Location{File: file, Start: start, End: start + len(text)}
		for name := range strings.SplitSeq(names, ",") {
			// Words after the name are a reason that lacks its colon.
			name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
			ignores = append(ignores, &ignore{Ignore: Ignore{Location: at, Rule: name, Reason: strings.TrimSpace(reason)}, line: number})
		}
	}
}

// indexFold is like strings.Index for a lower-case ASCII word, ignoring case.
func indexFold(s, word string) int {
	colon := strings.IndexByte(word, ':')
	for offset := 0; ; offset++ {
		n := strings.IndexByte(s[offset:], ':')
		if n < 0 {
			return -1
		}
		offset += n
		if start := offset - colon; start >= 0 && start+len(word) <= len(s) && strings.EqualFold(s[start:start+len(word)], word) {
			return start
		}
	}
}

// beforeComment returns what stands on a line before the comment that ends it so
// far, and reports whether there is such a comment outside a string.
func beforeComment(prefix string) (code string, ok bool) {
	prefix = strings.TrimRight(prefix, " \t")
	for _, opener := range []string{"<!--", "--", "{#-", "{#", "/*", "//", "#"} {
		if code, ok = strings.CutSuffix(prefix, opener); ok {
			return code, strings.Count(strings.ReplaceAll(code, "''')", ""), "'")%2 == 0 || strings.Contains(code, "--")
		}
	}
	return "", false
}

func withoutCloser(comment string) string {
	for _, closer := range []string{"-#}", "#}", "*/", "-->", `\n"`} {
		comment, _, _ = strings.Cut(comment, closer)
	}
	return strings.TrimRight(comment, " \t")
}

// nextCodeLine returns the first line after n that is not blank or a comment.
func nextCodeLine(file *facts.File, n int) int {
	for last := file.Position(len(file.Text)).Line; n < last; {
		n++
		text := strings.TrimSpace(file.Line(n).Text())
		text = strings.TrimSpace(strings.TrimPrefix(text, "-- MAGIC")) // a notebook keeps code in such comments
		if text != "" && !strings.HasPrefix(text, "--") && (indexFold(text, directive) < 0 || !strings.ContainsAny(text[:1], "#{/")) {
			break
		}
	}
	return n
}

func (ig *ignore) covers(f Finding) bool {
	if ig.Rule != f.Rule {
		return false
	}
	start, end := f.Location.Range()
	return ig.line == 0 || start.Line <= max(ig.line, ig.lastLine) && ig.line <= end.Line
}
