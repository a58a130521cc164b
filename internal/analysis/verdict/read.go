package verdict

import "github.com/tombcheck/tombcheck/lint/facts"

// A Use is what a query does with a table's rows. It is finer than a [facts.Role].
type Use uint8

// The uses.
const (
	Listed   Use = iota // they become the output's rows
	Counted             // they are counted, summed or ranked
	Matched             // they decide which rows of another table are output
	LookedUp            // they only supply attributes to the rows of another table
	Extreme             // only their least or greatest value is taken
	Values              // only their distinct values are taken
	Absent              // they show which rows of another table have no match
	Checked             // they are searched for a repeated key, or a reference to no row
)

// Verb returns what queries do to a table in this use, as in "queries that count it".
func (u Use) Verb() string {
	return [...]string{"list", "count", "join", "look up", "take an extreme of", "take distinct values of", "look for rows missing from", "check the keys of"}[u]
}

// makesRows reports whether each of the table's rows adds to the output, as a row or in a total.
func (u Use) makesRows() bool { return u == Listed || u == Counted }

// DecidesRows reports whether it does that, or keeps another table's row in the output.
func (u Use) DecidesRows() bool { return u.makesRows() || u == Matched }

// A Link is whose key a join to a table is on.
type Link uint8

// The links. Where a join has several conditions, the last of these that one is on decides.
const (
	UnknownLink Link = iota
	ParentKey        // the other table's, so it finds that row's details: an order's lines
	OwnKey           // the table's own, so it finds the one row that is referred to: an order's customer
)

// A Kind is what a marker's unwanted rows are.
type Kind uint8

// The kinds of marker.
const (
	Deletes  Kind = iota
	Versions      // old versions
	States        // rows in a state such as archived, which some reports want
	Stated        // rows that fail one of the team's own conditions
)

// Marked says whether a marker was measured to mark any rows.
type Marked uint8

// What can have been measured.
const (
	NotMeasured Marked = iota
	NoRows
	SomeRows
)

// A Read is all that bears on the verdict for one marker at one table reference.
type Read struct {
	// Gone is set if deleted rows or old versions can reach the output, and Uncertain if
	// SQL that could not be read may have stopped them.
	Gone, Uncertain bool

	Proof facts.Proof
	Kind  Kind
	// Required is set if the team states the marker as a condition, and Loaded if a tool
	// writes it. Plain is set if it is sure to mean what it seems to.
	Required, Loaded, Plain bool
	// Flag is set if it is true or false, and not a time or a code.
	Flag bool

	// MayOnlyExpire is set if the rows drive the query, and all that shows them to be versions is a period of validity.
	MayOnlyExpire bool
	// DeleteRows is set if a snapshot is configured to record each delete as a current row.
	DeleteRows bool
	Use        Use
	Excuses    Excuses
	// Shows is set if the query shows or stores its rows, or a total of them.
	Shows bool
	// ToFact is set if the table is joined to a fact.
	ToFact bool
	Link   Link
	// Referred is set if a lookup is written the other way round: a subquery finds the rows by
	// their key, or they come first in FROM and are joined by it to rows that are filtered.
	Referred bool
	// KeysOnly is set if the query outputs no column of the table but keys, and counts none of
	// its rows as such: it finds keys for a later step, or passes through to another table.
	KeysOnly bool
	// Alone is set if the query reads no other table, among which it could have overlooked this one.
	Alone bool
	// SetAside is set if the query is in a test's script, or in a folder of archived ones.
	SetAside bool
	// OneOff is set if it changes rows in a script that is named as a back-fill or a patch is.
	OneOff bool
	// InWorksheet is set if it only shows rows, in a script that someone keeps for looking at data.
	InWorksheet bool
	// AmongDeleted is set if it is joined to the deleted rows of another table alone.
	AmongDeleted bool
	// Errand is set if a statement fetches rows of this one table, or counts all of them or those
	// with a given value, and has no sum, groups or constant condition to make it a report.
	Errand bool
	// InProgram is set if the query is made of a program's strings, and Brief if it then
	// returns a few values, as checks and lookups do, and sums nothing.
	InProgram, Brief bool
	// Optional is set if it is on the optional side of an outer join.
	Optional bool
	// Unused is set if it is, or only makes a column, and the query uses nothing of it.
	Unused bool
	// Slip is set if the author wrote a filter for it, which misses it.
	Slip Slip
	// Disabled is set if the query has a filter on the marker that is commented out.
	Disabled bool
	// OneRow is set if the query asks for particular rows by their key.
	OneRow bool

	// Alike are the peers in the same use, and All are those in any.
	Alike, All Peers
	// Siblings counts the source's other tables with such a marker, and those that are filtered.
	Siblings Peers
	// SmallProject is set if the project has too few queries to have habits.
	SmallProject bool
	// OtherMarker is set if the query filters this read on another marker of its table.
	// OtherMarkerUpstream is set if a model on the way has done that.
	OtherMarker, OtherMarkerUpstream bool
	// DriverFiltered is set if the table that drives the query is filtered on a marker of the same name.
	DriverFiltered bool
	// Shown is set if the marker is in the output, though only a star put it there.
	Shown bool
	// FilteredBeside is set if the same query filters another read of the table.
	FilteredBeside bool
	// Neglected is set if many queries read the table, or its siblings, and none filters it.
	Neglected bool
	// NeverSet is set if the project marks rows of other tables so, and never of this one.
	NeverSet bool
	// Marked is what the warehouse has shown of the rows that the marker marks.
	Marked Marked
	// LetIn is set if an edit since the earlier revision has let the rows in.
	LetIn bool
	// LeftAlone is set if it was no warning in that revision, and no edit has touched it.
	LeftAlone bool
}

// Confidence estimates how likely the team is to want a filter here, from 0 to 1: the
// share of its peers that filter, or else of its table's siblings, as if two more had
// split evenly.
func (r Read) Confidence() float64 {
	peers := r.Alike
	switch {
	case r.LetIn || r.Required || r.Slip != 0:
		return 1
	case r.DriverFiltered || r.FilteredBeside:
		peers = Peers{peers.Filter + 1, peers.Total + 1}
	case r.All.Filter == 0:
		peers = Peers{r.Siblings.Filter, r.Siblings.Total + r.All.Total}
	}
	return float64(peers.Filter+1) / float64(peers.Total+2)
}

// repeats reports whether a row's key finds each of its versions.
func (r Read) repeats() bool { return r.Kind == Versions && r.Plain }

// onlyLooksUp reports whether the table adds attributes to the output, and no rows. An
// outer join that is not on a known key can add rows, but it takes the project's habits
// to tell, since the key may only be unknown.
func (r Read) onlyLooksUp() bool {
	return r.Use == LookedUp && !r.ToFact && !r.repeats() && (r.Link == OwnKey || r.SmallProject && !r.Alike.Mostly())
}

// mayOnlyLookUp reports whether the table is joined on no known key, and nothing is counted.
// Most such joins are lookups too.
func (r Read) mayOnlyLookUp() bool {
	return (r.Use == LookedUp || r.Use == Matched) && r.Link != ParentKey && !r.ToFact && !r.repeats()
}

// isSettledByHabit reports whether the peers show that a filter is wanted, whatever the marker's
// name. If many do without it, a doubtful name is that of a state which they want.
func (r Read) isSettledByHabit() bool {
	const many = 10
	isDisputed := !r.Plain && r.Kind == Deletes && r.Alike.Total-r.Alike.Filter >= many
	return r.Kind != States && r.Alike.Mostly() && !isDisputed
}

// mayBeOverlooked reports whether a query lists, counts or joins the details in a table's deleted
// rows while it has other tables to think of.
func (r Read) mayBeOverlooked() bool {
	return r.Kind == Deletes && !r.Alone && (r.Use.makesRows() || r.Link == ParentKey)
}
