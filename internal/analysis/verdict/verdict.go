// Package verdict holds the one table that decides whether a read of a marked table is
// a warning, a note or nothing.
package verdict

import (
	"slices"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Row is one line of the table.
type Row struct {
	Kind string
	when func(Read) bool
	// Excuses, if set, is the condition: the read has one of them, which is also the reason.
	Excuses Excuses
	Fate    facts.Fate
	Level   facts.Level
	Reason  string
}

// Kinds of verdict whose reason is the evidence itself, which package intent puts in words.
const (
	ByPeers       = "peers"
	BySiblings    = "siblings"
	ByDriver      = "driver"
	BySameRead    = "inconsistent"
	ByExample     = "few-peers"
	BySlip        = "misplaced-filter"
	ByMeasurement = "measured"
)

// table is read from the top, and the first row that fits decides.
var table = []Row{
	// What became of the rows?
	{Kind: "filtered", Fate: facts.Removed, Reason: "they are filtered out", when: func(r Read) bool { return !r.Gone }},
	warn(facts.LetIn, "before this change they were filtered out", func(r Read) bool {
		return r.LetIn && !r.Excuses.Has(SameRowsAsFiltered|VersionPicked|KeepsDeleted|Excepted)
	}),
	{Kind: "unread", Fate: facts.Uncertain, Reason: "SQL that could not be read may filter them", when: func(r Read) bool { return r.Uncertain }},
	{Kind: "excused", Fate: facts.Decided, Excuses: Lasting | OnlyDeleted | WillNotRunAgain},
	{Kind: "passed-on", Fate: facts.Carried, Excuses: MarkerPassedOn},
	{Kind: "excused", Fate: facts.Decided, Excuses: ^Excuses(0)},

	// They are lost. How sure is the marker?
	quiet("possible", "nothing shows that the table has this marker", func(r Read) bool { return r.Proof == facts.Possible }),
	quiet("no-output", "the statement neither shows nor stores rows", func(r Read) bool { return !r.Shows }),
	note(facts.Unproven, "the marker is only presumed", func(r Read) bool { return r.Proof == facts.Presumed && r.Slip != WrongAlias }),
	note(ByMeasurement, "", func(r Read) bool { return r.Marked == NoRows }),
	warn("required", "the configuration requires it", func(r Read) bool { return r.Required && (r.Use != LookedUp || r.ToFact) }),
	note(facts.LookedUp, "the table is only looked up", func(r Read) bool { return r.Kind == Stated }),
	warn(facts.WrongAlias, "", func(r Read) bool { return r.Slip == WrongAlias && !r.SetAside && !r.Unused }),
	warn(BySlip, "", func(r Read) bool { return r.Slip != 0 && !r.SetAside && !r.Unused }),

	// Some uses of a table seldom call for a filter.
	note("any-row-will-do", "checks and lists of values often want every row", func(r Read) bool {
		return r.Use == Extreme || r.Use == Values || r.Use == Absent || r.Use == Checked
	}),
	note("set-aside", "the script seems to be a back-fill or a patch, which runs once", func(r Read) bool { return r.OneOff }),
	note("own-history", "rows with a period of validity can be coupons or contracts, and no join repeats them here", func(r Read) bool { return r.MayOnlyExpire }),
	warn(BySameRead, "", func(r Read) bool { return r.SmallProject && r.FilteredBeside && !r.Optional }),
	note(facts.LookedUp, "the table is only looked up, and old records still point at deleted ones", Read.onlyLooksUp),
	note("other-marker", "the rows were filtered on another marker of the table, and no query tests this one", func(r Read) bool {
		return r.OtherMarkerUpstream && r.All.Filter == 0 && r.Marked != SomeRows
	}),

	// A project with few queries has no habits, and so the marker's name decides.
	warn(facts.Neglected, neglected, func(r Read) bool { return r.SmallProject && r.Neglected && r.Kind != States }),
	warn(ByPeers, "", func(r Read) bool { return r.SmallProject && r.Kind != States && r.Alike.atLeast(1, 0.5) }),
	warn("lost", "no column of the output tells them from live rows", func(r Read) bool {
		return r.SmallProject && r.Kind != States && (r.Plain || !r.Alike.disagree())
	}),

	// In any other, it takes the project's own word that a filter is wanted.
	note("one-row", "the query asks for particular rows by their key", func(r Read) bool { return r.OneRow && !r.repeats() }),
	note("disabled", "its filter is commented out", func(r Read) bool { return r.Disabled }),
	note("shown", "the marker is in the output, for whoever reads it", func(r Read) bool { return r.Shown }),
	note("other-marker", "the query filters on another marker of the table", func(r Read) bool {
		return r.OtherMarker && !r.Alike.Mostly()
	}),
	note("errand", "lookups, row counts and clean-ups often want every row", func(r Read) bool { return r.Errand && !r.repeats() }),
	note(facts.LookedUp, "only the rows that others refer to are read", func(r Read) bool { return r.Referred && !r.repeats() && !r.ToFact }),
	note("set-aside", "the file is a test, is archived, is a model that dbt does not build, or is a copy that a build wrote", func(r Read) bool { return r.SetAside }),
	note("set-aside", "the script is a worksheet, with several selects of whole rows", func(r Read) bool { return r.InWorksheet }),
	note("errand", "the query is about another table's deleted rows", func(r Read) bool { return r.AmongDeleted && !r.repeats() }),
	note("never-set", "the project changes this table's rows, and never marks one so", func(r Read) bool {
		return r.NeverSet && r.Marked != SomeRows && !r.Alike.overwhelm()
	}),
	note(facts.LookedUp, "the table seems only to be looked up", func(r Read) bool { return r.mayOnlyLookUp() && !r.Alike.unanimous() }),
	note("keys-only", "it is left joined or in a subquery, and none of its columns is used", func(r Read) bool { return r.Unused && !r.repeats() }),
	note("keys-only", "only keys are taken from the table", func(r Read) bool {
		return r.KeysOnly && !r.repeats() && r.All.Filter > 0 && !r.Alike.agree()
	}),
	note("own-history", "a team's own history is often read whole, or by the key of one version", func(r Read) bool {
		return r.Kind == Versions && !r.Loaded && !r.Alike.Mostly() && r.Marked != SomeRows
	}),
	note("own-history", "a flag with no dates beside it can mean the current term or the like, and other queries do without it", func(r Read) bool {
		return r.Kind == Versions && r.Flag && !r.Plain && r.Alike.Filter < r.Alike.Total && r.Marked != SomeRows
	}),
	note("errand", "a program that asks for a few values is most often checking or looking up", func(r Read) bool {
		return r.Brief && !r.repeats() && r.Marked != SomeRows && !r.Alike.overwhelm()
	}),
	warn(ByDriver, "", func(r Read) bool {
		return r.Plain && r.DriverFiltered && !r.All.hardlyEver() && (r.Alike.Filter > 0 || r.Alike.Total == 0 || r.Link == ParentKey && !r.Neglected)
	}),
	warn(ByPeers, "", func(r Read) bool { return r.Plain && r.Alike.agree() || r.isSettledByHabit() }),
	warn(ByPeers, "", func(r Read) bool {
		return r.Plain && r.mayBeOverlooked() && r.Alike.atLeast(2, 0.5)
	}),
	note("doubtful", "the column can mark rows that some reports want", func(r Read) bool { return !r.Plain }),
	note("never-set", "applications give every table the column, and no query shows that this one uses it", func(r Read) bool {
		return r.InProgram && r.Kind == Deletes && !r.Loaded && !r.Neglected && r.All.Filter == 0 && !r.FilteredBeside && r.Marked != SomeRows
	}),
	warn(facts.Neglected, neglected, func(r Read) bool {
		return r.Neglected && (!r.InProgram && r.Use == Counted && !r.Alone && r.Siblings.Filter > 0 || r.Kind == Deletes && r.Marked == SomeRows || r.DeleteRows)
	}),
	note(facts.Neglected, neglected, func(r Read) bool { return r.Neglected && r.Kind == Deletes }),
	warn(BySiblings, "", func(r Read) bool {
		return r.All.Filter == 0 && r.Siblings.Filter > 0 && (r.Use != LookedUp || r.Link == ParentKey && r.Siblings.atLeast(2, 0.5))
	}),
	warn(ByExample, "", func(r Read) bool {
		// So few show no habit of leaving it out. Were it one, to mend a query would silence the rest.
		const few = 6
		return r.mayBeOverlooked() && (r.All.Filter > 0 || r.FilteredBeside) && r.Alike.Total <= few && !r.All.hardlyEver()
	}),
	warn("repeated", "each row is repeated for each of its versions", func(r Read) bool { return r.Kind == Versions && r.Loaded }),
	warn("delete-rows", "a test for the current version keeps the rows that record deletes", func(r Read) bool { return r.DeleteRows }),
	warn(ByMeasurement, "", func(r Read) bool { return r.Marked == SomeRows && r.Use == Counted }),
	note("no-habit", "the project does not show that a filter is wanted here", func(Read) bool { return true }),
}

const neglected = "many queries read it, and none tests the marker"

func quiet(kind, reason string, when func(Read) bool) Row {
	return Row{Kind: kind, when: when, Fate: facts.Lost, Reason: reason}
}

func note(kind, reason string, when func(Read) bool) Row {
	return Row{Kind: kind, when: when, Fate: facts.Lost, Level: facts.Noted, Reason: reason}
}

func warn(kind, reason string, when func(Read) bool) Row {
	return Row{Kind: kind, when: when, Fate: facts.Lost, Level: facts.Warned, Reason: reason}
}

// Decide returns the row of the table that fits a read. An edit elsewhere makes no warning
// of a read that it leaves alone, and changes nothing else about it.
func Decide(r Read) *Row {
	row := &table[slices.IndexFunc(table, func(row Row) bool { return r.Excuses.Has(row.Excuses) || row.when != nil && row.when(r) })]
	if !r.LeftAlone || row.Level != facts.Warned || row.Kind == facts.LetIn {
		return row
	}
	lowered := note("left-alone", "the change leaves this read as it was", nil)
	if row.Kind == facts.Neglected { // which is reported once for all its reads
		lowered = note(row.Kind, row.Reason, nil)
	}
	return &lowered
}
