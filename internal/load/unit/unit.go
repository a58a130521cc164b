// Package unit describes what loading and rendering found, in terms that no
// longer depend on a file format. It is all that the later stages see.
package unit

import (
	"context"
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/ast"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Set is everything found under a root, in an order that depends on paths alone.
type Set struct {
	Units []*Unit
	// Hints are queries that never run, and only show which columns their tables have.
	Hints     []*Unit
	Tables    []*Table
	Exposures []Exposure
	// Gaps are in files that hold no unit, such as a broken schema.yml.
	Gaps []facts.Gap
	// Disabled lists the paths of models that are switched off.
	Disabled []string
	// Notices tell the user what was assumed: a dialect and why, a missing package.
	Notices []string
	// SkipsProjects is set if some dbt projects were left out as unrelated.
	SkipsProjects bool
	// Reaches reports whether a file or folder is read, named or not.
	Reaches func(path string) bool
	// Revise is nil unless what was loaded is kept.
	Revise Reviser
}

// Add appends the contents of another set.
func (s *Set) Add(other Set) {
	s.Units = append(s.Units, other.Units...)
	s.Hints = append(s.Hints, other.Hints...)
	s.Tables = append(s.Tables, other.Tables...)
	s.Exposures = append(s.Exposures, other.Exposures...)
	s.Gaps = append(s.Gaps, other.Gaps...)
	s.Disabled = append(s.Disabled, other.Disabled...)
	s.Notices = append(s.Notices, other.Notices...)
}

// A Kind is what a unit is for.
type Kind uint8

// The kinds of unit.
const (
	Script Kind = iota // any statements; also a dbt analysis
	Model              // one query that builds Output; also a snapshot
	BI                 // a query that people look at
	Hint               // one of [Set.Hints]
)

// A Unit is a piece of SQL with a purpose. A file can hold several.
type Unit struct {
	Kind Kind
	Name string
	// Location is the snapshot block, explore or card, or else the start of the file.
	Location facts.Location
	Dialect  ast.Dialect
	// BorrowedDialect says that the dialect is a guess from other files, and not from this one.
	BorrowedDialect bool
	// Output is the table that a Model builds. A BI unit has one if other units read it.
	Output *Table
	// Variants are the forms that the SQL can take. There are none if it could
	// not be rendered, and then Gaps says why.
	Variants []Variant
	Gaps     []facts.Gap
	// Installed marks a unit of an installed package, or of a second path to a file.
	// It is analysed for the sake of its readers, but neither reported on nor counted.
	Installed bool
	// Reload, if set, renders the unit again from another version of its file, with
	// the rest of the project as it was. It returns nil if the unit is now disabled.
	Reload func(context.Context, *source.Tree) *Unit
	// Cited is set if the unit can outlast an edit of a macro that it calls.
	Cited *Cited
	// OpenEnded says that code elsewhere may append to the SQL, which then cannot
	// prove that a filter is missing.
	OpenEnded bool
	// InProgram says that the SQL is made of the strings of a program.
	InProgram bool
	// Frames are the bare names in the SQL that mean a program's data frames, in the order of the file.
	Frames []Frame
	// Chore says that a program's names show the query to serve a clean-up or a one-off job.
	Chore bool
	// Unbuilt says that a script is written as a dbt model, and lies in a project that does not build it.
	Unbuilt bool
	// OffersColumns says that the select list is what people can choose from, not what
	// they see. A column there shows that its table has it, and decides nothing.
	OffersColumns bool
}

// A Frame is a name that a program gives to rows of its own. It hides any table of that
// name from SQL that gives no schema. What was done to the rows is not known.
type Frame struct {
	Name string // in lower case
	// At is the offset in the file at which it gets the name. It holds for the SQL that is written after From.
	At, From int
}

// A Variant is one rendering of a unit.
type Variant struct {
	SQL source.Text
	// Incremental is set if is_incremental() was true. Every incremental model
	// has such a variant, even if its SQL is that of the full build.
	Incremental bool
	Build       facts.Build
	Merge       MergeColumns
	PreHooks    []source.Text
	PostHooks   []source.Text
	// Refs resolves the names that ref, source and this were rendered as, in
	// SQL and in the hooks. A key is the name's parts, unquoted, in lower case
	// and joined by dots. Any other name is looked up as a warehouse name.
	Refs map[string]*Table
}

// MergeColumns limits which columns a MERGE updates in the rows that it matches.
// The names are in lower case, and the zero value is no limit.
type MergeColumns struct {
	Only, Except []string
	// ActsOnUnmatched is set if it also deletes or flags the rows that the query no longer returns.
	ActsOnUnmatched bool
}

// Updates reports whether a column takes its new value.
func (m MergeColumns) Updates(column string) bool {
	return (len(m.Only) == 0 || slices.Contains(m.Only, column)) && !slices.Contains(m.Except, column)
}

// A TableKind says what fills a table.
type TableKind uint8

// The kinds of table.
const (
	// External is filled from outside: a catalog entry, or a ref to a model that is absent.
	External TableKind = iota
	Source             // a dbt source table
	Seed
	Built    // by the unit whose Output it is
	Snapshot // likewise, keeping every version
	Opaque   // built by code that is not SQL, such as a Python model
)

// A Table is a relation that something other than SQL declares.
type Table struct {
	Kind TableKind
	// Name is what the project calls it: a model's name, or source_name.table.
	Name string
	// Database, Schema and Identifier are its name in the warehouse. A part that
	// is not known for certain is empty. With no Identifier, only Refs reach it.
	Database, Schema, Identifier string
	// OnTarget is its fuller name on the one dbt target that users' SQL is written for.
	// Names in SQL are not matched with it, since they can be of another target.
	OnTarget *Address
	// Spelling is as in [facts.Relation].
	Spelling []ast.Ident
	// Location is its entry in YAML, or the start of the file that builds it.
	Location facts.Location
	// Folders are the folders between the project's model path and its file.
	Folders []string
	// Project is the folder of the dbt project that declares it, if one does.
	Project string
	Source  *facts.Source
	// LoadedAt is the column by which dbt checks a source's freshness, in lower case.
	LoadedAt string
	// Columns are the declared ones: all that it has if Complete, else some.
	Columns  []Column
	Complete bool
	// Key is a key that tests declare unique.
	Key []string
	// Relationships are the keys of other tables that its columns are declared to hold.
	Relationships []Relationship
	// Cascading are the columns by which its contract has the warehouse delete its rows with those that they refer to.
	Cascading []string
	// Assertions are the conditions that tests of the whole table require of every row.
	Assertions []string
	// Settings and KeepDeleted come from meta.tombcheck.
	Settings    config.Table
	KeepDeleted bool
	// Conditions come from there too, and Mistakes are what is wrong with such settings.
	Conditions []config.Condition
	Mistakes   []facts.Gap
	// Parents are the tables that an Opaque table is known to read.
	Parents []*Table
}

// An Address is a table's name in a warehouse. A part that is not known is empty.
type Address struct {
	Database, Schema, Identifier string
	// Exact is set if the letter case is the one that the warehouse stores.
	Exact bool
}

// A Relationship says that Column holds values of Key in the table whose Name is To.
type Relationship struct{ Column, To, Key string }

// A Column is a declared column.
type Column struct {
	Name     string
	Type     string // in lower case; empty if not declared
	NotNull  bool   // by a constraint or a not_null test
	Location facts.Location
	Tests    []facts.ColumnTest
	Tag      *Tag // nil if nothing is said of personal data
	// Description is its documentation as written: Jinja in it, such as doc(), is not rendered.
	Description string
	Quoted      bool // the warehouse has Name in just this letter case
	// Default is the SQL of the literal that DDL gives new rows, or is empty.
	Default string
}

// RefDatabase is the first part of the names that ref and this are rendered as.
const RefDatabase = "_ref"

// A Tag is what a column's documentation says of personal data.
type Tag struct {
	Personal     bool   // false if the tag denies it, as contains_pii: false does
	Category     string // if the tag gives one
	Pseudonymous bool
	Masked       bool // a policy hides its values from most readers
}

// An Exposure is a declared use of some tables.
type Exposure struct {
	facts.Exposure
	Reads []*Table
}
