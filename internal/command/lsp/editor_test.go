package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/cli"
	"github.com/tombcheck/tombcheck/rules"
)

// The protocol's messages are spelt out here, so that the tests see what is on the wire.
type (
	object   = map[string]any
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	diagnostic struct {
		Range              span
		Severity           int
		Code, Message      string
		CodeDescription    struct{ Href string }
		RelatedInformation []struct {
			Location struct {
				URI   string
				Range span
			}
			Message string
		}
	}
	publication struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	textEdit struct {
		Range   span
		NewText string
	}
	action struct {
		Title, Kind string
		IsPreferred bool
		Edit        *struct {
			Changes         map[string][]textEdit
			DocumentChanges []struct {
				TextDocument struct{ Version int }
				Edits        []textEdit
			}
		}
		raw json.RawMessage
	}
)

// patience only ends a test that would hang.
const patience = 90 * time.Second

// An editor drives "tombcheck lsp" over pipes.
type editor struct {
	tb     testing.TB
	dir    string
	conn   jsonrpc2.Conn
	exited chan int

	texts    map[string]string // by name
	versions map[string]int

	mu        sync.Mutex
	published map[string]publication // by name
	heard     []string               // other messages, as method and parameters
	news      chan struct{}
}

// write saves files, given as names and texts, and returns their folder.
func write(tb testing.TB, dir string, files ...string) string {
	tb.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		must(tb, os.WriteFile(path, []byte(file[1]), 0o644))
	}
	return dir
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// launch starts a server, and names files from dir.
func launch(tb testing.TB, dir string, flags ...string) *editor {
	tb.Helper()
	return launchWith(tb, rules.All(), dir, flags...)
}

func launchWith(tb testing.TB, checks []*lint.Rule, dir string, flags ...string) *editor {
	tb.Helper()
	return connect(tb, dir, func(in io.Reader, out io.Writer) int {
		command := cli.Command{Rules: checks, Stdin: in, Stdout: out, Stderr: tb.Output()}
		return command.Run(context.Background(), append([]string{"lsp", "--stdio"}, flags...))
	})
}

// connect starts any server, which returns its exit code.
func connect(tb testing.TB, dir string, serve func(io.Reader, io.Writer) int) *editor {
	tb.Helper()
	// Not io.Pipe, which has no buffer: two sides that answered at once would both wait.
	serverIn, editorOut, err := os.Pipe()
	must(tb, err)
	editorIn, serverOut, err := os.Pipe()
	must(tb, err)
	e := &editor{
		tb: tb, dir: dir, exited: make(chan int, 1), texts: map[string]string{}, versions: map[string]int{},
		published: map[string]publication{}, news: make(chan struct{}, 1),
	}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{editorIn, editorOut}))
	e.conn.Go(context.Background(), e.hear)
	go func() {
		defer close(e.exited)
		defer serverOut.Close()
		e.exited <- serve(serverIn, serverOut)
	}()
	tb.Cleanup(func() {
		editorOut.Close()
		<-e.exited
		<-e.conn.Done()
		editorIn.Close()
		serverIn.Close()
	})
	return e
}

// start launches a server on a folder, for an editor that has every ability.
func start(tb testing.TB, dir string, flags ...string) *editor {
	tb.Helper()
	return launch(tb, dir, flags...).initialize(able(), ".")
}

func able() object {
	return object{
		"workspace": object{
			"didChangeWatchedFiles": object{"dynamicRegistration": true, "relativePatternSupport": true},
			"workspaceEdit":         object{"documentChanges": true},
		},
		"textDocument": object{
			"hover": object{"contentFormat": []string{"markdown", "plaintext"}},
			"codeAction": object{
				"codeActionLiteralSupport": literals(), "dataSupport": true, "resolveSupport": object{"properties": []string{"edit"}},
			},
		},
	}
}

// simple is for an editor that takes code actions, and has no other ability.
func simple() object {
	return object{"textDocument": object{"codeAction": object{"codeActionLiteralSupport": literals()}}}
}

func literals() object { return object{"codeActionKind": object{"valueSet": []string{}}} }

func (e *editor) initialize(abilities object, folders ...string) *editor {
	e.tb.Helper()
	must(e.tb, e.call("initialize", object{"capabilities": abilities, "workspaceFolders": e.folders(folders...)}, nil))
	e.notify("initialized", object{})
	return e
}

func (e *editor) folders(names ...string) (folders []object) {
	for _, name := range names {
		folders = append(folders, object{"uri": e.uri(name), "name": name})
	}
	return folders
}

// uri escapes less than the server does, as many editors do.
func (e *editor) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.dir, name)), "/")}).String()
}

func (e *editor) name(address string) string {
	name, _ := filepath.Rel(e.dir, uri.MustParse(address).FsPath())
	return filepath.ToSlash(name)
}

func (e *editor) hear(_ context.Context, req *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	select {
	case e.news <- struct{}{}:
	default:
	}
	if req.Method() != "textDocument/publishDiagnostics" {
		e.heard = append(e.heard, req.Method()+" "+string(req.Params()))
		return nil, nil
	}
	var p publication
	err := json.Unmarshal(req.Params(), &p)
	if err != nil || p.Diagnostics == nil {
		e.tb.Errorf("diagnostics must be a list: %s (%v)", req.Params(), err)
	}
	e.published[e.name(p.URI)] = p
	return nil, nil
}

func (e *editor) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var raw jsonrpc2.RawMessage
	if _, err := e.conn.Call(ctx, method, params, &raw); err != nil || result == nil || len(raw) == 0 {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (e *editor) notify(method string, params any) {
	e.tb.Helper()
	must(e.tb, e.conn.Notify(context.Background(), method, params))
}

func (e *editor) document(name string) object {
	return object{"uri": e.uri(name), "version": e.versions[name]}
}

func (e *editor) open(name string) {
	e.tb.Helper()
	text, err := os.ReadFile(filepath.Join(e.dir, name))
	must(e.tb, err)
	e.openAs(name, string(text))
}

func (e *editor) openAs(name, text string) {
	e.texts[name], e.versions[name] = text, 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "sql", "version": 1, "text": text}})
}

func (e *editor) change(name, text string) {
	e.texts[name] = text
	e.versions[name]++
	e.notify("textDocument/didChange", object{"textDocument": e.document(name), "contentChanges": []object{{"text": text}}})
}

func (e *editor) close(name string) {
	delete(e.versions, name)
	e.notify("textDocument/didClose", object{"textDocument": e.document(name)})
}

// touched reports a change on disk, as a watcher would.
func (e *editor) touched(name string) {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(name), "type": 2}}})
}

// await waits until a check of what the server has sent finds nothing to complain of.
func (e *editor) await(complaint func() string) {
	e.tb.Helper()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		e.mu.Lock()
		text := complaint()
		e.mu.Unlock()
		if text == "" {
			return
		}
		select {
		case <-e.news:
		case <-timeout.C:
			e.tb.Fatal(text)
		}
	}
}

// answer waits for diagnostics of a file's present version that are acceptable.
func (e *editor) answer(name string, accept func([]diagnostic) bool) (got []diagnostic) {
	e.tb.Helper()
	e.await(func() string {
		p, ok := e.published[name]
		if got = p.Diagnostics; ok && p.Version == e.versions[name] && accept(got) {
			return ""
		}
		return fmt.Sprintf("%s, version %d, has %+v", name, e.versions[name], p)
	})
	return got
}

func anything([]diagnostic) bool { return true }

// expect waits until a file has diagnostics with just these codes.
func (e *editor) expect(name string, codes ...string) []diagnostic {
	e.tb.Helper()
	return e.answer(name, func(got []diagnostic) bool {
		return slices.EqualFunc(got, codes, func(d diagnostic, code string) bool { return d.Code == code })
	})
}

// expectMessage waits for a message that holds all the parts.
func (e *editor) expectMessage(parts ...string) {
	e.tb.Helper()
	e.await(func() string {
		if slices.ContainsFunc(e.heard, func(message string) bool { return lacks(message, parts...) == "" }) {
			return ""
		}
		return fmt.Sprintf("no message has %q: %q", parts, e.heard)
	})
}

// lacks returns the first part that a text does not hold.
func lacks(text string, parts ...string) string {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return part
		}
	}
	return ""
}

func (e *editor) actions(name string, at span, only ...string) []action {
	e.tb.Helper()
	var raw []json.RawMessage
	must(e.tb, e.call("textDocument/codeAction", object{
		"textDocument": e.document(name), "range": at, "context": object{"diagnostics": []object{}, "only": only},
	}, &raw))
	actions := make([]action, len(raw))
	for i := range raw {
		must(e.tb, json.Unmarshal(raw[i], &actions[i]))
		actions[i].raw = raw[i]
	}
	return actions
}

// outcome returns a file's text after an action.
func (e *editor) outcome(name string, a action) (string, error) {
	if a.Edit == nil {
		if err := e.call("codeAction/resolve", jsonrpc2.RawMessage(a.raw), &a); err != nil {
			return "", err
		}
	}
	var edits []textEdit
	for _, changes := range a.Edit.Changes {
		edits = append(edits, changes...)
	}
	for _, change := range a.Edit.DocumentChanges {
		if change.TextDocument.Version != e.versions[name] {
			return "", fmt.Errorf("the edit is for version %d", change.TextDocument.Version)
		}
		edits = append(edits, change.Edits...)
	}
	text := e.texts[name]
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(text, edit.Range.Start)] + edit.NewText + text[offset(text, edit.Range.End):]
	}
	return text, nil
}

// apply carries out the first action at a place whose title holds some words.
func (e *editor) apply(name string, at span, words string) {
	e.tb.Helper()
	actions := e.actions(name, at)
	i := slices.IndexFunc(actions, func(a action) bool { return strings.Contains(a.Title, words) })
	if i < 0 {
		e.tb.Fatalf("no action says %q: %q", words, titles(actions))
	}
	text, err := e.outcome(name, actions[i])
	must(e.tb, err)
	e.change(name, text)
}

func titles(actions []action) (all []string) {
	for _, a := range actions {
		all = append(all, a.Title)
	}
	return all
}

// hover returns what is shown over the first occurrence of some text.
func (e *editor) hover(name, over string) string {
	e.tb.Helper()
	before, _, found := strings.Cut(e.texts[name], over)
	if !found {
		e.tb.Fatalf("%s lacks %q", name, over)
	}
	at := position{strings.Count(before, "\n"), len(utf16.Encode([]rune(before[strings.LastIndex(before, "\n")+1:])))}
	var hover struct{ Contents struct{ Value string } }
	must(e.tb, e.call("textDocument/hover", object{"textDocument": e.document(name), "position": at}, &hover))
	return hover.Contents.Value
}

func offset(text string, p position) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
}

func underlined(text string, at span) string {
	return text[offset(text, at.Start):offset(text, at.End)]
}
