package lsp

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/output/escape"
)

// A publisher keeps the editor's diagnostics in step with the session.
type publisher struct {
	*server
	last    *snapshot
	shown   map[string]publication // by path
	told    map[string]bool        // the messages about the last analyses
	watched map[watch]bool
}

// A publication is the diagnostics of a file, with the document that they are for if it is open.
type publication struct {
	uri         uri.URI
	doc         *document
	diagnostics []protocol.Diagnostic
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, last: &snapshot{}, shown: map[string]publication{}, watched: map[watch]bool{}}
}

// run skips the snapshots that come and go while it is busy.
func (p *publisher) run(ctx context.Context) {
	for {
		now := p.session.snapshot()
		p.survive(ctx, func() { p.catchUp(ctx, now) })
		p.last = now
		select {
		case <-ctx.Done():
			return
		case <-now.outdated:
		}
	}
}

// survive calls f, and logs its panic.
func (p *publisher) survive(ctx context.Context, f func()) {
	if err := fault.Guard(func() error { f(); return nil }); err != nil {
		p.log(ctx, protocol.MessageTypeError, escape.Line(err.Error()))
	}
}

func (p *publisher) catchUp(ctx context.Context, now *snapshot) {
	paths, faults := map[string]bool{}, map[string][]protocol.Diagnostic{}
	for _, a := range now.analyses {
		if a.err != nil {
			maps.Copy(faults, a.faults(now))
		}
	}
	renewed := !slices.Equal(now.analyses, p.last.analyses)
	for _, documents := range []map[string]*document{now.documents, p.last.documents} {
		for path := range documents {
			if renewed || now.documents[path] != p.last.documents[path] {
				paths[path] = true
			}
		}
	}
	if renewed {
		for _, a := range now.analyses {
			for name := range a.files {
				paths[a.Abs(name)] = true
			}
		}
		for path := range p.shown {
			paths[path] = true
		}
		for path := range faults {
			paths[path] = true
		}
		p.tell(ctx, now)
		p.watch(ctx, now)
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		diagnostics, known := faults[path]
		if !known {
			p.survive(ctx, func() { diagnostics, known = now.diagnose(ctx, path) })
		}
		if known {
			p.publish(ctx, path, publication{now.uriOf(path), now.documents[path], diagnostics})
		}
	}
}

// diagnose returns the diagnostics of a file, unless they must wait for an analysis.
func (s *snapshot) diagnose(ctx context.Context, path string) (diagnostics []protocol.Diagnostic, known bool) {
	switch a, doc := s.owner(path), s.documents[path]; {
	case a == nil:
		return nil, doc == nil
	case doc == nil:
		return s.diagnostics(a.Project, a.files[a.name(path)]), true
	case a.err != nil:
		return []protocol.Diagnostic{a.unchecked()}, true
	case a.sawCodeOf(doc):
		return s.diagnostics(a.Project, a.files[a.name(path)]), true
	default:
		v := a.view(ctx, s, doc)
		if v == nil {
			return nil, false
		}
		defer v.close()
		return s.diagnostics(a.Project, v.fileReport), true
	}
}

// publish sends what the editor does not have yet. Each version of a document is
// answered, because an editor moves the old diagnostics along with the text.
func (p *publisher) publish(ctx context.Context, path string, next publication) {
	last := p.shown[path]
	if p.shown[path] = next; next.doc == nil && next.diagnostics == nil {
		delete(p.shown, path)
	}
	if last.uri != next.uri && last.diagnostics != nil { // the editor has opened or closed it under another name
		p.send(ctx, publication{uri: last.uri})
		last.diagnostics = nil
	}
	if next.doc != nil && next.doc != last.doc || !reflect.DeepEqual(next.diagnostics, last.diagnostics) {
		p.send(ctx, next)
	}
}

func (p *publisher) send(ctx context.Context, what publication) {
	params := &protocol.PublishDiagnosticsParams{URI: what.uri, Diagnostics: append([]protocol.Diagnostic{}, what.diagnostics...)}
	if what.doc != nil {
		params.Version.Set(what.doc.version)
	}
	if err := p.client.PublishDiagnostics(ctx, params); err != nil {
		p.log(ctx, protocol.MessageTypeError, fmt.Sprintf("%s: %v", what.uri, err))
	}
}

// tell shows why a project is not checked, and logs what was assumed, once each.
func (p *publisher) tell(ctx context.Context, now *snapshot) {
	told := map[string]bool{}
	isNew := func(message string) bool {
		told[message] = true
		return !p.told[message]
	}
	for _, a := range now.analyses {
		if a.err != nil {
			if message := escape.Line(fmt.Sprintf("tombcheck cannot check %s: %v", a.Dir, a.err)); isNew(message) {
				_ = p.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: message}) // as in log
			}
			continue
		}
		for _, notice := range a.notices {
			if message := escape.Line(fmt.Sprintf("in %s: %s", a.Dir, notice)); isNew(message) {
				p.log(ctx, protocol.MessageTypeInfo, message)
			}
		}
	}
	p.told = told
}
