package ast

// An Expr is an expression.
type Expr interface {
	Node
	expr()
}

// A Column is a dotted name in an expression. Which parts are the table, the
// column and its fields is not known until names are resolved.
type Column struct{ Name }

// A Star is * or t.*, with its modifiers.
type Star struct {
	Span
	Of      Expr    // nil, a *Column for t.*, or the struct that is expanded
	Except  []Ident // EXCEPT or EXCLUDE
	Replace []Item
	Rename  []Item // each Expr is a *Column
	Pattern bool   // ILIKE or COLUMNS(...) selects only some of the columns
}

// A LiteralKind is the type of a literal.
type LiteralKind uint8

// The kinds of literal.
const (
	Null    LiteralKind = iota
	Bool                // Value is "true" or "false"
	Number              // Value is as written
	String              // Value has no quotes or escapes
	Keyword             // a word that is no column, such as DEFAULT or the day in dateadd(day, 1, x)
)

// A Literal is a constant. A typed literal such as DATE '2020-01-01' or
// INTERVAL '1' DAY is a [Cast] of one.
type Literal struct {
	Span
	Kind  LiteralKind
	Value string
}

// A Param is a bind parameter or a variable, such as $1, :name, ? or @total.
type Param struct{ Span }

// A Hole is a [HoleMark] that stands alone as an expression.
type Hole struct{ Span }

// A Paren is an expression in brackets.
type Paren struct {
	Span
	X Expr
}

// A Unary applies a prefix operator: "not", "-", "+", "~" or a dialect's own.
type Unary struct {
	Span
	Op string
	X  Expr
}

// A Binary applies an infix operator, in lower case with single spaces.
//
// Operators with several spellings have one: "<>" also stands for !=, "=" for
// ==, "is not distinct from" for <=>, and "and" and "or" for MySQL's && and ||.
// The tests IS [NOT] NULL, TRUE and FALSE are "is" and "is not" with a [Literal]
// on the right. Negated words keep their "not", as in "not like".
type Binary struct {
	Span
	Op   string
	X, Y Expr
}

// In tests membership of a list or of a subquery's rows. It also stands for
// = ANY (subquery) and <> ALL (subquery).
type In struct {
	Span
	X     Expr
	Not   bool
	List  []Expr // IN UNNEST(a) has the call as its only entry
	Query *Query
}

// Between tests a range.
type Between struct {
	Span
	X         Expr
	Not       bool
	Low, High Expr
}

// A Case is a CASE expression. Operand is nil in the searched form.
type Case struct {
	Span
	Operand Expr
	Whens   []When
	Else    Expr
}

// A When is one branch of a [Case].
type When struct{ Cond, Then Expr }

// A Cast converts a value, in any spelling: CAST, TRY_CAST, ::, CONVERT.
type Cast struct {
	Span
	X    Expr
	Type string // in lower case, such as "numeric(10,2)"
}

// A Call applies a function. Keyword forms such as EXTRACT(year FROM x) and
// CURRENT_DATE are calls, and so are constructors, named "array", "struct",
// "map" and "row".
type Call struct {
	Span
	Name     Name
	Args     []Arg
	Distinct bool
	OrderBy  []Order // among the arguments, or WITHIN GROUP
	Limit    Expr
	Filter   Expr // FILTER (WHERE ...)
	Over     *Window
}

// An Arg is an argument, with its name if it is written name => x or x AS name.
type Arg struct {
	Name  Ident
	Value Expr
}

// A Window is a window specification, without its frame.
type Window struct {
	Span
	Name        Ident // the name that a WINDOW clause gives it
	Base        Ident // the named window that it builds on
	PartitionBy []Expr
	OrderBy     []Order
}

// A SubqueryKind says how an expression uses a subquery's rows.
type SubqueryKind uint8

// The uses of a subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	Array // ARRAY(subquery), or the rows under a quantifier such as > ALL
)

// A Subquery is a query used as an expression.
type Subquery struct {
	Span
	Kind  SubqueryKind
	Query *Query
}

// A Field selects one named part of a value: f(x).name, x:name, x['name'] or
// x ->> 'name'. A longer path nests.
type Field struct {
	Span
	X    Expr
	Name Ident
}

// An Index selects an element by position, or a slice by its bounds.
type Index struct {
	Span
	X       Expr
	Indexes []Expr
}

// A Lambda is an anonymous function, as in x -> x + 1.
type Lambda struct {
	Span
	Params []Ident
	Body   Expr
}

func (*Column) expr()   {}
func (*Star) expr()     {}
func (*Literal) expr()  {}
func (*Param) expr()    {}
func (*Hole) expr()     {}
func (*Paren) expr()    {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*In) expr()       {}
func (*Between) expr()  {}
func (*Case) expr()     {}
func (*Cast) expr()     {}
func (*Call) expr()     {}
func (*Subquery) expr() {}
func (*Field) expr()    {}
func (*Index) expr()    {}
func (*Lambda) expr()   {}
func (*Unknown) expr()  {}
