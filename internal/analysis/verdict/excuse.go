package verdict

import "github.com/tombcheck/tombcheck/lint/facts"

// Excuses is a set of reasons why deleted rows, or old versions, may belong in a
// query's output.
type Excuses uint32

// The excuses.
const (
	FilteredOnMarker Excuses = 1 << iota
	SameRowsAsFiltered
	KeyChosenByMarker
	VersionPicked
	DeletedOnPurpose
	KeptOnAnotherPath
	LostUpstream
	OnlyDeleted
	WillNotRunAgain

	MarkerPassedOn

	TestedInValue
	OrderedByMarker
	AsksWhatWasEverTrue
	ChecksLoad
	FindsChanges
	CountsVersions
	MarkerRecoded
	KeepsDeleted
	Snapshot
	Rejoined
	ConditionInValue
	Excepted
	KeyedByVersion
	FlaggedLater
)

// Lasting are the excuses that still hold for the readers of a model. The others speak
// for one query alone.
const Lasting = FilteredOnMarker | SameRowsAsFiltered | KeyChosenByMarker | VersionPicked | LostUpstream |
	DeletedOnPurpose | KeptOnAnotherPath

// Incidental are the excuses that only show that a marker's column was used. That says
// nothing of a stated condition, whose columns have other uses.
const Incidental = FilteredOnMarker | KeyChosenByMarker | TestedInValue | OrderedByMarker | MarkerRecoded

// Has reports whether the set has any of the given excuses.
func (e Excuses) Has(excuses Excuses) bool { return e&excuses != 0 }

// At returns one excuse as a fact, with the place that shows it.
func (e Excuses) At(at facts.Location) facts.Excuse {
	kind, reason := e.words()
	return facts.Excuse{Kind: kind, Location: at, Reason: reason}
}

func (e Excuses) words() (kind, reason string) {
	switch e {
	case FilteredOnMarker:
		return "filtered-on-marker", "a filter tests the marker, so the rows that it keeps are meant"
	case SameRowsAsFiltered:
		return "same-rows-as-filtered", "the rows are joined by their key to rows that were already filtered"
	case KeyChosenByMarker:
		return "key-chosen-by-marker", "the rows are joined on a key that was worked out from the marker"
	case VersionPicked:
		return "version-picked", "one version of each row is picked"
	case DeletedOnPurpose:
		return "deleted-on-purpose", "the query also asks for the table's deleted rows alone"
	case KeptOnAnotherPath:
		return "kept-on-another-path", "the query outputs the table's deleted rows on purpose through another read"
	case LostUpstream:
		return "lost-upstream", "the marker was lost in an earlier model, and is judged there"
	case OnlyDeleted:
		return "only-deleted", "no live row is left, so the others are what is asked for"
	case WillNotRunAgain:
		return "will-not-run-again", "the statement will not run again"
	case CountsVersions:
		return "counts-versions", "the versions of each row are counted or compared, which takes all of them"
	case MarkerPassedOn:
		return "marker-passed-on", "the marker is in the output, so readers can filter on it"
	case TestedInValue:
		return "tested-in-value", "a CASE, an aggregate or a subquery tests the marker"
	case OrderedByMarker:
		return "ordered-by-marker", "rows are ranked by the marker"
	case AsksWhatWasEverTrue:
		return "ever-true", "only distinct values or extremes are asked of a history, and old versions belong in those"
	case ChecksLoad:
		return "checks-load", "the query takes the time of the last load, and so is about every row that was loaded"
	case FindsChanges:
		return "finds-changes", "an incremental run looks here for what has changed, and a delete is a change"
	case MarkerRecoded:
		return "marker-recoded", "a column of the output is worked out from the marker"
	case KeepsDeleted:
		return "keeps-deleted", "the model is named or configured to keep deleted rows"
	case ConditionInValue:
		return "condition-in-value", "a CASE or an aggregate applies the whole condition"
	case Excepted:
		return "excepted", "the condition lists it under except"
	case KeyedByVersion:
		return "keyed-by-version", "every reader joins the model on the key of one version"
	case FlaggedLater:
		return "flagged-later", "an UPDATE flags the copies of the rows, by their marker in this table"
	case Snapshot:
		return "snapshot", "a snapshot keeps every row that it is given"
	case Rejoined:
		return "rejoined", "every reader joins the model back, by key, to rows that still have the marker"
	}
	panic("not one excuse")
}
