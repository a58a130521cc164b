//go:build cgo

package pgquery

import (
	"errors"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	pgparser "github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/parser/internal/retrace"
)

func newParser() (ast.Parser, bool) {
	return retrace.NewParser(retrace.Engine{Name: "pg_query", Dialect: ast.Postgres, Param: "$1", Convert: convert}), true
}

// A converter walks the tree of one statement. It empties the clauses that can
// stand in several places as it converts them.
type converter struct{ *retrace.Reader }

func convert(r *retrace.Reader, text string) ast.Stmt {
	tree, err := pg.Parse(text)
	if syntax, ok := errors.AsType[*pgparser.Error](err); ok {
		characters := []rune(text)
		r.Reject(len(string(characters[:min(max(syntax.Cursorpos-1, 0), len(characters))])), syntax.Message)
		return nil
	} else if err != nil {
		r.Reject(0, "the statement is too deep, or is not valid UTF-8")
		return nil
	}
	if !r.Require(len(tree.Stmts) == 1) {
		return nil
	}
	return converter{r}.stmt(tree.Stmts[0].Stmt)
}

// inspect visits the messages below m, and those below each for which visit returns true.
func inspect(m proto.Message, visit func(proto.Message) bool) {
	child := func(v protoreflect.Value) {
		if m := v.Message().Interface(); visit(m) {
			inspect(m, visit)
		}
	}
	m.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range v.List().Len() {
				child(v.List().Get(i))
			}
		default:
			child(v)
		}
		return true
	})
}

// start returns the least offset in a node, or -1 if the grammar made the node up.
func start(n *pg.Node) int {
	least := -1
	inspect(n, func(m proto.Message) bool {
		if located, ok := m.(interface{ GetLocation() int32 }); ok {
			if at := int(located.GetLocation()); at > 0 && (least < 0 || at < least) {
				least = at
			}
		}
		return true
	})
	return least
}

// inTextOrder sorts nodes by their offsets, and drops those that are not in the text.
func inTextOrder(nodes []*pg.Node) []*pg.Node {
	starts := map[*pg.Node]int{}
	for _, n := range nodes {
		starts[n] = start(n)
	}
	slices.SortFunc(nodes, func(a, b *pg.Node) int { return starts[a] - starts[b] })
	return slices.DeleteFunc(nodes, func(n *pg.Node) bool { return starts[n] < 0 })
}

func items(list *pg.Node) []*pg.Node { return list.GetList().GetItems() }

// last returns the unqualified part of a dotted name.
func last(name []*pg.Node) string {
	if len(name) == 0 {
		return ""
	}
	return name[len(name)-1].GetString_().GetSval()
}
