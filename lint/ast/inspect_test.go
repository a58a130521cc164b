package ast_test

import (
	"reflect"
	"testing"

	"github.com/tombcheck/tombcheck/lint/ast"
)

// fill puts a new Unknown in every place under v that can hold a node, and
// returns how many it made.
func fill(v reflect.Value, depth int) int {
	unknown := reflect.ValueOf(&ast.Unknown{})
	switch kind := v.Kind(); {
	case unknown.Type().AssignableTo(v.Type()):
		v.Set(unknown)
		return 1
	case kind == reflect.Pointer && depth > 0:
		v.Set(reflect.New(v.Type().Elem()))
		return fill(v.Elem(), depth-1)
	case kind == reflect.Slice && (depth > 0 || v.Type().Elem().Kind() != reflect.Pointer):
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return fill(v.Index(0), depth)
	case kind == reflect.Struct:
		n := 0
		for _, field := range v.Fields() {
			n += fill(field, depth)
		}
		return n
	}
	return 0
}

// TestInspectReachesEveryField fails when a node gains a field that Inspect misses.
func TestInspectReachesEveryField(t *testing.T) {
	nodes := []ast.Node{
		&ast.Star{}, &ast.Paren{}, &ast.Unary{}, &ast.Binary{}, &ast.In{}, &ast.Between{}, &ast.Case{}, &ast.Cast{}, &ast.Call{},
		&ast.Subquery{}, &ast.Field{}, &ast.Index{}, &ast.Lambda{}, &ast.Window{},
		&ast.Query{}, &ast.CTE{}, &ast.Select{}, &ast.SetOp{}, &ast.Values{},
		&ast.Derived{}, &ast.TableFunc{}, &ast.Join{}, &ast.Reshape{},
		&ast.Insert{}, &ast.Update{}, &ast.Delete{}, &ast.Merge{}, &ast.CreateTable{}, &ast.CreateView{}, &ast.Block{},
	}
	for _, node := range nodes {
		want, got := fill(reflect.ValueOf(node).Elem(), 1), 0
		ast.Inspect(node, func(n ast.Node) bool {
			if reflect.ValueOf(n).IsNil() {
				t.Errorf("%T: visited a nil %T", node, n)
				return false
			}
			if _, ok := n.(*ast.Unknown); ok {
				got++
			}
			return true
		})
		if got != want || want == 0 {
			t.Errorf("%T: visited %d of %d children", node, got, want)
		}
	}
}

func TestInspectSkipsChildrenOnFalse(t *testing.T) {
	visits := 0
	ast.Inspect(&ast.Paren{X: &ast.Hole{}}, func(ast.Node) bool {
		visits++
		return false
	})
	if visits != 1 {
		t.Errorf("got %d visits, want 1", visits)
	}
}
