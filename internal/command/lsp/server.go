package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
)

// A server handles the editor's messages.
type server struct {
	protocol.UnimplementedServer
	opts    Options
	client  protocol.Client
	session *session
	exit    chan error

	// Only the connection's goroutine writes these, and it does so before any work starts.
	phase   phase
	editor  abilities
	folders []givenURI
}

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

// abilities are the optional parts of the protocol that the editor has.
type abilities struct {
	showsDocuments           bool
	watches, watchesAnywhere bool
	resolvesEdits            bool
	versionsEdits            bool
	takesActions             bool
	showsMarkdown            bool
}

func abilitiesOf(c protocol.ClientCapabilities) abilities {
	watcher := orZero(orZero(c.Workspace).DidChangeWatchedFiles)
	actions := orZero(orZero(c.TextDocument).CodeAction)
	return abilities{
		showsDocuments:  orZero(orZero(c.Window).ShowDocument).Support,
		watches:         orZero(watcher.DynamicRegistration),
		watchesAnywhere: orZero(watcher.DynamicRegistration) && orZero(watcher.RelativePatternSupport),
		resolvesEdits:   orZero(actions.DataSupport) && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		versionsEdits:   orZero(orZero(orZero(c.Workspace).WorkspaceEdit).DocumentChanges),
		takesActions:    actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		showsMarkdown:   slices.Contains(orZero(orZero(c.TextDocument).Hover).ContentFormat, protocol.MarkupKindMarkdown),
	}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// guard refuses messages that come too early or too late, and makes an error of a panic. It also
// logs the error of a notification, which would otherwise end the connection.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	handle := func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		err = fault.Guard(func() error {
			ctx, err := withURIs(ctx, req.Params())
			if err == nil {
				result, err = next(ctx, req)
			}
			return err
		})
		return result, err
	}
	return func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		ctx = detach(ctx)
		var refusal error
		switch method := req.Method(); {
		case method == protocol.MethodExit:
		case s.phase == starting && method != protocol.MethodInitialize:
			refusal = jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not initialized")
		case s.phase == serving && method == protocol.MethodInitialize:
			refusal = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
		case s.phase == shutDown:
			refusal = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
		}
		switch {
		case req.IsCall() && refusal != nil:
			return nil, refusal
		case req.IsCall():
			result, err := handle(ctx, req)
			return result, withCode(err)
		case refusal == nil:
			if _, err := handle(ctx, req); err != nil {
				s.log(ctx, protocol.MessageTypeError, fmt.Sprintf("%s: %v", req.Method(), err))
			}
		}
		return nil, nil
	}
}

// withCode gives the error of a request the protocol's code for it.
func withCode(err error) error {
	_, coded := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return protocol.ErrRequestCancelled
	case errors.Is(err, jsonrpc2.ErrParse): // the library's word for parameters of the wrong type
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, strings.TrimPrefix(err.Error(), jsonrpc2.ErrParse.Message+": "))
	case err != nil && !coded:
		return jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
	return err
}

type requestKey struct{}

// detach returns a context that others can be derived from. A request's own is
// recycled when it is answered, while package context may still be watching it.
func detach(request context.Context) context.Context {
	return context.WithValue(jsonrpc2.DetachContext(request), requestKey{}, request)
}

// release lets the messages behind a request be handled while it runs.
func release(detached context.Context) {
	jsonrpc2.Async(detached.Value(requestKey{}).(context.Context))
}

// Request answers a method that the protocol does not define.
func (s *server) Request(context.Context, string, any) (any, error) {
	return nil, jsonrpc2.ErrMethodNotFound
}

func (s *server) log(ctx context.Context, level protocol.MessageType, message string) {
	_ = s.client.LogMessage(ctx, &protocol.LogMessageParams{Type: level, Message: message}) // Serve reports a broken connection
}

func (s *server) Initialize(ctx context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.editor = serving, abilitiesOf(params.Capabilities)
	given := urisOf(ctx)
	if s.folders = given.WorkspaceFolders; len(s.folders) == 0 && given.RootURI != nil { // some editors send nothing else
		s.folders = []givenURI{{*given.RootURI}}
	}
	result := &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tombcheck", Version: protocol.NewOptional(s.opts.Version)},
		Capabilities: protocol.ServerCapabilities{
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{impactCommand}},
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider: protocol.Boolean(true),
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}
	if s.editor.takesActions {
		result.Capabilities.CodeActionProvider = &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind}, ResolveProvider: new(true),
		}
	}
	return result, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	folders, refused := foldersOf(s.folders)
	s.session.changeFolders(folders, nil)
	return refused
}

func (s *server) Shutdown(context.Context) error {
	s.phase = shutDown
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if s.phase != shutDown {
		err = ErrNoShutdown
	}
	select {
	case s.exit <- err:
	default: // it was sent twice
	}
	return nil
}

func (s *server) DidChangeWorkspaceFolders(ctx context.Context, _ *protocol.DidChangeWorkspaceFoldersParams) error {
	added, refused := foldersOf(urisOf(ctx).Event.Added)
	removed, _ := foldersOf(urisOf(ctx).Event.Removed) // one that is refused was never added
	s.session.changeFolders(added, removed)
	return refused
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	doc, err := newDocument(item.URI, item.Version, item.Text)
	if doc != nil {
		doc.saved = doc.matchesDisk()
		// Without a watcher, this is a chance to notice what changed behind the editor's back.
		if !s.editor.watches {
			s.session.distrustDisk()
		}
		s.session.open(doc, !doc.saved || !s.editor.watches)
	}
	return err
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return fmt.Errorf("%s: the change is not the whole text", params.TextDocument.URI)
		}
		doc, err := newDocument(params.TextDocument.URI, params.TextDocument.Version, whole.Text)
		if doc == nil {
			return err
		}
		s.session.edit(doc)
	}
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	path, err := pathOf(params.TextDocument.URI)
	if !s.editor.watchesAnywhere {
		s.session.distrustDisk()
	}
	s.session.touch(path)
	return err
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path, err := pathOf(params.TextDocument.URI)
	s.session.close(path)
	return err
}

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	var refused error
	for _, event := range params.Changes {
		path, err := pathOf(event.URI)
		s.session.touch(path)
		refused = errors.Join(refused, err)
	}
	return refused
}
