package marker

import (
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A proof is the reason to believe that a table has a column.
type proof struct {
	degree facts.Proof
	at     facts.Location
	reason string
}

// The reasons of a marker that has no better proof.
const (
	NamedByQuery = "a query names it here"
	NamedEarlier = "a query named it in the earlier revision"
)

// A search gathers the markers of one table.
type search struct {
	survey   *Survey
	source   *source
	table    *plan.Table
	relation *facts.Relation
	settings config.Table
	// columns are those that the table has, or may have.
	columns    map[string]proof
	candidates []*candidate
}

// Findings are what is believed of one table.
type Findings struct {
	Markers []*Marker
	// Rejected are the other columns that were considered, and the table's habits.
	Rejected []facts.Candidate
}

// Find returns a table's own markers. earlier lists those that it had in an earlier
// revision. The error is about the settings.
func (sv *Survey) Find(t *plan.Table, r *facts.Relation, settings config.Table, earlier []*facts.Marker) (found Findings, err error) {
	s := &search{survey: sv, source: sv.sourceOf(t), table: t, relation: r, settings: settings, columns: map[string]proof{}}
	s.listColumns()
	if t.Kind == unit.Snapshot {
		s.addSnapshot()
	}
	if err := s.addConfigured(); err != nil {
		return Findings{}, err
	}
	s.addEarlier(earlier)
	s.addLoaders()
	s.addNamed()
	if settings.Deletes == "" && isLoaded(t) && !t.Complete {
		s.presume()
	}
	found.Rejected = s.dropDenied()
	var believed []*candidate
	for _, c := range s.candidates {
		if s.believe(c) {
			believed = append(believed, c)
		} else {
			found.Rejected = append(found.Rejected, facts.Candidate{Column: c.String(), Clues: c.clues, Absent: c.measured.Absent != nil})
		}
	}
	found.Markers = s.combine(believed)
	for _, m := range found.Markers {
		m.Table, m.Filled = r, len(t.Writers) > 0
		s.writeOut(m)
		switch settings.Deletes {
		case facts.NoDeletes:
			m.Proof = facts.Possible
		case facts.SoftDeletes, facts.LogDeletes:
			if !m.Versions {
				m.Deletes, m.OneRowPerKey = settings.Deletes, settings.Deletes == facts.SoftDeletes && m.Writer != ""
			}
		}
	}
	s.addHabits(&found)
	return found, nil
}

// Check reports whether settings name a known loader and hold a usable condition.
func Check(settings config.Table) error {
	_, err := (&Survey{}).Find(&plan.Table{}, &facts.Relation{}, settings, nil)
	return err
}

// believe works out a candidate's values and weighs it. It reports whether it is a marker.
func (s *search) believe(c *candidate) bool {
	if c.measured = s.measurementOf(c); c.marker == nil {
		c.marker = s.learn(c)
	}
	degree, believed := s.weigh(c)
	if c.marker == nil {
		c.add(-settles, facts.Location{}, "its type, or what it is compared with, is not a marker's")
		return false
	}
	m := c.marker
	m.Proof, m.Evidence, m.Reason, m.Clues, m.Sense = degree, c.exists.at, c.exists.reason, c.clues, c.sense
	m.Computed = !isLoaded(s.table) && !c.configured && c.writer.name == ""
	m.Plain = c.isPlain() || c.configured || c.period || c.closes || c.ranked || c.fromDeletions
	if shared := s.source.column(c.subject); c.state == "" {
		// A word such as "removed" leaves no doubt once table after table is filtered on it.
		const convention = 2
		m.Plain = m.Plain || c.sense == naming.Deleted && c.liveQueries > 0 && shared.others(s.table) >= convention
		m.FilteredSiblings, m.SiblingFilter = shared.others(s.table), s.siblingFilter(c)
		m.Siblings = max(shared.had-1, m.FilteredSiblings)
	}
	m.Unwanted = c.unwanted()
	return believed
}

// listColumns collects the columns that the table is known to have, best proof last.
func (s *search) listColumns() {
	t := s.table
	if !isLoaded(t) {
		s.listComputed()
		return
	}
	s.columns = make(map[string]proof, max(len(t.Mentions), len(t.Columns)))
	for name, m := range t.Mentions {
		switch _, isFormer := t.Former[name]; {
		case t.Complete && t.Declared(name) == nil && !m.Sure:
		case isFormer && !t.Temporary: // older migrations still name it
		case m.Sure:
			s.columns[name] = proof{facts.Proven, m.Location, NamedByQuery}
		default:
			s.columns[name] = proof{facts.Possible, m.Location, "a query may name it here"}
		}
	}
	// A seed is often an export, whose header has the column though no row is deleted.
	if t.Kind == unit.Seed {
		return
	}
	for _, c := range t.Columns {
		s.columns[strings.ToLower(c.Name)] = proof{facts.Proven, c.Location, "it is declared here"}
	}
}
