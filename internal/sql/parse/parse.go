// Package parse gives each unit's SQL to the right parser.
package parse

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/engine/memo"
	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/sqlparse"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A Unit is a unit with the syntax trees of its variants.
type Unit struct {
	*unit.Unit
	Parsed []Variant // in the order of Variants
}

// A Variant holds the parsed SQL of a variant and of its hooks.
type Variant struct {
	Main                Script
	PreHooks, PostHooks []Script
}

// A Script is SQL text and its statements.
type Script struct {
	SQL   *source.Text // in its unit
	Stmts []ast.Stmt
	// Again parses the text once more, for those who would rather not keep the statements.
	Again func() []ast.Stmt
}

// Parsers is a choice of parsers. The zero value is the native one alone.
type Parsers struct {
	// Only replaces the native parser.
	Only ast.Parser
	// Fallbacks get the statements that the native parser cannot read in full.
	Fallbacks []ast.Parser
	// Known, if set, holds the trees of earlier runs.
	Known *Trees

	native sqlparse.Parser
	names  string // of the parsers above
}

// Trees holds statements, which no stage changes, by what they were parsed from.
type Trees = memo.Memo[input, []ast.Stmt]

type input struct {
	sql, parsers string
	dialect      ast.Dialect
	worksheet    bool
	borrowed     bool
}

// Units parses the units in parallel.
func Units(ctx context.Context, units []*unit.Unit, parsers Parsers) ([]Unit, error) {
	for _, u := range units {
		if p := parsers.Only; p != nil && len(u.Variants) > 0 && !p.Supports(u.Dialect) {
			return nil, unserved(p, u)
		}
	}
	for _, p := range append([]ast.Parser{parsers.Only}, parsers.Fallbacks...) {
		if parsers.names += ","; p != nil {
			parsers.names += p.Name()
		}
	}
	parsers.native.Scratch = new(sync.Pool)
	parsed := make([]Unit, len(units))
	return parsed, parallel.Each(ctx, len(units), func(i int) { parsed[i] = parsers.unit(units[i]) })
}

func unserved(parser ast.Parser, u *unit.Unit) error {
	if u.Dialect == ast.Generic {
		return fmt.Errorf("the %s parser does not read %s, whose dialect is not known: set the dialect, or use the native parser", parser.Name(), u.Location.Path())
	}
	return fmt.Errorf("the %s parser does not read the %s dialect of %s: use the native parser", parser.Name(), u.Dialect, u.Location.Path())
}

func (p Parsers) unit(u *unit.Unit) Unit {
	p.native.Worksheet, p.native.Borrowed = u.Kind == unit.Script, u.BorrowedDialect
	trees := map[string][]ast.Stmt{} // variants often differ in configuration alone
	script := func(sql *source.Text) Script {
		again := func() []ast.Stmt { return p.parseSafely(sql.String, u.Dialect) }
		if _, done := trees[sql.String]; !done {
			trees[sql.String] = p.Known.Get(input{sql.String, p.names, u.Dialect, p.native.Worksheet, p.native.Borrowed}, again)
		}
		return Script{sql, trees[sql.String], again}
	}
	parsed := Unit{u, make([]Variant, len(u.Variants))}
	for i := range u.Variants {
		v, variant := &u.Variants[i], &parsed.Parsed[i]
		variant.Main = script(&v.SQL)
		for k := range v.PreHooks {
			variant.PreHooks = append(variant.PreHooks, script(&v.PreHooks[k]))
		}
		for k := range v.PostHooks {
			variant.PostHooks = append(variant.PostHooks, script(&v.PostHooks[k]))
		}
	}
	return parsed
}

func (p Parsers) parseSafely(sql string, dialect ast.Dialect) (stmts []ast.Stmt) {
	if err := fault.Catch(func() { stmts = p.parse(sql, dialect) }); err != nil {
		return []ast.Stmt{&ast.Unknown{Span: ast.Span{End: len(sql)}, Reason: err.Error()}}
	}
	return stmts
}

func (p Parsers) parse(sql string, dialect ast.Dialect) []ast.Stmt {
	if p.Only != nil {
		return p.Only.Parse(sql, dialect)
	}
	stmts := p.native.Parse(sql, dialect)
	for _, fallback := range p.Fallbacks {
		if fallback.Supports(dialect) && slices.ContainsFunc(stmts, isUnread) {
			stmts = prefer(stmts, fallback.Parse(sql, dialect))
		}
	}
	return stmts
}

// prefer replaces each statement that was not read in full by the one that
// another parser read in full at the same place.
func prefer(stmts, others []ast.Stmt) []ast.Stmt {
	read := map[int]ast.Stmt{}
	for _, other := range others {
		if !isUnread(other) {
			read[other.Pos().Start] = other
		}
	}
	var merged []ast.Stmt
	covered := 0 // recovery can make several statements of one
	for _, stmt := range stmts {
		if stmt.Pos().End <= covered {
			continue
		}
		if other := read[stmt.Pos().Start]; other != nil && isUnread(stmt) {
			stmt, covered = other, other.Pos().End
		}
		merged = append(merged, stmt)
	}
	return merged
}

func isUnread(stmt ast.Stmt) (unread bool) {
	ast.Inspect(stmt, func(n ast.Node) bool {
		_, unknown := n.(*ast.Unknown)
		unread = unread || unknown
		return !unread
	})
	return unread
}
