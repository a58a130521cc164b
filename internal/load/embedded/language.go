package embedded

import (
	"path"
	"strings"
)

// A Language is the syntax of a host language, as far as it bears on strings.
type Language struct {
	// Comment starts a comment that runs to the end of the line.
	Comment string
	// quotes are tried in order, so a longer mark comes before its own start.
	quotes []quote

	indents       bool // indentation makes blocks, and there is no /* comment */
	prefixes      bool // letters before a quote make the string raw or formatted
	joinsAdjacent bool // "a" "b" is one string
	patterns      bool // /a/ is a regular expression
	typesFirst    bool // a parameter's name comes after its type
	sharesFolder  bool // a name can be from any file of its package

	family family
}

// A family is the languages whose files can import one another.
type family uint8

const (
	pythonFamily family = iota
	jvmFamily
	scriptFamily
	goFamily
)

// A quote is one way to write a string.
type quote struct {
	mark      string
	multiline bool
	raw       bool   // backslashes are kept
	plain     bool   // a backslash does not even protect the mark
	opener    string // starts an expression, which } ends
	bareNames bool   // $name is an expression too
}

// Python is also the language of notebooks' cells.
func Python() *Language {
	return &Language{Comment: "#", indents: true, prefixes: true, joinsAdjacent: true, quotes: []quote{
		{mark: `"""`, multiline: true}, {mark: `'''`, multiline: true}, {mark: `"`}, {mark: `'`},
	}}
}

// LanguageOf returns the language that a file is named as, or nil.
func LanguageOf(file string) *Language {
	switch strings.ToLower(path.Ext(file)) {
	case ".py":
		return Python()
	case ".java":
		textBlock := quote{mark: `"""`, multiline: true}
		return &Language{Comment: "//", family: jvmFamily, typesFirst: true, quotes: []quote{textBlock, {mark: `"`}, {mark: `'`}}}
	case ".kt", ".kts":
		return &Language{Comment: "//", family: jvmFamily, sharesFolder: true, quotes: []quote{
			{mark: `"""`, multiline: true, raw: true, plain: true, opener: "${", bareNames: true},
			{mark: `"`, opener: "${", bareNames: true},
			{mark: `'`},
		}}
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		template := quote{mark: "`", multiline: true, opener: "${"}
		return &Language{Comment: "//", family: scriptFamily, patterns: true, quotes: []quote{template, {mark: `"`}, {mark: `'`}}}
	case ".go":
		rawString := quote{mark: "`", multiline: true, raw: true, plain: true}
		return &Language{Comment: "//", family: goFamily, sharesFolder: true, quotes: []quote{rawString, {mark: `"`}, {mark: `'`}}}
	}
	return nil
}
