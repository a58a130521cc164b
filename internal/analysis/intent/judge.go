package intent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// Judge gives each reading of a project its verdict, once every query has been followed.
// previous may be nil.
func Judge(project *facts.Project, readings []*Reading, peeks []Peek, previous *Earlier) *Habits {
	excuseByOtherQueries(readings)
	project.Small = isSmall(project)
	h := newHabits(project, readings)
	h.worksheets = worksheets(peeks)
	markEdited(previous, project, readings)
	h.judge(readings)
	return h
}

// Rejudge gives verdicts to a new version of one model, by the project's habits as they were.
func (h *Habits) Rejudge(readings []*Reading) {
	excuseByOtherQueries(readings)
	for _, r := range readings {
		// The model's place in the habits is that of its old text.
		if target := r.Read.Query.Target; target != nil && len(target.Writers) > 0 {
			r.asPeer = target.Writers[0].Location
		}
	}
	h.judge(readings)
}

// excuseByOtherQueries adds the excuses that only a table's readers, its other writers or a model's other variants can show.
func excuseByOtherQueries(readings []*Reading) {
	excuseRejoined(readings)
	excuseFullSearches(readings)
	excuseFlaggedLater(readings)
}

func (h *Habits) judge(readings []*Reading) {
	tallies := map[*facts.Marker]*tally{}
	for _, r := range readings {
		if r.Fate == facts.Lost {
			if tallies[r.Marker] == nil {
				tallies[r.Marker] = h.tally(r.Marker)
			}
			h.compareWithPeers(r, tallies[r.Marker])
		}
		r.decide()
	}
	h.reportOnce(readings)
}

// compareWithPeers tells a reading what other queries do.
func (h *Habits) compareWithPeers(r *Reading, t *tally) {
	query := startOf(cmp.Or(r.asPeer, r.Read.Query.Location))
	uses, verb := alike(r.read.Use)
	r.read.Alike, r.peerFilter = t.peers(query, uses)
	all, anyFilter := t.peers(query, slices.Sorted(maps.Keys(t.byUse)))
	r.read.All, r.anyFilter, r.peersDo = all, anyFilter, verb
	// A team that filters even where it only looks the table up wants it filtered in a count.
	if r.read.Alike.Total == 0 && r.read.Use.DecidesRows() {
		r.read.Alike, r.peerFilter, r.peersDo = all, anyFilter, "read"
	}
	if own := slices.IndexFunc(t.byQuery[query], func(c choice) bool { return c.filter.IsValid() }); own >= 0 && !r.filter.IsValid() {
		c := t.byQuery[query][own]
		r.read.FilteredBeside, r.ownFilter = true, c.filter
		r.noteSkippedFilter(c.read)
	}
	readers := r.read.All.Total + 1
	if r.siblings != "" {
		readers = max(readers, h.unfiltered[r.siblings])
	}
	r.read.Neglected = len(t.filters) == 0 && readers >= h.neglectedFrom()
	r.read.SmallProject, r.read.NeverSet = h.small, h.assigned.neverSet(r.Marker, len(t.filters) > 0)
	r.read.InWorksheet = h.worksheets[r.script]
}

func (r *Reading) decide() {
	row := verdict.Decide(r.read)
	r.Fate = row.Fate
	r.Verdict = facts.Verdict{Kind: row.Kind, Level: row.Level, Reason: row.Reason, Confidence: r.read.Confidence()}
	switch {
	case r.Fate == facts.Lost:
		r.addEvidence(&r.Verdict)
	case r.Fate == facts.Removed && r.Removal != nil:
		r.Verdict.Location = r.Removal.Site
	default:
		r.AddFilter = nil
	}
	if i := slices.IndexFunc(r.excuses, func(e excuse) bool { return row.Excuses.Has(e.kind) }); i >= 0 {
		r.Verdict.Reason, r.Verdict.Location = r.Excuses[i].Reason, r.Excuses[i].Location
	}
}

// addEvidence puts what the rest of the project does into a verdict's reason.
func (r *Reading) addEvidence(v *facts.Verdict) {
	switch {
	case v.Kind == verdict.ByPeers:
		v.Reason, v.Location = describePeers(r.read.Alike, r.peersDo), r.peerFilter
	case v.Kind == verdict.ByExample && r.read.All.Filter > 0:
		v.Reason, v.Location = describePeers(r.read.All, "read"), r.anyFilter
	case v.Kind == verdict.ByMeasurement:
		marked := r.Marker.UnwantedRows
		v.Reason, v.Location = fmt.Sprintf("%s marked %d of the table's rows on %s", r.Marker.Column, marked.Rows, marked.On), marked.Location
	case v.Kind == verdict.BySameRead || v.Kind == verdict.ByExample:
		v.Reason, v.Location = "the same query filters another read of this table", r.ownFilter
	case v.Kind == verdict.BySlip || v.Kind == facts.WrongAlias:
		v.Reason, v.Location = r.read.Slip.Reason(), r.slipAt
	case v.Kind == facts.LetIn && r.looseFilter.IsValid():
		v.Reason, v.Location = "before this change they were filtered out, and this filter now lets them by", r.looseFilter
	case v.Kind == verdict.ByDriver && r.Role == facts.Drives:
		v.Reason, v.Location = "the same query filters another table on "+r.Marker.Column, r.driverFilter
	case v.Kind == verdict.ByDriver:
		v.Reason, v.Location = "the same query filters its main table on "+r.Marker.Column, r.driverFilter
	case v.Kind == verdict.BySiblings:
		v.Location = r.siblingFilter
		v.Reason = fmt.Sprintf("queries test %s on %d of the %d other tables of this source that have it", r.Marker.Column, r.read.Siblings.Filter, r.read.Siblings.Total)
	case v.Level == facts.Noted && v.Kind != facts.Unproven && r.read.Alike.Total > 0 && r.read.All.Filter > 0:
		v.Reason, v.Location = v.Reason+"; "+describePeers(r.read.Alike, r.peersDo), r.peerFilter
	}
}

// reportOnce silences all but the first of the reads that raise one question: whether a
// source has a presumed marker, or whether a neglected one matters.
func (h *Habits) reportOnce(readings []*Reading) {
	type question struct{ kind, about string }
	groups := map[question][]*Reading{}
	for _, r := range readings {
		switch m := r.Marker; r.Verdict.Kind {
		case facts.Unproven:
			q := question{r.Verdict.Kind, sourceOf(m.Table) + " " + m.Column}
			groups[q] = append(groups[q], r)
		case facts.Neglected:
			q := question{r.Verdict.Kind, cmp.Or(r.siblings, m.Table.Name+" "+m.Column)}
			groups[q] = append(groups[q], r)
		}
	}
	// A few findings are as quickly read as one, and each is at a place to mend.
	const few = 3
	for q, group := range groups {
		if _, asked := h.asked[q.kind+q.about]; !asked && len(group) <= few && q.kind == facts.Unproven {
			continue
		}
		first := slices.MinFunc(group, func(a, b *Reading) int {
			return cmp.Or(cmp.Compare(b.Verdict.Level, a.Verdict.Level), a.Read.Location.Compare(b.Read.Location))
		}).Read.Location
		if earlier, ok := h.asked[q.kind+q.about]; ok && earlier.Path() != first.Path() {
			first = earlier
		} else if !ok {
			h.asked[q.kind+q.about] = first
		}
		for _, r := range group {
			if r.Read.Location != first {
				r.Verdict.Level, r.Verdict.Location = facts.Silent, first
				r.Verdict.Reason += "; that is reported once"
			}
		}
	}
}
