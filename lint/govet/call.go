package govet

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// A call hands SQL to a database library.
type call struct {
	*ast.CallExpr
	sql ast.Expr
}

// findCalls passes over test files, which look at deleted rows on purpose.
func findCalls(pass *analysis.Pass) []call {
	var calls []call
	for _, file := range pass.Files {
		if strings.HasSuffix(pass.Fset.Position(file.Package).Filename, "_test.go") {
			continue
		}
		for node := range ast.Preorder(file) {
			if expr, ok := node.(*ast.CallExpr); ok {
				if sql := sqlArgument(pass, expr); sql != nil {
					calls = append(calls, call{expr, sql})
				}
			}
		}
	}
	return calls
}

// sqlArgument returns the argument of a call that is SQL, or nil.
func sqlArgument(pass *analysis.Pass, expr *ast.CallExpr) ast.Expr {
	info := pass.TypesInfo
	fun := info.Types[expr.Fun]
	if !fun.IsValue() {
		return nil
	}
	signature, ok := fun.Type.Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	if method, ok := typeutil.Callee(info, expr).(*types.Func); ok {
		signature = cmp.Or(implementation(method, signature, pass.Pkg), signature)
	}
	// The count is short in f(g()).
	if i := sqlParameter(signature); i >= 0 && i < len(expr.Args) && isString(info.TypeOf(expr.Args[i])) {
		return expr.Args[i]
	}
	return nil
}

// implementation returns the signature of a library's method, if the one that is
// called belongs to an interface and has its name and type. Nothing else in
// the type of sqlx's Get or Select shows that it takes SQL.
func implementation(method *types.Func, called *types.Signature, caller *types.Package) *types.Signature {
	receiver := method.Signature().Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) || method.Pkg() == nil {
		return nil
	}
	for _, pkg := range slices.Concat(caller.Imports(), method.Pkg().Imports()) {
		if !isLibrary(pkg) {
			continue
		}
		if db := pkg.Scope().Lookup("DB"); db != nil {
			own, _, _ := types.LookupFieldOrMethod(db.Type(), true, pkg, method.Name())
			if own, ok := own.(*types.Func); ok && types.Identical(own.Signature(), called) {
				return own.Signature()
			}
		}
	}
	return nil
}

// sqlParameter returns the index of the parameter that takes SQL, or -1.
func sqlParameter(signature *types.Signature) int {
	params := slices.Collect(signature.Params().Variables())
	for i, p := range params {
		if isLibrary(p.Pkg()) && isString(p.Type()) && (p.Name() == "query" || p.Name() == "sql") {
			return i
		}
	}
	// A program's own interface or wrapper, such as the DBTX that sqlc generates.
	if signature.Results().Len() == 0 {
		return -1
	}
	at := -1
	switch last := len(params) - 1; libraryType(signature.Results().At(0).Type()) {
	case "Rows", "Row", "Result", "CommandTag":
		if signature.Variadic() {
			at = last - 1
		}
	case "Stmt", "NamedStmt", "StatementDescription":
		at = last
	}
	if at < 0 || !isString(params[at].Type()) {
		return -1
	}
	return at
}

// libraryType returns the name of a database library's type, or of the one that t points to.
func libraryType(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && isLibrary(named.Obj().Pkg()) {
		return named.Obj().Name()
	}
	return ""
}

func isLibrary(pkg *types.Package) bool {
	return pkg != nil && slices.ContainsFunc(
		[]string{"database/sql", "github.com/jmoiron/sqlx", "github.com/jackc/pgx", "github.com/jackc/pgconn"},
		func(library string) bool { return strings.HasPrefix(pkg.Path()+"/", library+"/") })
}

// calleeName returns the full name of the function or method that is called, or "".
func calleeName(info *types.Info, expr *ast.CallExpr) string {
	if callee, ok := typeutil.Callee(info, expr).(*types.Func); ok {
		return callee.FullName()
	}
	return ""
}

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}
