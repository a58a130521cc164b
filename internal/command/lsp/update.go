package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// update returns the analysis that follows from an earlier one by the round's changes, or nil
// if its project must be checked again. An update is short, and to stop it would leave nothing
// to build on, so typing does not cancel it.
func (r *round) update(ctx context.Context, earlier *analysis) *analysis {
	if earlier.err != nil || r.rescans || earlier.released.Load() {
		return nil
	}
	changed := r.changedFor(earlier)
	if len(changed) == 0 && !earlier.usedUp {
		return earlier
	}
	a := &analysis{Project: earlier.Project, documents: r.documents, errDir: earlier.errDir}
	a.reads = earlier.reads.continueIn(a.overlay(r.documents))

	earlier.inUse.Lock()
	defer earlier.inUse.Unlock()
	result, err := earlier.result.Update(context.WithoutCancel(ctx), a.reads, changed, a.options())
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	earlier.usedUp = true
	a.take(result, err)
	return a
}

// changedFor returns the names of the files that can differ from those which an analysis saw.
// That includes the documents whose reworded comments were worth no round.
func (r *round) changedFor(a *analysis) (names []string) {
	paths := slices.Collect(maps.Keys(r.changed))
	for path, doc := range r.documents {
		if !a.saw(doc) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		// To save an open model changes nothing, as its text is the editor's.
		saved := r.documents[path] != nil && a.documents[path] != nil && a.models[a.name(path)] && a.saw(r.documents[path])
		if a.dependsOn(path) && !saved {
			names = append(names, a.name(path))
		}
	}
	return names
}
