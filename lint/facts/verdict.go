package facts

// An Excuse is a sign that a query is meant to keep deleted rows or old versions.
type Excuse struct {
	// Kind is a short name, such as "filtered-on-marker". Later releases may add and drop kinds.
	Kind     string
	Location Location
	Reason   string
}

// A Level says how much of the user's attention a flow deserves.
type Level uint8

// The levels, in rising order.
const (
	Silent Level = iota
	Noted
	Warned
)

// A Verdict says whether a flow is worth reporting, and why.
type Verdict struct {
	// Kind is a short name for what decided it. Later releases may add kinds.
	Kind  string
	Level Level
	// Confidence estimates how likely the team is to want a filter, from 0 to 1.
	Confidence float64
	// Reason is a clause in plain words, and Location is the place that shows it, if one does.
	Reason   string
	Location Location
}

// Some kinds of verdict.
const (
	LetIn      = "let-in"      // an edit since the earlier revision has let the rows in
	Unproven   = "unproven"    // the marker is only presumed
	LookedUp   = "looked-up"   // the table only supplies attributes
	Neglected  = "neglected"   // many queries read the table, and none tests the marker
	WrongAlias = "wrong-alias" // a filter for the table repeats that of another, which the verdict points to
)
