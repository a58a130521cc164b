package ast

// A Stmt is a statement. Its span leaves out the closing semicolon.
type Stmt interface {
	Node
	stmt()
}

// Insert adds rows to a table. An insert into several tables is a [Block] of them.
type Insert struct {
	Span
	With      []*CTE
	Table     Name
	Columns   []Ident
	Source    *Query // nil for DEFAULT VALUES
	Overwrite bool
	Upsert    []Assignment // ON CONFLICT DO UPDATE, or ON DUPLICATE KEY UPDATE
	Returning []Item
}

// An Assignment sets one column. With (a, b) = (subquery), each column has the
// whole subquery as its value.
type Assignment struct {
	Column Name
	Value  Expr
}

// Update changes rows. In T-SQL and MySQL, Table may be an alias that From defines.
type Update struct {
	Span
	With      []*CTE
	Table     *Table
	Set       []Assignment
	From      TableExpr
	Where     Expr
	Returning []Item
}

// Delete removes rows; TRUNCATE is a Delete with no condition. In T-SQL and
// MySQL, Table may be an alias that Using defines.
type Delete struct {
	Span
	With      []*CTE
	Table     *Table
	Using     TableExpr
	Where     Expr
	Returning []Item
}

// Merge applies the rows of a source to a table.
type Merge struct {
	Span
	With    []*CTE
	Table   *Table
	Source  TableExpr
	On      Expr
	Actions []MergeAction
}

// A MergeVerb is what a MERGE does to a row.
type MergeVerb uint8

// The verbs of MERGE.
const (
	MergeNothing MergeVerb = iota
	MergeInsert
	MergeUpdate
	MergeDelete
)

// A MergeAction is one WHEN clause.
type MergeAction struct {
	Span
	Matched  bool
	BySource bool // WHEN NOT MATCHED BY SOURCE
	Cond     Expr
	Verb     MergeVerb
	// Set pairs each column with its value. Column is empty in an INSERT
	// with no column list.
	Set []Assignment
	All bool // UPDATE SET *, INSERT * or INSERT ROW
}

// A ColumnDef declares a column.
type ColumnDef struct {
	Span
	Name       Ident
	Type       string // in lower case; empty if not given
	NotNull    bool
	PrimaryKey bool // alone, or as part of the table's key
}

// CreateTable defines a table by its columns, a query or another table.
type CreateTable struct {
	Span
	Name      Name
	Temporary bool
	Columns   []ColumnDef
	As        *Query
	Like      *Name // LIKE, INHERITS or PARTITION OF: the columns without the rows
	Clone     *Name // CLONE or COPY: the columns and the rows
}

// CreateView defines a view.
type CreateView struct {
	Span
	Name         Name
	Temporary    bool
	Materialized bool
	Columns      []Ident
	As           *Query
}

// AlterTable lists the changes that a statement makes to a table's name and columns.
type AlterTable struct {
	Span
	Name    Name
	Actions []AlterAction
}

// An AlterVerb is a change to a table.
type AlterVerb uint8

// The changes to a table.
const (
	AddColumn AlterVerb = iota
	DropColumn
	RenameColumn
	SetType
	SetNotNull
	DropNotNull
	RenameTable
)

// An AlterAction is one change to a table.
type AlterAction struct {
	Verb    AlterVerb
	Column  ColumnDef
	NewName Name // for RenameColumn and RenameTable
}

// A Block holds the statements inside another: a script block, a branch, a loop,
// a cursor, a task, or the SQL body of a procedure or function.
type Block struct {
	Span
	Stmts []Stmt
	// Exprs are the expressions that the statement itself evaluates, such as
	// the condition of an IF or the value of a SET. They can hold subqueries.
	Exprs []Expr
}

// A Command is a statement that was recognised and that reads no table's rows,
// such as GRANT, DROP or CREATE INDEX.
type Command struct {
	Span
	Verb string // its first word, in lower case
}

func (*Query) stmt()       {}
func (*Insert) stmt()      {}
func (*Update) stmt()      {}
func (*Delete) stmt()      {}
func (*Merge) stmt()       {}
func (*CreateTable) stmt() {}
func (*CreateView) stmt()  {}
func (*AlterTable) stmt()  {}
func (*Block) stmt()       {}
func (*Command) stmt()     {}
func (*Unknown) stmt()     {}
