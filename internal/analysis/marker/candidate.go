package marker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/analysis/logic"
	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/sql/bind"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A candidate is a column that could be a marker.
type candidate struct {
	subject
	use
	belief
	exists   proof
	measured measurement

	// writer is set if the column is one that a tool writes. Otherwise name is what its
	// name says, or state is the telling value that it is compared with.
	writer writer
	name   naming.MarkerName
	state  string
	sense  naming.Sense

	configured bool
	// described is set if its description calls it a delete marker.
	described bool
	// period is set if the table has both a current-row flag and dates of validity.
	period bool
	// closes is set if it ends such a period in a dimension or a history, and queries filter on it.
	closes bool
	// ranked is set if a model works it out from the order of a row's versions.
	ranked bool
	// fromDeletions is set if a model works it out from a match in a table of deletions.
	fromDeletions bool
	earlier       *facts.Marker

	// marker has its values, once they are known, and liveQueries counts the queries that keep
	// its live rows.
	marker      *Marker
	liveQueries int
}

// isPlain reports whether the column's name alone would make it a marker.
func (c *candidate) isPlain() bool { return c.writer.name != "" || c.name.Plain }

// consider returns the candidate for a subject, and makes it if it is new.
func (s *search) consider(of subject, exists proof) *candidate {
	i := slices.IndexFunc(s.candidates, func(c *candidate) bool { return c.subject == of })
	if i < 0 {
		i, s.candidates = len(s.candidates), append(s.candidates, &candidate{subject: of, exists: exists})
		if u := s.survey.uses[s.table][of]; u != nil {
			s.candidates[i].use = *u
		}
	}
	c := s.candidates[i]
	if exists.degree > c.exists.degree {
		c.exists = exists
	}
	return c
}

func (s *search) considerWriter(w writer, exists proof) *candidate {
	c := s.consider(w.subject(), exists)
	if c.writer.name == "" && c.marker == nil {
		c.writer, c.sense = w, naming.Deleted
		if w.deletes == facts.HistoryDeletes && w.form != codes {
			c.sense = naming.Version
		}
	}
	return c
}

// addSnapshot adds the markers that dbt writes.
func (s *search) addSnapshot() {
	t, settings := s.table, s.table.Build()
	p := proof{facts.Proven, t.Location, "dbt adds it to this snapshot"}
	w := snapshotVersions
	w.column, w.validity = t.SnapshotColumn(w.column), []string{t.SnapshotColumn(w.validity[0])}
	if settings.ValidToCurrent != "" {
		w.form, w.null = sentinel, facts.NeverNull
	}
	versions := build(w, spelling{class: logic.TimeType, liveAt: settings.ValidToCurrent})
	// dbt leaves NULL in the rows that were current before dbt_valid_to_current was set.
	versions.Test.NeverNull = false
	s.considerWriter(w, p).marker = versions
	if settings.HardDeletes == "new_record" {
		w = snapshotDeletes
		w.column = t.SnapshotColumn(w.column)
		s.considerWriter(w, p).marker = build(w, spelling{class: logic.TextType})
	}
}

// addConfigured adds the markers that the settings declare.
func (s *search) addConfigured() error {
	p := proof{facts.Proven, s.settings.Location, "it is configured here"}
	if name := s.settings.Loader; name != "" {
		w := loaderNamed(name)
		if w == nil {
			return fmt.Errorf("unknown loader %q: use one of %s", name, strings.Join(Loaders(), ", "))
		}
		// A column list, or the marks of another of the loader's modes, outweigh a pattern.
		if !s.hasOtherMode(w) && (!s.table.Complete || s.table.Declared(w.column) != nil) {
			s.considerWriter(*w, p).configured = true
		}
	}
	if s.settings.Live != "" {
		m, err := custom(s.settings.Live)
		if err != nil {
			return fmt.Errorf("live: %w", err)
		}
		c := s.consider(subject{column: m.Column}, p)
		c.marker, c.configured, c.sense = m, true, naming.Deleted
	}
	for _, name := range s.settings.Markers {
		name = strings.ToLower(name)
		if i := slices.IndexFunc(writers, func(w writer) bool { return w.column == name }); i >= 0 {
			s.considerWriter(writers[i], p).configured = true
			continue
		}
		c := s.consider(subject{column: name}, p)
		c.configured, c.name, c.sense = true, naming.DeclaredMarker(name), naming.Deleted
	}
	return nil
}

// hasOtherMode reports whether the table keeps history, or has a marker that its
// loader writes in place of the usual one.
func (s *search) hasOtherMode(usual *writer) bool {
	return slices.ContainsFunc(writers, func(w writer) bool {
		_, ok := s.proofOf(w)
		return ok && (w.deletes == facts.HistoryDeletes || w.name == usual.name && w.column != usual.column)
	})
}

// addEarlier keeps the markers of an earlier revision, since a filter that an edit
// removes is often the only evidence of one.
func (s *search) addEarlier(earlier []*facts.Marker) {
	for _, m := range earlier {
		column, path, _ := strings.Cut(m.Column, ".")
		exists, known := s.columns[column]
		if m.Required || !known && (s.table.Complete || !isLoaded(s.table)) {
			continue
		}
		if exists.degree < m.Proof {
			exists = proof{degree: m.Proof, reason: NamedEarlier}
			s.columns[column] = exists
		}
		if path != "" {
			path = "." + path
		}
		c := s.consider(subject{column, path}, exists)
		if c.earlier = m; len(c.filters) == 0 || !isTelling(c.subject.name()) {
			if cond, err := bind.Condition(m.Live); err == nil {
				c.filters = append(slices.Clip(c.filters), filter{cond: cond, path: c.keys()})
			}
		}
	}
}

// addLoaders adds the markers that loaders write, of those columns that the table has.
func (s *search) addLoaders() {
	if len(s.columns) == 0 || !isLoaded(s.table) {
		return
	}
	for _, w := range writers {
		if p, ok := s.proofOf(w); ok {
			s.considerWriter(w, p)
		}
	}
}

// proofOf returns the proof that the table has a writer's marker.
func (s *search) proofOf(w writer) (proof, bool) {
	p, ok := s.columns[w.column]
	for _, name := range w.validity {
		if other, found := s.columns[name]; found && (!ok || other.degree > p.degree) {
			p, ok = other, true
		}
	}
	if ok && w.field != "" {
		m := s.table.Mentions[w.column]
		ok = m != nil && slices.Contains(m.Fields, w.field)
	}
	if ok && w.needsCompanion {
		_, ok = s.companionOf(w)
	}
	return p, ok
}

func (s *search) companionOf(w writer) (string, bool) {
	var found []string
	for _, companion := range w.companions {
		if prefix, open := strings.CutSuffix(companion, "*"); open {
			for name, p := range s.columns {
				if strings.HasPrefix(name, prefix) && p.degree == facts.Proven && name != w.column {
					found = append(found, name)
				}
			}
		} else if s.columns[companion].degree == facts.Proven {
			found = append(found, companion)
		}
	}
	if len(found) == 0 {
		return "", false
	}
	return slices.Min(found), true
}

// addNamed adds the columns with a telling name, or that are compared with a telling value.
func (s *search) addNamed() {
	var subjects []subject
	described := map[string]bool{}
	for _, c := range s.table.Columns {
		if naming.CallsItMarker(c.Name, c.Description) {
			described[strings.ToLower(c.Name)] = true
		}
	}
	for name := range s.columns {
		if _, telling := naming.Marker(name); telling || described[name] {
			subjects = append(subjects, subject{column: name})
		}
	}
	for of := range s.survey.uses[s.table] {
		if _, has := s.columns[of.column]; has {
			subjects = append(subjects, of)
		}
	}
	for _, c := range s.candidates {
		subjects = append(subjects, c.subject)
	}
	slices.SortFunc(subjects, func(a, b subject) int { return strings.Compare(a.String(), b.String()) })
	for _, of := range slices.Compact(subjects) {
		if !s.isTaken(of) {
			c := s.consider(of, s.columns[of.column])
			c.described = of.path == "" && described[of.column]
			switch {
			case c.readName():
			case c.described:
				c.name, c.sense = naming.MarkerName{Sense: naming.Deleted}, naming.Deleted
			default:
				s.candidates = slices.DeleteFunc(s.candidates, func(o *candidate) bool { return o == c })
			}
		}
	}
	s.findPeriod()
}

// isTaken reports whether a subject is a loader's column, or part of a configured marker.
func (s *search) isTaken(of subject) bool {
	return of.path == "" && IsCompanion(of.column) || slices.ContainsFunc(s.candidates, func(c *candidate) bool {
		return c.subject == of && (c.writer.name != "" || c.configured || c.fromDeletions) || slices.Contains(c.writer.validity, of.column) ||
			c.marker != nil && slices.Contains(c.marker.Columns, of.column)
	})
}

// readName reports whether a candidate's name, a name that it is tested under, or a
// value that it is compared with, is a marker's.
func (c *candidate) readName() bool {
	names := append([]string{c.subject.name()}, c.aliases...)
	for _, column := range names {
		if name, ok := naming.Marker(column); ok {
			c.name, c.sense = name, name.Sense
			return name.Sense != naming.VersionStart
		}
	}
	for _, value := range constantsIn(c.filters) {
		for _, column := range names {
			if sense, ok := naming.State(column, value.Text); ok && (c.state == "" || sense < c.sense) {
				c.state, c.sense = value.Text, sense
			}
		}
	}
	return c.state != ""
}

// unwanted returns what messages call the rows that a candidate marks.
func (c *candidate) unwanted() string {
	switch {
	case c.marker.Required:
		return excluded
	case c.marker.Versions:
		return "old versions"
	case c.sense == naming.Active || c.sense == naming.RecordState:
		return "inactive rows"
	case c.sense == naming.Withdrawn && c.name.Rows != "":
		return c.name.Rows
	case c.sense == naming.Withdrawn:
		return "rows marked " + strings.ToLower(cmp.Or(c.state, c.name.Word))
	}
	return "deleted rows"
}

// dropDenied takes out the candidates that the settings say are no markers.
func (s *search) dropDenied() (denied []facts.Candidate) {
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool {
		names := func(name string) bool {
			return strings.EqualFold(name, c.column) || strings.EqualFold(name, c.String())
		}
		if !slices.ContainsFunc(s.settings.NotMarkers, names) || c.marker != nil && c.marker.Required {
			return false
		}
		clue := facts.Clue{Against: true, Location: s.settings.Location, Reason: "the configuration lists it under not_markers"}
		denied = append(denied, facts.Candidate{Column: c.String(), Clues: []facts.Clue{clue}})
		return true
	})
	return denied
}
