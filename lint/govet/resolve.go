package govet

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/tombcheck/tombcheck/internal/source"
	sql "github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// maxParts bounds a query, since variables that are each twice the last grow without end.
const maxParts = 100_000

var errNotConstant = errors.New("this SQL is not constant, so it is not checked")

// A resolver finds the text of a package's string expressions.
type resolver struct {
	*files
	dir string
	// values holds the constants, and the variables that never change.
	values map[types.Object]value
	// uses counts the uses of each name, and wholeUses those as the whole SQL of a call.
	uses, wholeUses map[types.Object]int
	embedded        map[string]*facts.File // by absolute path
}

// A value is what a name is declared to be.
type value struct {
	name  *ast.Ident
	expr  ast.Expr
	embed string // the argument of go:embed, in place of expr
}

func newResolver(f *files, dir string, calls []call) *resolver {
	r := &resolver{
		files: f, dir: dir, values: map[types.Object]value{},
		uses: map[types.Object]int{}, wholeUses: map[types.Object]int{}, embedded: map[string]*facts.File{},
	}
	var changed []ast.Expr
	for _, file := range f.Files {
		for node := range ast.Preorder(file) {
			changed = append(changed, r.declare(node)...)
		}
	}
	for _, expr := range changed {
		delete(r.values, r.used(expr))
	}
	for _, object := range f.TypesInfo.Uses {
		r.uses[object]++
	}
	for _, c := range calls {
		r.wholeUses[r.used(c.sql)]++
	}
	return r
}

// declare records the values that a node gives to new names, and returns what it may change.
func (r *resolver) declare(node ast.Node) (changed []ast.Expr) {
	// With one value for several names, the first gets the call's first result.
	define := func(name *ast.Ident, i int, exprs []ast.Expr) {
		if object := r.TypesInfo.Defs[name]; object != nil && i < len(exprs) {
			r.values[object] = value{name: name, expr: exprs[i]}
		}
	}
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				for i, name := range spec.Names {
					define(name, i, spec.Values)
				}
				if pattern := embedPattern(node.Doc, spec.Doc); pattern != "" {
					r.values[r.TypesInfo.Defs[spec.Names[0]]] = value{name: spec.Names[0], embed: pattern}
				}
			}
		}
	case *ast.AssignStmt:
		for i, left := range node.Lhs {
			if name, ok := left.(*ast.Ident); ok {
				define(name, i, node.Rhs)
			}
		}
		return node.Lhs
	case *ast.RangeStmt:
		return []ast.Expr{node.Key, node.Value}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return []ast.Expr{node.X}
		}
	}
	return nil
}

// used returns the object that an expression names, or nil.
func (r *resolver) used(expr ast.Expr) types.Object {
	name, _ := ast.Unparen(expr).(*ast.Ident)
	return r.TypesInfo.Uses[name]
}

// query returns the SQL of a call. It returns nil for SQL that has been through
// a function such as sqlx.In or Rebind, and is checked there.
func (r *resolver) query(c call) (*query, error) {
	expr := c.sql
	if v, ok := r.values[r.used(expr)]; ok {
		expr = v.expr
	}
	if inner, ok := ast.Unparen(expr).(*ast.CallExpr); ok && sqlArgument(r.Pass, inner) != nil {
		return nil, nil
	}
	b := &builder{resolver: r}
	b.sites = append(b.sites, r.location(c))
	if err := b.add(c.sql, true); err != nil {
		return nil, err
	}
	b.sql = b.text.Text()
	return &b.query, nil
}

// A builder puts one query together.
type builder struct {
	*resolver
	query
	text  source.Builder
	parts int
}

// add appends the value of an expression. Own says that nothing else is made of it.
func (b *builder) add(expr ast.Expr, own bool) error {
	if b.parts++; b.parts > maxParts || b.text.Len() > source.MaxFileSize {
		return fmt.Errorf("this SQL has more than %d parts or %d MiB, so it is not checked", maxParts, source.MaxFileSize>>20)
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if expr.Kind == token.STRING {
			b.addLiteral(expr, own)
			return nil
		}
	case *ast.BinaryExpr:
		if err := b.add(expr.X, own); err != nil {
			return err
		}
		return b.add(expr.Y, own)
	case *ast.Ident:
		if v, ok := b.values[b.used(expr)]; ok {
			return b.addName(expr, v, own)
		}
	case *ast.CallExpr:
		if b.TypesInfo.Types[expr.Fun].IsType() && isText(b.TypesInfo.TypeOf(expr.Args[0])) {
			return b.add(expr.Args[0], own)
		}
		if name, ok := b.embeddedName(expr); ok {
			return b.addFile(name)
		}
	}
	if value := b.TypesInfo.Types[expr].Value; value != nil && value.Kind() == constant.String {
		b.text.Write(constant.StringVal(value), source.Origin{At: b.location(expr)})
		return nil
	}
	return errNotConstant
}

func (b *builder) addLiteral(expr *ast.BasicLit, own bool) {
	start := b.text.Len()
	b.sites = append(b.sites, b.location(expr))
	b.text.Append(unquote(b.location(expr)))
	if own && b.text.Len() > start {
		b.literals = append(b.literals, literal{sql.Span{Start: start, End: b.text.Len()}, expr.Value[0] == '`'})
	}
}

// addName appends a name's value. A fix that suits this query could break another
// that is built on the same name, so such a value is not the query's own.
func (b *builder) addName(use *ast.Ident, v value, own bool) error {
	b.sites = append(b.sites, b.location(v.name))
	if v.embed != "" {
		return b.addMatch(v.embed)
	}
	object := b.used(use)
	shared := b.uses[object] > max(b.wholeUses[object], 1)
	exported := object.Exported() && object.Parent() == b.Pkg.Scope()
	return b.add(v.expr, own && !shared && !exported)
}

// isText reports whether a type is a string or a slice of bytes.
func isText(t types.Type) bool {
	return isString(t) || types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}
