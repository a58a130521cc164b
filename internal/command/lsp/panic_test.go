package lsp_test

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tombcheck/tombcheck/internal/command/lsp"
	"github.com/tombcheck/tombcheck/internal/files/workspace"
	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/rules"
)

// TestServerOutlivesPanics has one in each kind of goroutine: the publisher's, a request's and the analysis's.
func TestServerOutlivesPanics(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	opening, goOn := make(chan struct{}), make(chan struct{})
	noteOpening, letGoOn := sync.OnceFunc(func() { close(opening) }), sync.OnceFunc(func() { close(goOn) })
	defer letGoOn()
	shown := func(r *lint.Result) []lint.Finding {
		if broken.Load() {
			panic("while showing")
		}
		return r.Findings
	}
	open := func(ctx context.Context, paths []string) ([]lsp.Project, error) {
		if broken.Load() {
			noteOpening()
			<-goOn
			panic("while opening")
		}
		scope := &workspace.Scope{Root: workspace.RootOf(paths[0]), Paths: []string{"."}}
		return []lsp.Project{{Scope: scope, Options: lint.Options{Rules: rules.All()}, Shown: shown}}, ctx.Err()
	}
	e := connect(t, warehouse(t), func(in io.Reader, out io.Writer) int {
		if err := lsp.Serve(context.Background(), in, out, lsp.Options{Open: open}); err != nil {
			t.Error(err)
		}
		return 0
	}).initialize(able(), ".")
	e.open(staging)
	e.expect(staging)

	// While the next analysis is held up, an edit is rechecked against the last.
	broken.Store(true)
	e.touched(".tombcheck.yml")
	<-opening
	e.change(staging, faulty)
	e.expectMessage("window/logMessage", "internal error: while showing", "a bug in tombcheck")
	err := e.call("textDocument/hover", object{"textDocument": e.document(staging), "position": position{}}, nil)
	if err == nil || !strings.Contains(err.Error(), "internal error: while showing") {
		t.Errorf("the request got %v", err)
	}
	letGoOn()
	e.expectMessage("window/showMessage", "internal error: while opening", "a bug in tombcheck")

	broken.Store(false)
	e.change(staging, faulty+"\n")
	e.expect(staging, nullUnsafe)
}
