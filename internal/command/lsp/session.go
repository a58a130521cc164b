package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Whole projects are analysed after a pause in typing of half the time that this
// last took, within these bounds: a small project need not wait, and a large one
// should not start between two keystrokes.
const (
	shortestPause = 50 * time.Millisecond
	longestPause  = time.Second
)

// A session is the state that the server's goroutines share.
type session struct {
	mu  sync.Mutex
	now *snapshot
	// changed holds the paths that no analysis, done or under way, has allowed for.
	changed map[string]bool
	// rescans is set if other files can have changed too, which the editor would not report.
	rescans bool
	due     time.Time // when to analyse them
	pause   time.Duration
	cancel  context.CancelFunc // of the analysis under way
}

func newSession() *session {
	return &session{now: &snapshot{outdated: make(chan struct{})}, changed: map[string]bool{}, pause: shortestPause, cancel: func() {}}
}

func (s *session) snapshot() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// update replaces the snapshot by a changed copy, and wakes those who wait for that.
func (s *session) update(change func(next *snapshot)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.now
	next.outdated, next.documents = make(chan struct{}), map[string]*document{}
	maps.Copy(next.documents, s.now.documents)
	change(&next)
	close(s.now.outdated)
	s.now = &next
}

// schedule asks for an analysis. Only typing puts one off, so that a program that
// keeps writing files cannot.
func (s *session) schedule(next *snapshot, changed ...string) {
	if !next.pending {
		next.pending, s.due = true, time.Now().Add(shortestPause)
	}
	for _, path := range changed {
		s.changed[path] = true
	}
}

func (s *session) changeFolders(added, removed []folder) {
	s.update(func(next *snapshot) {
		next.folders = slices.DeleteFunc(slices.Clone(next.folders), func(f folder) bool {
			return slices.ContainsFunc(removed, func(gone folder) bool { return gone.path == f.path })
		})
		next.folders = append(next.folders, added...)
		s.schedule(next)
	})
}

func (s *session) open(doc *document, changed bool) {
	s.update(func(next *snapshot) {
		next.documents[doc.path] = doc
		if s.schedule(next); changed {
			s.changed[doc.path] = true
		}
	})
}

func (s *session) edit(doc *document) {
	s.update(func(next *snapshot) {
		a, last := next.owner(doc.path), next.documents[doc.path]
		next.documents[doc.path] = doc
		isModel := a != nil && a.models[a.name(doc.path)]
		if isModel && last != nil && last.marked == doc.marked && onlyRewordsComment(last.text, doc.text) {
			doc.reworded = last.original()
			return
		}
		s.schedule(next, doc.path)
		// A first analysis goes on, since nothing can be shown until it ends.
		if a == nil || !a.dependsOn(doc.path) {
			return
		}
		s.due = time.Now().Add(s.pause)
		// So does one that a model needs before it can be rechecked.
		if !isModel || !a.released.Load() {
			s.cancel()
		}
	})
}

func (s *session) close(path string) {
	s.update(func(next *snapshot) {
		if doc := next.documents[path]; doc != nil && !doc.saved {
			s.changed[path] = true
		}
		delete(next.documents, path)
		s.schedule(next)
	})
}

// distrustDisk has the next analysis of a project read all its files.
func (s *session) distrustDisk() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rescans = true
}

// touch records that a file or folder changed on disk.
func (s *session) touch(path string) {
	if path != "" {
		s.update(func(next *snapshot) { s.schedule(next, path) })
	}
}

// A round is one attempt to bring the analyses up to date.
type round struct {
	*snapshot
	changed map[string]bool
	rescans bool
	started time.Time
	// checked is set once it has checked a whole project, and not only updated one.
	checked bool
}

// begin waits until an analysis is due. It returns nil if ctx ends first, and an
// edit calls cancel.
func (s *session) begin(ctx context.Context, cancel context.CancelFunc) *round {
	for {
		s.mu.Lock()
		now, wait := s.now, time.Until(s.due)
		if now.pending && wait <= 0 {
			r := &round{snapshot: now, changed: s.changed, rescans: s.rescans, started: time.Now()}
			s.changed, s.rescans, s.cancel = map[string]bool{}, false, cancel
			s.mu.Unlock()
			return r
		}
		s.mu.Unlock()
		var due <-chan time.Time
		if now.pending {
			due = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-now.outdated:
		case <-due:
		}
	}
}

// finish records a round's analyses or, if it was cancelled, leaves its work for the next.
func (s *session) finish(r *round, analyses []*analysis, cancelled bool) {
	s.update(func(next *snapshot) {
		s.cancel = func() {}
		if cancelled {
			maps.Copy(s.changed, r.changed)
			s.rescans = s.rescans || r.rescans
			return
		}
		if r.checked {
			s.pause = min(max(time.Since(r.started)/2, shortestPause), longestPause)
		}
		next.analyses, next.analysed = analyses, r.paths()
		next.pending = len(s.changed) > 0 || !slices.Equal(next.paths(), next.analysed)
	})
}
