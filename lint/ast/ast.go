// Package ast defines the parser-neutral syntax tree of SQL, and the [Parser]
// interface that produces it.
//
// The tree keeps what bears on rows and columns and leaves out the rest, such
// as storage options and hints. Every node has a byte span in the parsed text.
// Syntax that could hide a table, a filter or a column is never dropped: a
// parser that cannot express it returns an [Unknown] node.
//
// Later releases may add node types and fields, so give type switches a default.
package ast

// A Parser turns SQL text into a tree. It is safe for concurrent use.
type Parser interface {
	// Name is the value of the --parser flag that selects this parser.
	Name() string
	// Supports reports whether the parser can be trusted with the dialect.
	Supports(Dialect) bool
	// Parse returns the statements of sql. It does not fail: text that it
	// cannot read becomes an [Unknown] node, and parsing goes on after it.
	Parse(sql string, dialect Dialect) []Stmt
}

// HoleMark stands in SQL text for template output that cannot be known, such as
// the result of a macro that is not installed. It is a private-use character,
// so it can also stand inside a name, a string or a comment.
const HoleMark = "\uE000"

// A Span is a half-open range of bytes in the parsed text.
type Span struct{ Start, End int }

// Pos returns the span itself, so that embedding a Span implements [Node].
func (s Span) Pos() Span { return s }

// A Node is any part of the tree.
type Node interface{ Pos() Span }

// An Ident is one identifier, without its quotes and in the case it was written.
// An absent identifier has an empty Name.
type Ident struct {
	Span
	Name   string
	Quoted bool
}

// A Name is a dotted name. BigQuery's `project.dataset.table` has three parts,
// and the part that T-SQL omits in db..table has an empty name.
type Name struct {
	Span
	Parts []Ident
}

// Last returns the unqualified name, or "" if there is none.
func (n Name) Last() string {
	if len(n.Parts) == 0 {
		return ""
	}
	return n.Parts[len(n.Parts)-1].Name
}

// Unknown is text that was not understood. It can stand for a statement, a
// query body, a table or an expression.
type Unknown struct {
	Span
	Reason string  // for a person, such as `expected ")", found "from"`
	At     int     // the offset at which reading stopped
	Names  []Ident // the identifiers inside the text
}
