package lsp

import (
	"path"
	"regexp"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/load/embedded"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A commentStyle says how to write an ignore comment for one line of a file.
type commentStyle struct {
	opener, closer string
	place          commentPlace
}

type commentPlace int

const (
	above     commentPlace = iota
	behind                 // at the end of the line
	wholeFile              // at the end of the file, since the line is inside a string
	nowhere
)

// ignoreFix returns the edit that silences a finding, or nil if there is none. The
// reason is left empty: unused-suppression then asks for it, where a stand-in
// would pass and be committed.
func (v *view) ignoreFix(f lint.Finding) *lint.Fix {
	if v.analysis.rule(f).ReadsIgnores {
		return nil
	}
	file := f.Location.File
	start, _ := f.Location.Range()
	line := file.Line(start.Line)
	code := line
	code.Start = line.End - len(strings.TrimLeft(line.Text(), " \t"))

	style := styleFor(code, f.Location.Start)
	comment := func(directive string) string {
		return style.opener + " " + directive + " " + f.Rule + ": " + style.closer
	}
	insert := func(where string, offset int, text string) *lint.Fix {
		at := facts.Location{File: file, Start: offset, End: offset}
		return &lint.Fix{Title: "Ignore " + f.Rule + " " + where + ", with a reason", Edits: []lint.Edit{{Location: at, NewText: text}}}
	}
	switch style.place {
	case above:
		return insert("here", line.Start, file.Text[line.Start:code.Start]+comment("tombcheck:ignore")+"\n")
	case behind:
		return insert("here", line.End, " "+comment("tombcheck:ignore"))
	case wholeFile:
		text := comment("tombcheck:ignore-file") + "\n"
		if !strings.HasSuffix(file.Text, "\n") {
			text = "\n" + text
		}
		return insert("in this file", len(file.Text), text)
	default:
		return nil
	}
}

// styleFor chooses the style for the finding at an offset in a line, which is given
// without its indentation. Most formats are one language inside another, and what
// counts is the one in which the line starts.
func styleFor(line facts.Location, offset int) commentStyle {
	before, text := line.File.Text[:line.Start], line.Text()
	sql := commentStyle{opener: "--"}
	if program := embedded.ProgramOf(line.File); program != nil && !program.InString(line.Start) && !strings.HasPrefix(text, "# MAGIC") {
		if strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), `\`) {
			return commentStyle{opener: program.Comment, place: wholeFile} // a comment would end the continued line
		}
		return commentStyle{opener: program.Comment}
	}
	switch strings.ToLower(path.Ext(line.Path())) {
	case ".yml", ".yaml":
		return yamlStyle(line)
	case ".lkml":
		// What follows a key of SQL is SQL, up to the next ;;.
		if !regexp.MustCompile(`(?m)^[^#\n]*\bsql\w*\s*:`).MatchString(before[strings.LastIndex(before, ";;")+1:]) {
			return commentStyle{opener: "#"}
		}
	case ".twb", ".tds":
		if strings.HasPrefix(text, "<") {
			return commentStyle{opener: "<!--", closer: " -->"}
		}
	case ".sqlx":
		if inSQLXBlock(before) {
			return commentStyle{opener: "//"}
		}
	case ".ipynb":
		// Only a line of a %%sql cell, in a list that has one line to a string.
		if !regexp.MustCompile(`^"[^%](?:[^"\\]|\\[^n])*(?:\\n)?",?$`).MatchString(text) {
			return commentStyle{place: nowhere}
		}
		return commentStyle{opener: `"--`, closer: `\n",`}
	case ".csv", ".json":
		return commentStyle{place: nowhere}
	}
	switch lead := line.File.Text[line.Start:max(offset, line.Start)]; {
	case regexp.MustCompile(`^(#|--|//)\sMAGIC\b`).MatchString(text):
		sql.place = behind // a Databricks cell has no other lines
		languages := regexp.MustCompile(`\sMAGIC\s+%+(\w+)`).FindAllStringSubmatch(line.File.Text[:line.End], -1)
		if len(languages) > 0 && !strings.EqualFold(languages[len(languages)-1][1], "sql") {
			sql.place = nowhere // the line can end in Python, or in a string of it
		}
	case strings.Contains(line.File.Text, "endmacro") || strings.HasPrefix(text, "{{-") || strings.HasPrefix(text, "{%-"):
		// Jinja can trim the line end from a SQL comment, which then swallows the code.
		return commentStyle{opener: "{#", closer: " #}"}
	case strings.Count(lead, "'")%2 == 1 && strings.Count(text, "'")%2 == 1 && strings.EqualFold(path.Ext(line.Path()), ".sql"):
		sql.place = wholeFile
	}
	return sql
}

// inSQLXBlock reports whether a text ends inside a config or js block.
func inSQLXBlock(text string) bool {
	blocks := regexp.MustCompile(`(?m)^(config|js)\s*\{`).FindAllStringIndex(text, -1)
	if len(blocks) == 0 {
		return false
	}
	depth := 0
	for _, c := range text[blocks[len(blocks)-1][0]:] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return false
			}
		}
	}
	return true
}

func yamlStyle(line facts.Location) commentStyle {
	if strings.Contains(strings.ToLower(line.Text()), `"rawsql"`) { // a dashboard's JSON has no comments
		return commentStyle{opener: "#", place: wholeFile}
	}
	pending, _ := yamlmap.ParseAll(line.File) // a file with a finding can be read
	for i := 0; i < len(pending); i++ {
		node := pending[i]
		at := node.Location()
		if line.Start < at.Start || at.End < line.Start {
			continue
		}
		pending = append(pending, node.Items()...)
		for _, e := range node.Entries() {
			pending = append(pending, e.Value)
		}
		if node.Kind() != yamlmap.Scalar {
			continue
		}
		switch header := regexp.MustCompile(`([|>])[-+\d]*[ \t]*(#.*)?\s*\z`).FindStringSubmatch(line.File.Text[:at.Start]); {
		case header != nil && header[1] == "|":
			return commentStyle{opener: "--"}
		case header != nil: // its lines are folded into one
			return commentStyle{opener: "/*", closer: " */"}
		case at.Start < line.Start:
			return commentStyle{opener: "#", place: wholeFile}
		}
	}
	return commentStyle{opener: "#"}
}
