package facts

import (
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A Role is what a table's rows do for a query.
type Role uint8

// The roles.
const (
	Drives  Role = iota // they become the output's rows
	Decides             // they decide which rows are output, or are counted or summed
	Lookup              // they only supply attributes, on the optional side of a join
)

// A Fate is what a query does with a marker's deleted or superseded rows.
type Fate uint8

// The fates.
const (
	// Removed rows do not reach the output; a filter here or upstream drops them.
	Removed Fate = iota
	// Carried rows reach it, with a column that tells them apart.
	Carried
	// Decided rows reach it as the author chose, here or upstream.
	Decided
	// Lost rows reach it, and from here on nothing tells them apart.
	Lost
	// Uncertain rows pass SQL that could not be read.
	Uncertain
)

// A Flow follows one marker from one table reference to a query's output.
type Flow struct {
	Marker *Marker
	Read   *Read
	Role   Role
	Fate   Fate
	// States are those that can reach the output.
	States States
	// Carriers are the output columns whose value depends on the marker, and Entered
	// names the columns of Read's relation that tell its deleted rows apart.
	Carriers []*Column
	Entered  []string
	// Live is a null-safe condition on Read's relation for live rows. It is empty
	// if no simple one is known. For a lost marker, AddFilter applies it to Read.
	Live      string
	AddFilter []Edit
	// Removal is the test that dropped the deleted rows, if one did.
	Removal *Test
	// Trail lists the references that led from the marker's table to Read.
	Trail []*Read
	// Picked is set once the latest version of each row has been picked.
	Picked bool
	// Stranded is set if the query merges rows into an incremental model, and a row
	// that is deleted later stays there because the delete never arrives, or because
	// the merge does not update the marker. Only then can Removal be nil.
	Stranded bool

	// Use says in plain words what the query does to the table, such as "count" or "look up".
	Use string
	// Filter is Live as it must be written among the select's other tables, and FilterIn is the
	// clause in which it belongs. They are set if the marker is lost or passed on.
	Filter   string
	FilterIn Clause
	// LostAt is the select list that leaves the marker out, if one does. Written is set if
	// that is in a macro which also names the table, and is the place where it does.
	LostAt, Written Location
	// Excuses are the signs that the rows which reach the output are meant to, in the
	// order in which they were met. Verdict weighs them with all else that is known.
	Excuses []Excuse
	Verdict Verdict
}

// A Clause is the place of a test.
type Clause uint8

// The places of a test.
const (
	Where Clause = iota
	On
	Having
	Qualify
	Conditional // in a CASE, or an aggregate's condition
	Hook        // in a DELETE or UPDATE that runs after a model is built
	BeforeJoin  // in a subquery or CTE around the table; only [Flow.FilterIn] has it
)

// A Misreading is a way in which a test gets a marker's type or values wrong.
type Misreading uint8

// The misreadings.
const (
	ReadsRight     Misreading = iota
	NullTestOfFlag            // asks whether a flag is NULL, not whether it is true
	TimeAsFlag                // uses a time as a truth value
	EqualsNull                // compares with NULL, which is never true
	NullAsDeleted             // replaces NULL with the value of a deleted row
	NeverMatches              // asks for NULL, which the marker never is
	Misspelt                  // compares with a string that is not quite one of the marker's values
)

// A Test is a whole condition that depends on a marker.
type Test struct {
	Marker *Marker
	Query  *Query
	Read   *Read
	Clause Clause
	// Location is the part that names the marker, where it was typed, which can be
	// in a macro. Site is that part or the macro's call, in the query's own file.
	Location, Site Location
	// Span is that part in the query's SQL, unless the test is in a hook.
	Span ast.Span
	// Trail lists the references that led from the marker's table to Read.
	Trail []*Read

	// Arrives are the states of the rows that reach it. Passes are those in which it
	// can hold, whether or not such rows still arrive.
	Arrives, Passes States
	// DropsNull is set if a live row is treated differently when its flag is NULL.
	// It is LiveNull, Padded if the NULL comes from an earlier outer join, or Live
	// if a query computed the flag and left it NULL on every live row.
	DropsNull  States
	Misreading Misreading
	// Leak is the OR through which deleted rows pass a filter meant to stop them.
	Leak Location
	// RejectsUnmatched is set if this test alone, in WHERE, drops the unmatched
	// rows of an outer join in the same select.
	RejectsUnmatched bool
	// ExpectsUnmatched is set if the select list provides for those rows all the same. It is
	// not for a state such as cancelled, whose test is a filter of the business like any other.
	ExpectsUnmatched bool
	// DropsEmptied is set if the test, in WHERE, keeps an outer join's unmatched rows, as the select
	// list expects, and yet drops the rows whose matches are all deleted.
	DropsEmptied bool
	// Optional is set if the marker's table is on the optional side of an outer join.
	Optional bool

	// Rewrite is what a faulty test was plainly meant to be, in the query's dialect
	// and the author's letter case. It is empty if that is not plain.
	Rewrite string
	// Replace puts Rewrite in the test's place, and MoveToJoin moves the test to the
	// outer join whose rows it rejects. Both are nil unless the text is the file's own.
	Replace, MoveToJoin []Edit
}

// A Pick keeps the latest of a group of rows that a marker flows through.
type Pick struct {
	Marker   *Marker
	Location Location
	Span     ast.Span // in the query's SQL
	// Versions is set if the group is the versions of one row, rather than
	// different entities.
	Versions bool
	// Removal is the test that dropped the deleted rows before the pick, if one did.
	Removal *Test
	// Repeated is set if an earlier pick had already left one version of each row.
	Repeated bool
	// Rescreened is set if an anti-join in the same query removes the deleted keys.
	Rescreened bool
	// MoveAfter moves Removal behind the pick, if both are in one select.
	MoveAfter []Edit
}

// NeedsDeletes reports whether the pick goes wrong unless it sees the deleted rows.
func (p *Pick) NeedsDeletes() bool {
	// A history has delete rows only where a snapshot is set to record them.
	hasDeletes := !p.Marker.Versions || p.Removal != nil && p.Removal.Arrives.Has(Deleted)
	// Fivetran flags the old version of an updated row in a table with no key, so
	// there the filter belongs first. A stream does the same, and holds net changes.
	return p.Versions && !p.Repeated && hasDeletes && p.Marker.Writer != "Fivetran" && p.Marker.Writer != "Snowflake stream"
}

// Revives reports whether the pick is known to bring deleted rows back as their
// last live version.
func (p *Pick) Revives() bool {
	return p.Removal != nil && p.NeedsDeletes() && !p.Rescreened && p.Marker.Proof == Proven
}
