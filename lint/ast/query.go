package ast

// A Query is a body with the clauses that apply to the whole of it.
type Query struct {
	Span
	With    []*CTE
	Body    Body
	OrderBy []Order
	Limit   Expr       // LIMIT, TOP or FETCH
	Unread  []*Unknown // clauses, and holes between clauses, that were passed over
}

// A CTE is one entry of a WITH clause.
type CTE struct {
	Span
	Name      Ident
	Columns   []Ident
	Recursive bool // the clause says RECURSIVE
	Stmt      Stmt // a *Query, or in Postgres a statement that changes data
}

// A Body is a [*Select], [*SetOp], [*Values], parenthesised [*Query] or [*Unknown].
type Body interface {
	Node
	body()
}

// A Select is one SELECT block. Other spellings, such as TABLE t, DuckDB's
// FROM-first form and each step of a pipe query, are given as a Select too.
type Select struct {
	Span
	Distinct   bool
	DistinctOn []Expr
	AsStruct   bool // SELECT AS STRUCT or AS VALUE
	Items      []Item
	Into       *Name     // SELECT ... INTO a new table
	From       TableExpr // nil without FROM; commas are cross joins
	Where      Expr
	GroupBy    []Expr // ROLLUP, CUBE and GROUPING SETS are calls
	GroupByAll bool
	Having     Expr
	Windows    []*Window // the WINDOW clause
	Qualify    Expr
	ConnectBy  []Expr     // the conditions of START WITH and CONNECT BY
	Unread     []*Unknown // clauses, and holes between clauses, that were passed over
}

// An Item is one entry of a select list.
type Item struct {
	Span
	Expr  Expr
	Alias Ident
}

// An Order is one sort key.
type Order struct {
	Expr Expr
	Desc bool
}

// A SetKind is a set operator.
type SetKind uint8

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// A SetOp combines two bodies.
type SetOp struct {
	Span
	Kind        SetKind
	All         bool
	ByName      bool
	Left, Right Body
}

// Values is a list of literal rows.
type Values struct {
	Span
	Rows [][]Expr
}

func (*Query) body()   {}
func (*Select) body()  {}
func (*SetOp) body()   {}
func (*Values) body()  {}
func (*Unknown) body() {}

// A TableExpr is a [*Table], [*Derived], [*TableFunc], [*Join], [*Reshape] or [*Unknown].
type TableExpr interface {
	Node
	tableExpr()
}

// An Alias names a table expression and, optionally, its columns.
type Alias struct {
	Name    Ident
	Columns []Ident
}

// A Table is a reference to a table, view or CTE. A hole in a table's place is
// a Table whose name holds [HoleMark].
type Table struct {
	Span
	Name  Name
	Alias Alias
}

// Derived is a subquery or VALUES list in FROM. A parenthesised join with an
// alias is given as SELECT * from the join.
type Derived struct {
	Span
	Query   *Query
	Lateral bool // LATERAL, or the right side of APPLY
	Alias   Alias
}

// A TableFunc is a function that yields rows, such as UNNEST, FLATTEN or the
// generator of a LATERAL VIEW. Its arguments can name the tables to its left.
// A staged or external file is a TableFunc with the path as its argument.
type TableFunc struct {
	Span
	Call   *Call
	Alias  Alias
	Offset Ident // WITH OFFSET or AT: the column that holds each element's index
}

// A JoinKind says which rows a join keeps.
type JoinKind uint8

// The kinds of join. OUTER APPLY and an ASOF join that keeps unmatched rows are
// left joins; a right semi or anti join has its sides exchanged.
const (
	InnerJoin JoinKind = iota
	CrossJoin
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// A Join combines two table expressions.
type Join struct {
	Span
	Kind        JoinKind
	Left, Right TableExpr
	On          Expr
	Using       []Ident
	Natural     bool
}

// A ReshapeKind is an operator that rearranges a table.
type ReshapeKind uint8

// The operators that rearrange a table.
const (
	Pivot ReshapeKind = iota
	Unpivot
	MatchRecognize
)

// A Reshape is a PIVOT, UNPIVOT or MATCH_RECOGNIZE.
type Reshape struct {
	Span
	Kind  ReshapeKind
	Input TableExpr
	// Values are what the new columns are made of: a pivot's aggregates, the
	// columns that are unpivoted, or the measures.
	Values []Item
	// Keys are a pivot's FOR columns, or the other expressions of MATCH_RECOGNIZE.
	Keys []Expr
	// In lists a pivot's headings. It is empty if the data decides them.
	In []Item
	// Groups are the only input columns that a pivot keeps, if it lists them.
	Groups []Expr
	// ValueColumns and NameColumn are the columns that an unpivot makes.
	ValueColumns []Ident
	NameColumn   Ident
	Alias        Alias
}

func (*Table) tableExpr()     {}
func (*Derived) tableExpr()   {}
func (*TableFunc) tableExpr() {}
func (*Join) tableExpr()      {}
func (*Reshape) tableExpr()   {}
func (*Unknown) tableExpr()   {}
