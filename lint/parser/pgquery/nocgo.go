//go:build !cgo

package pgquery

import "github.com/tombcheck/tombcheck/lint/ast"

func newParser() (ast.Parser, bool) { return nil, false }
