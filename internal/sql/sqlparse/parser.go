// Package sqlparse is the native SQL parser: one recursive-descent grammar for
// every dialect.
//
// The grammar accepts any dialect's syntax wherever that is unambiguous, since
// its job is to read SQL and not to validate it. The table in dialect.go settles
// the places where dialects give the same text different meanings.
//
// Errors are sticky. The first one moves the cursor to the end of the input, so
// that every loop ends and no grammar rule has to check for it. The nearest
// recovery point (see recover.go) then replaces what it was reading with an
// [ast.Unknown]. The parser looks ahead but never backtracks.
package sqlparse

import (
	"math"
	"sync"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// Parser is the native parser. Its zero value is ready to use.
type Parser struct {
	// Scratch, if set, lets one call of Parse reuse the working memory of another.
	Scratch *sync.Pool
	// Worksheet says that people run the statements one at a time, so one that starts
	// a line needs no semicolon before it.
	Worksheet bool
	// Borrowed says that the dialect is only that of other files. Text with syntax errors
	// in it is read as [ast.Generic] if it then has none.
	Borrowed bool
}

// Name returns "native".
func (Parser) Name() string { return "native" }

// Supports reports true for every dialect.
func (Parser) Supports(ast.Dialect) bool { return true }

// Parse returns the statements of sql. If the dialect is [ast.Generic] and the
// text has syntax errors, a dialect that loses far less of it is used instead.
func (n Parser) Parse(sql string, dialect ast.Dialect) []ast.Stmt {
	if len(sql) > math.MaxInt32 {
		return []ast.Stmt{&ast.Unknown{Span: ast.Span{End: len(sql)}, Reason: "the text is larger than the limit of 2 GiB"}}
	}
	p := newParser(sql, syntaxOf(dialect), n.spareTokens())
	if n.Scratch != nil {
		defer n.Scratch.Put(new(p.toks))
	}
	p.worksheet = n.Worksheet
	stmts := p.script()
	if n.Borrowed {
		if other := p.asAnotherDialect(); other != nil {
			return other
		}
	}
	if dialect != ast.Generic || p.hitLimit {
		return stmts
	}
	for _, d := range fallbackDialects {
		if p.lost == 0 {
			break
		}
		trial := newParser(sql, syntaxOf(d), nil)
		trial.trial, trial.budget, trial.worksheet = true, p.lost/2, n.Worksheet
		if alternative := trial.script(); trial.err == nil && trial.lost <= trial.budget {
			p, stmts = trial, alternative
		}
	}
	return stmts
}

func (n Parser) spareTokens() []token {
	if n.Scratch != nil {
		if spare, ok := n.Scratch.Get().(*[]token); ok {
			return *spare
		}
	}
	return nil
}

type parser struct {
	syntax
	src   string
	lower string // src with its ASCII letters in lower case
	base  int    // the offset of src in the whole text, when src is a quoted body
	toks  []token

	pos  int    // the index of the current token
	text string // its text in lower case; quotes keep a name from matching a keyword

	err      *failure
	lost     int  // how many bytes syntax errors have cost
	trial    bool // give up once that is over budget
	budget   int
	hitLimit bool           // some statement was too deep
	unread   []*ast.Unknown // passed over, and not yet claimed by a node
	stored   []int          // the strings that were read as SQL which a variable holds

	withValues map[string]*withValue // by name, the latest

	depth  int // how many nested constructs are open
	height int // an upper bound on the height of the tree that the innermost one has built

	worksheet  bool // as in Parser
	spliced    bool // the text is dynamic SQL, with fillers
	inRoutine  bool // INTO names variables, and BEGIN opens a block
	inLoopHead bool // LOOP and DO end a query
	colonEnds  bool // a colon ends the expression, as in a slice or an object

	idents  slab[ast.Ident]
	columns slab[ast.Column]
}

func newParser(src string, syn syntax, spare []token) *parser {
	p := &parser{syntax: syn, src: src, lower: lowerASCII(src)}
	p.toks = lex(src, p.lower, syn, spare)
	p.seek(0)
	return p
}

// A slab allocates the commonest nodes in batches.
type slab[T any] struct{ free []T }

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.free = make([]T, max(n, 32))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
