package lsp

import (
	"context"
	"errors"
	"io/fs"

	"go.lsp.dev/uri"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A fileReport is what is shown in one file.
type fileReport struct {
	findings []lint.Finding
	gaps     []facts.Gap
}

func (a *analysis) byFile(result *lint.Result) map[string]fileReport {
	files := map[string]fileReport{}
	for _, f := range a.Shown(result) {
		file := files[f.Location.Path()]
		file.findings = append(file.findings, f)
		files[f.Location.Path()] = file
	}
	for _, gap := range result.Coverage.Gaps {
		if gap.Location.IsValid() {
			file := files[gap.Location.Path()]
			file.gaps = append(file.gaps, gap)
			files[gap.Location.Path()] = file
		}
	}
	return files
}

// A view is what is known of one version of a document.
type view struct {
	fileReport
	now      *snapshot
	analysis *analysis
	doc      *document
	name     string
	result   *lint.Result
}

// view returns nil if the document must wait for an analysis of its whole project. Any other
// view holds off updates until it is closed.
func (a *analysis) view(ctx context.Context, now *snapshot, doc *document) (opened *view) {
	if a == nil || a.err != nil {
		return nil
	}
	a.inUse.RLock()
	defer func() {
		if opened == nil { // as it is after a panic too
			a.inUse.RUnlock()
		}
	}()
	if a.usedUp {
		return nil
	}
	v := &view{now: now, analysis: a, doc: doc, name: a.name(doc.path), result: a.result}
	if a.saw(doc) {
		v.fileReport = a.files[v.name]
		return v
	}
	var err error
	if v.result, err = a.result.Recheck(ctx, a.overlay(now.documents), v.name); err != nil {
		return nil
	}
	v.fileReport = a.byFile(v.result)[v.name]
	return v
}

func (v *view) close() { v.analysis.inUse.RUnlock() }

// lint checks another version of the document, as quickly as its kind allows.
func (v *view) lint(ctx context.Context, fsys fs.FS) (*lint.Result, error) {
	result, err := v.analysis.result.Recheck(ctx, fsys, v.name)
	if errors.Is(err, errors.ErrUnsupported) {
		return lint.Run(ctx, fsys, v.analysis.Options)
	}
	return result, err
}

// await returns the view that a request is about, or nil if there will be none. From
// here on, the request does not hold up the messages behind it. The caller must close the view.
func (s *server) await(ctx context.Context, u uri.URI) (*view, error) {
	path, err := pathOf(u)
	if err != nil {
		return nil, err
	}
	now := s.session.snapshot()
	doc := now.documents[path]
	release(ctx)
	askedFor := false
	for ; doc != nil && now.documents[doc.path] == doc; now = s.session.snapshot() {
		switch v := now.owner(doc.path).view(ctx, now, doc); {
		case v != nil && ctx.Err() != nil:
			v.close()
			return nil, ctx.Err()
		case v != nil:
			return v, nil
		case now.pending:
		case doc.reworded != nil && !askedFor && ctx.Err() == nil: // its comments were worth no analysis until now
			askedFor = true
			s.session.touch(doc.path)
		default:
			return nil, ctx.Err()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-now.outdated:
		}
	}
	return nil, nil
}
