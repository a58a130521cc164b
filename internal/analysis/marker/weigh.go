package marker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A weight says how far a clue goes to show that a column is a marker.
type weight int

const (
	hint   weight = 1
	fair   weight = 2
	strong weight = 3
	// settles outweighs all that can be said against it.
	settles weight = 100
	// measured outweighs even that, as the data is not a guess.
	measured weight = 1000
)

// A belief is the evidence for and against one column being a marker.
type belief struct {
	clues []facts.Clue
	total weight
}

func (b *belief) add(w weight, at facts.Location, format string, args ...any) {
	b.total += w
	b.clues = append(b.clues, facts.Clue{Against: w < 0, Location: at, Reason: fmt.Sprintf(format, args...)})
}

// weigh decides whether a candidate is a marker, and with what proof. One strong clue
// proves it, and so do a hint and a fair one together. It can be no surer than it is
// that the table has the column.
func (s *search) weigh(c *candidate) (_ facts.Proof, believed bool) {
	s.weighName(c)
	s.weighFilters(c)
	s.weighSiblings(c)
	if c.liveQueries == 0 && c.total < settles {
		s.weighNeglect(c)
	}
	if s.weighMeasurements(c); c.measured.Absent != nil {
		return facts.Possible, false
	}
	proof := facts.Presumed
	if c.total >= strong {
		proof = facts.Proven
	}
	// Being active is so often a fact of the business that a doubt goes against it.
	believed = c.total >= strong || c.total > 0 && (c.liveQueries > 0 && c.sense != naming.Active || c.isPlain())
	if c.earlier != nil && (!believed || c.earlier.Proof > min(proof, c.exists.degree)) {
		c.add(settles, facts.Location{}, "it was a marker in the earlier revision")
		return c.earlier.Proof, true
	}
	return min(proof, c.exists.degree), believed
}

// weighMeasurements weighs what the warehouse has shown. That a column exists and is in use
// settles the doubts about a plain marker. It does not say what any other column means.
func (s *search) weighMeasurements(c *candidate) {
	if absent := c.measured.Absent; absent != nil {
		c.add(-measured, absent.Location, "the table had no such column on %s", absent.On)
		return
	}
	if c.marker == nil {
		return
	}
	var w weight
	if c.isPlain() {
		w = measured
	}
	if found := c.measured.Found; found != nil && c.exists.degree < facts.Proven {
		c.exists = proof{facts.Proven, found.Location, "it was found in the warehouse on " + found.On}
	}
	c.marker.UnwantedRows, c.marker.NullRows = s.unwantedRows(c), c.measured.Nulls
	if marked := c.marker.UnwantedRows; marked != nil && marked.Rows > 0 {
		c.add(w, marked.Location, "it marked %s on %s", count(int(marked.Rows), "row", "rows"), marked.On)
	} else if marked != nil {
		c.add(0, marked.Location, "it marked no row on %s", marked.On)
	}
	if nulls := c.marker.NullRows; nulls != nil && c.marker.Flag {
		c.add(0, nulls.Location, "it was NULL in %s on %s", count(int(nulls.Rows), "row", "rows"), nulls.On)
	}
}

func (s *search) weighName(c *candidate) {
	var nowhere facts.Location
	switch {
	case c.configured:
		c.add(settles, c.exists.at, "the configuration says so")
	case c.writer.name != "":
		c.add(strong, nowhere, "%s writes a column of this name", c.writer.name)
	case c.period:
		c.add(strong, nowhere, "the table has both a flag for the current row and a period of validity")
	case c.ranked:
		c.add(strong, nowhere, "it is named for the current row, and worked out from the order of rows")
	case c.fromDeletions:
		c.add(strong, nowhere, "it is worked out from a table of deletions")
	case c.state != "" && c.sense == naming.Deleted:
		c.add(hint, nowhere, "it is compared with '%s'", c.state)
	case c.state != "":
		c.add(0, nowhere, "it is compared with '%s', a state that some reports want", c.state)
	case c.described && c.name.Word == "": // its name says nothing
	case c.name.Plain:
		c.add(strong, nowhere, "its name says deleted")
	case c.column == "dr" && s.columns["cr"].degree > facts.Possible:
		c.add(-settles, s.columns["cr"].at, "beside cr, it is a debit")
	case c.sense == naming.Deleted:
		c.add(hint, nowhere, "%q can mean deleted", c.name.Word)
	case c.sense == naming.Active:
		c.add(-hint, nowhere, "%q is most often a fact of the business", c.name.Word)
	case c.sense == naming.Withdrawn:
		c.add(0, nowhere, "%q names a state that some reports want", c.name.Word)
	default:
		c.add(0, nowhere, "its name can be that of a record's state or version")
	}
	if declared := s.table.Declared(c.column); c.described && c.sense == naming.Deleted {
		c.add(fair, declared.Location, "its description calls it a delete marker")
	} else if declared != nil && c.writer.name == "" && naming.DescribesMarker(declared.Description) {
		c.add(hint, declared.Location, "its description says that it marks deleted rows")
	}
	// A prefix that the source's other tables share is the system's own, and names no other thing.
	shared := s.source.column(c.subject).others(s.table) > 0
	if c.writer.name == "" && !c.configured && !shared && !c.name.IsAbout(s.relation) {
		against := -strong
		if c.liveQueries > 0 {
			against = -hint
		}
		c.add(against, nowhere, "it is named for something else (%s)", c.name.Others)
	}
}

func (s *search) weighFilters(c *candidate) {
	if c.marker == nil {
		return
	}
	var live, gone []filter
	for _, f := range c.filters {
		switch keepsLive, keepsGone := c.marker.keptBy(f); {
		case !f.sure || f.stmt == nil || keepsLive == keepsGone || !c.marker.IsAimedAt(f.cond):
		case keepsLive:
			live = addQuery(live, f)
		default:
			gone = addQuery(gone, f)
		}
	}
	c.liveQueries = len(live)
	if c.liveQueries > 0 {
		c.add(fair+weight(min(c.liveQueries/2, 2)), live[0].at(), "%s on it for live rows", count(c.liveQueries, "query filters", "queries filter"))
	}
	// A list of deleted rows is no argument against a delete flag, but one of cancelled
	// orders shows that both kinds are of interest.
	if c.sense == naming.Deleted || c.writer.name != "" || c.period {
		return
	}
	if 2*len(gone) > len(live) {
		c.add(-fair, gone[0].at(), "%s for the other rows", count(len(gone), "query asks", "queries ask"))
	}
	if c.grouped > len(live) {
		c.add(-hint, facts.Location{}, "more queries group by it than filter on it")
	}
}

func addQuery(filters []filter, f filter) []filter {
	if n := len(filters); n > 0 && sameQuery(filters[n-1].stmt, f.stmt) {
		return filters
	}
	return append(filters, f)
}

func (s *search) weighSiblings(c *candidate) {
	shared := s.source.column(c.subject)
	others := shared.others(s.table)
	if others == 0 || c.state != "" {
		return
	}
	c.add(weight(min(others, 2)), s.siblingFilter(c), "queries test it on %s of the same source", count(others, "other table", "other tables"))
}

// siblingFilter returns a filter on the candidate's column in another table of the source, if there is one.
func (s *search) siblingFilter(c *candidate) facts.Location {
	for _, t := range s.source.column(c.subject).filtered {
		if t != s.table {
			return liveFilters(s.survey.uses[t][c.subject].filters, c.subject)[0].at()
		}
	}
	return facts.Location{}
}

// weighNeglect weighs the signs that a column which no query filters on is not in use.
func (s *search) weighNeglect(c *candidate) {
	// On fewer tables, that nobody names a column says more of the project's size.
	const many = 5
	var nowhere facts.Location
	t, shared := s.table, s.source.column(c.subject)
	named := t.Mentions[c.column] != nil
	inUse := slices.IndexFunc(s.candidates, func(o *candidate) bool {
		return o != c && len(o.filters) > 0 && (o.isPlain() || o.sense == naming.Deleted)
	})
	isShortForDelete := c.name.Word == "isdel" || c.name.Word == "delyn"
	alongside := func(verb string) bool {
		// The word can be that of a key inside the column, or of an alias.
		twin := strings.Replace(c.column, either(isShortForDelete, "del", c.name.Word), verb, 1)
		_, has := s.columns[twin]
		return has && twin != c.column
	}
	switch {
	case c.writer.name == "" && !c.ranked && len(shared.filtered) == 0 && (c.path != "" || !isLoaded(t)):
		c.add(-fair, nowhere, "a query computes it or takes it out of JSON, and none filters on it")
	case (c.name.Word == "delete" || isShortForDelete) && (alongside("update") || alongside("edit") || isShortForDelete && alongside("upd")):
		c.add(-fair, nowhere, "the table has its twin for updates, so it may name an action or a right")
	case c.name.Word == "deleted" && c.column != "deleted" && !c.name.Time && !c.name.Flag && (alongside("added") || alongside("inserted")):
		c.add(-strong, nowhere, "the table has its twin for what was added, so it is a count")
	case !named && s.isFilledWithout(c.column):
		c.add(-settles, t.Writers[0].SQL.Site(t.Writers[0].Span), "the project fills the table, and never sets this column")
	case !named && !t.Complete && isLoaded(t) && slices.ContainsFunc(s.candidates, c.isOtherModeOf):
		c.add(-settles, nowhere, "no SQL names it, and the table has the columns of %s's history mode instead", c.writer.name)
	case !named && !t.Complete && shared.listed >= many && shared.named == 0 && len(shared.filtered) == 0:
		c.add(-fair, nowhere, "YAML lists it on %d tables of the source, and no SQL names it on any", shared.listed)
	case inUse >= 0 && c.writer.name == "" && len(shared.filtered) == 0 && shared.listed >= many:
		c.add(-fair, s.candidates[inUse].filters[0].at(), "queries test %s instead, and never this on any table of the source", s.candidates[inUse].subject)
	}
}

// isOtherModeOf reports whether another candidate is the history marker of the same writer.
func (c *candidate) isOtherModeOf(o *candidate) bool {
	return c.writer.name != "" && o.writer.name == c.writer.name && o.sense == naming.Version && c.sense != naming.Version
}

// isFilledWithout reports whether the project's own queries load the table, with lists of
// columns that all leave one out.
func (s *search) isFilledWithout(column string) bool {
	loads := false
	for _, w := range s.table.Writers {
		if w.Rel == nil || w.Rel.Output().Lookup(column) != nil {
			return false
		}
		loads = loads || w.Spent == nil && slices.ContainsFunc(w.Scans, func(scan *plan.Scan) bool { return !scan.Self })
	}
	return loads && s.table.Complete
}

func count(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}
