package ast

// Inspect visits node and, wherever visit returns true, the nodes inside it,
// parents first. It visits every [Stmt], [Body], [TableExpr] and [Expr],
// [*Unknown] ones included, and each [*CTE] and [*Window]. It never visits nil.
//
// Text that several statements share, such as the source of an insert into
// several tables, is visited once for each.
func Inspect(node Node, visit func(Node) bool) { inspector(visit).node(node) }

type inspector func(Node) bool

func (v inspector) node(node Node) {
	if node == nil || !v(node) {
		return
	}
	switch n := node.(type) {
	case *Query:
		each(v, n.With)
		v.node(n.Body)
		v.orders(n.OrderBy)
		v.node(n.Limit)
		each(v, n.Unread)
	case *CTE:
		v.node(n.Stmt)
	case *Window:
		each(v, n.PartitionBy)
		v.orders(n.OrderBy)
	case Expr:
		v.expr(n)
	case Body:
		v.body(n)
	case TableExpr:
		v.table(n)
	case Stmt:
		v.stmt(n)
	}
}

func (v inspector) expr(expr Expr) {
	switch x := expr.(type) {
	case *Star:
		v.node(x.Of)
		v.items(x.Replace)
		v.items(x.Rename)
	case *Paren:
		v.node(x.X)
	case *Unary:
		v.node(x.X)
	case *Binary:
		v.node(x.X)
		v.node(x.Y)
	case *In:
		v.node(x.X)
		each(v, x.List)
		optional(v, x.Query)
	case *Between:
		v.node(x.X)
		v.node(x.Low)
		v.node(x.High)
	case *Case:
		v.node(x.Operand)
		for _, when := range x.Whens {
			v.node(when.Cond)
			v.node(when.Then)
		}
		v.node(x.Else)
	case *Cast:
		v.node(x.X)
	case *Call:
		for _, arg := range x.Args {
			v.node(arg.Value)
		}
		v.orders(x.OrderBy)
		v.node(x.Limit)
		v.node(x.Filter)
		optional(v, x.Over)
	case *Subquery:
		optional(v, x.Query)
	case *Field:
		v.node(x.X)
	case *Index:
		v.node(x.X)
		each(v, x.Indexes)
	case *Lambda:
		v.node(x.Body)
	}
}

func (v inspector) body(body Body) {
	switch b := body.(type) {
	case *Select:
		each(v, b.DistinctOn)
		v.items(b.Items)
		v.node(b.From)
		v.node(b.Where)
		each(v, b.ConnectBy)
		each(v, b.GroupBy)
		v.node(b.Having)
		each(v, b.Windows)
		v.node(b.Qualify)
		each(v, b.Unread)
	case *SetOp:
		v.node(b.Left)
		v.node(b.Right)
	case *Values:
		for _, row := range b.Rows {
			each(v, row)
		}
	}
}

func (v inspector) table(table TableExpr) {
	switch t := table.(type) {
	case *Derived:
		optional(v, t.Query)
	case *TableFunc:
		optional(v, t.Call)
	case *Join:
		v.node(t.Left)
		v.node(t.Right)
		v.node(t.On)
	case *Reshape:
		v.node(t.Input)
		v.items(t.Values)
		each(v, t.Keys)
		v.items(t.In)
		each(v, t.Groups)
	}
}

func (v inspector) stmt(stmt Stmt) {
	switch s := stmt.(type) {
	case *Insert:
		each(v, s.With)
		optional(v, s.Source)
		v.assignments(s.Upsert)
		v.items(s.Returning)
	case *Update:
		each(v, s.With)
		optional(v, s.Table)
		v.assignments(s.Set)
		v.node(s.From)
		v.node(s.Where)
		v.items(s.Returning)
	case *Delete:
		each(v, s.With)
		optional(v, s.Table)
		v.node(s.Using)
		v.node(s.Where)
		v.items(s.Returning)
	case *Merge:
		each(v, s.With)
		optional(v, s.Table)
		v.node(s.Source)
		v.node(s.On)
		for _, action := range s.Actions {
			v.node(action.Cond)
			v.assignments(action.Set)
		}
	case *CreateTable:
		optional(v, s.As)
	case *CreateView:
		optional(v, s.As)
	case *Block:
		each(v, s.Exprs)
		each(v, s.Stmts)
	}
}

func (v inspector) items(items []Item) {
	for _, item := range items {
		v.node(item.Expr)
	}
}

func (v inspector) orders(orders []Order) {
	for _, order := range orders {
		v.node(order.Expr)
	}
}

func (v inspector) assignments(set []Assignment) {
	for _, assignment := range set {
		v.node(assignment.Value)
	}
}

func each[N Node](v inspector, nodes []N) {
	for _, node := range nodes {
		v.node(node)
	}
}

// optional keeps a nil pointer from becoming a Node that is not nil.
func optional[N interface {
	Node
	comparable
}](v inspector, node N) {
	var absent N
	if node != absent {
		v.node(node)
	}
}
