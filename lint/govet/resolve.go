package govet

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// A resolver finds the text of a package's string expressions.
type resolver struct {
	*files
	dir string
	// values holds the constants, and the variables that never change.
	values map[types.Object]value
	// uses counts the uses of each name, and wholeUses those as the whole SQL of a call.
	uses, wholeUses map[types.Object]int
	rebinds         map[*ast.CallExpr]bool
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
		uses: map[types.Object]int{}, wholeUses: map[types.Object]int{},
		rebinds: map[*ast.CallExpr]bool{}, embedded: map[string]*facts.File{},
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
		if call, ok := node.Rhs[0].(*ast.CallExpr); ok {
			// In q = db.Rebind(q), only the placeholders change.
			if object := r.used(node.Lhs[0]); object != nil && object == r.used(sqlArgument(r.Pass, call)) {
				r.rebinds[call] = true
				r.wholeUses[object]++
				return node.Lhs[1:]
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

// query returns the SQL of a call. SQL that goes through a function such as sqlx.In
// or Rebind is in two calls, and one of them gives nil.
func (r *resolver) query(c call) (*query, error) {
	expr := c.sql
	if v, ok := r.values[r.used(expr)]; ok {
		expr = v.expr
	}
	if inner, ok := ast.Unparen(expr).(*ast.CallExpr); r.rebinds[c.CallExpr] || ok && sqlArgument(r.Pass, inner) != nil {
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
