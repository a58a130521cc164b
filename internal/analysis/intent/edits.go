package intent

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/marker"
	"github.com/tombcheck/tombcheck/internal/analysis/verdict"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// edits say how the reads of a project differ from those of an earlier revision.
type edits struct {
	before, after *revision
}

// markEdited marks the readings into which an edit has let deleted rows, and those that it has left alone.
func markEdited(previous *Earlier, project *facts.Project, readings []*Reading) {
	if previous == nil {
		return
	}
	e := &edits{previous.revision, newRevision(project, previous.revision)}
	// One filter can have served many reads, from a macro or by a bare name, and its
	// removal is still one edit.
	reported := map[facts.Location]*facts.Read{}
	for _, r := range readings {
		r.read.LeftAlone = e.leftAlone(r)
		was := e.lostFilter(r)
		if was == nil || e.hasMovedToReaders(r) {
			continue
		}
		if e.isReplaced(r) {
			r.read.Proof = min(r.read.Proof, facts.Presumed)
			continue
		}
		if first := reported[was.filter]; first != nil && first.Location != r.Read.Location && was.filter.IsValid() {
			r.read.LeftAlone = e.isUntouched(r.Read)
			continue
		}
		r.read.LetIn = true
		if verdict.Decide(r.read).Kind == facts.LetIn {
			reported[was.filter] = r.Read
		}
	}
}

// hasMovedToReaders reports whether a model now passes its marker on, and each of its readers
// filters on that, at least one of them since this edit.
func (e *edits) hasMovedToReaders(r *Reading) (moved bool) {
	target := r.Read.Query.Target
	if r.Fate != facts.Carried || target == nil || len(target.Exposures) > 0 {
		return false
	}
	for _, reader := range target.Readers {
		for _, flow := range reader.Flows {
			if flow.Marker != r.Marker || flow.Read.Relation != target {
				continue
			}
			if flow.Fate != facts.Removed {
				return false
			}
			moved = moved || !e.isUntouched(flow.Read)
		}
	}
	return moved
}

// isReplaced reports whether a filter on a new marker stands where one was that no file names any more.
func (e *edits) isReplaced(r *Reading) bool {
	return r.Marker.Reason == marker.NamedEarlier && r.read.OtherMarker && slices.ContainsFunc(r.Read.Query.Flows, func(other *facts.Flow) bool {
		k := e.after.key(other.Read, other.Marker)
		return other.Read == r.Read && e.after.reads[k].filters > 0 && !e.before.proven[markerAt{owner: k.owner, column: k.column}]
	})
}

// lostFilter returns what a reading's marker had before, if an edit here has let its rows in.
func (e *edits) lostFilter(r *Reading) *history {
	k, total := e.after.key(r.Read, r.Marker), e.after.totalKey(r.Read, r.Marker)
	was, now := e.before.totals[total], e.after.totals[total]
	// A filter that has become a CASE was changed with the marker in mind.
	if !r.read.Gone || was == nil || was.harmful && !now.lost || now.cases > was.cases {
		return nil
	}
	// The filter may have moved into SQL that cannot be read, unless all of that stood beside it before.
	if r.read.Uncertain && (now.holes == 0 || now.holes > was.holes || now.filters >= was.filters) {
		return nil
	}
	// A total has lost its condition. Had a column gone with it, that could have been a count of the deleted rows.
	if was.cases > 0 && now.cases == 0 && !was.lost && now.lost && now.columns > 0 && now.columns >= was.columns {
		return was
	}
	fewer := now.filters < was.filters
	if len(e.before.places[k.tableInFile]) == len(e.after.places[k.tableInFile]) {
		before, after := e.before.reads[k], e.after.reads[k]
		if before == nil {
			return nil
		}
		isRemoved := fewer && after.filters < before.filters
		isWidened := now.tight < was.tight && after.tight < before.tight && r.looseFilter.IsValid() && r.States.Has(facts.Live)
		if isRemoved || isWidened {
			return before
		}
		return nil
	}
	// The references have changed, as when a model turns from a filtered table to a raw one.
	// In a script with several queries, that is as likely to be a new query.
	if r.read.Excuses.Has(verdict.DeletedOnPurpose | verdict.OnlyDeleted) {
		return nil // the new one can be an anti-join that does the filter's work
	}
	if was.open == 0 && (fewer || r.Read.Query.Name != "" && r.Read.Query.Purpose != facts.Writes && (r.read.Use.DecidesRows() || r.read.Use == verdict.LookedUp && r.Role == facts.Decides)) {
		return was
	}
	return nil
}

// leftAlone reports whether a read is in a file that is as it was, and was known to be no
// warning there. A filter that is added elsewhere can prove the marker, or tip the habit
// against the read, and that is no fault of the edit's.
func (e *edits) leftAlone(r *Reading) bool {
	k := e.after.key(r.Read, r.Marker)
	was := e.before.reads[k]
	restsOnFilters := r.Marker.Reason == marker.NamedByQuery || !r.read.Plain
	learnt := restsOnFilters && !e.before.proven[markerAt{owner: k.owner, column: k.column}]
	return (learnt || was != nil && was.lost && was.level < facts.Warned) && e.isUntouched(r.Read)
}

// isUntouched reports whether a read's file is as it was.
func (e *edits) isUntouched(read *facts.Read) bool {
	places := e.before.places[e.after.tableOf(read)]
	return len(places) > 0 && places[0].File.Text == read.Location.File.Text
}
