package report

import (
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
)

// Line returns text as one line that a terminal shows and does not obey.
func Line(text string) string {
	return Block(strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(text))
}

// Block is like [Line], but keeps line ends and tabs.
func Block(text string) string {
	return strings.Map(visible, strings.ReplaceAll(text, "\r\n", "\n"))
}

// visible replaces a character that would move the cursor, start an escape
// sequence or reorder the text around it.
func visible(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r < ' ':
		return '\u2400' + r // its picture, such as ␛
	case r == []rune(ast.HoleMark)[0]:
		return '…'
	case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return unicode.ReplacementChar
	}
	return r
}

// cells returns the number of terminal columns that a character takes.
func cells(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// A Palette colours text, if it is true.
type Palette bool

func (p Palette) paint(text string, attributes ...color.Attribute) string {
	if !p || text == "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor() // whatever the package's global setting says
	return c.Sprint(text)
}

// Bold marks a heading or a name.
func (p Palette) Bold(text string) string { return p.paint(text, color.Bold) }

// Aside marks what surrounds the user's own text.
func (p Palette) Aside(text string) string { return p.paint(text, color.Bold, color.FgBlue) }

// Severity gives text the colour of a severity.
func (p Palette) Severity(s config.Severity, text string) string {
	switch s {
	case config.Error:
		return p.paint(text, color.Bold, color.FgRed)
	case config.Warning:
		return p.paint(text, color.Bold, color.FgYellow)
	default:
		return p.paint(text, color.Bold, color.FgCyan)
	}
}
