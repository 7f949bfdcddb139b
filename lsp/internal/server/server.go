// Package server speaks the language server protocol on behalf of a
// workspace.Session. It decides nothing about Kubernetes.
//
// Messages are handled one at a time, in the order of their arrival. A request
// takes its snapshot in that order, and only then lets the next message in.
package server

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"log"
	"runtime/debug"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/lsp/internal/wire"
)

// name is the server's name, the source of its diagnostics, and the section of its settings.
const name = "pulumi-k8s-lsp"

// ErrNoShutdown means that the editor said to exit, or died, without first asking for a shutdown.
var ErrNoShutdown = errors.New("the editor left without a shutdown")

type server struct {
	version string
	log     *log.Logger
	conn    jsonrpc2.Conn
	// ctx ends with the connection, and exit ends it.
	ctx  context.Context
	exit context.CancelCauseFunc

	// client is set once, by initialize.
	client client
	// paths gives the identity of each open document, by its canonical URI.
	// It and shutDown need no lock: a handler uses them only before it yields.
	paths    map[uri.URI]string
	shutDown bool

	published publications
	progress  chan progress
	pages     rulePages

	mu sync.Mutex // guards all below
	// session is set once, by initialize; later messages read it without the lock.
	session  *workspace.Session
	folders  []folder
	settings settingsState
	cancels  map[jsonrpc2.ID]context.CancelFunc
	offered  offer
}

// Options are those of the package lsp, which describes them.
type Options struct {
	Version         string
	Log             io.Writer
	ClientProcessID int
}

// Serve answers one editor until it exits, a stream ends, or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		version: options.Version, log: log.New(options.Log, name+": ", 0),
		paths: map[uri.URI]string{}, cancels: map[jsonrpc2.ID]context.CancelFunc{}, progress: make(chan progress, 1),
		published: publications{seed: maphash.MakeSeed(), byPath: map[string]publication{}},
	}
	s.ctx, s.exit = context.WithCancelCause(ctx)
	if id := options.ClientProcessID; id > 0 && !s.exitWith(id) {
		s.exit(nil)
		return fmt.Errorf("%w: its process %d is not running", ErrNoShutdown, id)
	}
	s.conn = wire.Connect(in, out, s.Failed, s.exit)
	s.conn.Go(s.ctx, s.handle)
	select {
	case <-s.ctx.Done():
	case <-s.conn.Done():
		s.exit(s.conn.Err())
	}
	s.mu.Lock()
	session := s.session
	s.mu.Unlock()
	if session != nil {
		session.Stop()
	}
	if err := context.Cause(s.ctx); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *server) handle(ctx context.Context, message *jsonrpc2.Request) (result any, err error) {
	method, isCall, id := message.Method(), message.IsCall(), message.ID()
	defer func() {
		if cause := recover(); cause != nil {
			s.Failed(fmt.Errorf("internal error: %s: %v\n%s", method, cause, debug.Stack()))
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s; see the server's log", method)
		}
		if errors.Is(err, context.Canceled) {
			err = protocol.ErrRequestCancelled
		}
		// The connection would end on an error from a notification. A request on a document that is not open gets null.
		if !isCall || errors.Is(err, errNotOpen) {
			result, err = nil, nil
		}
	}()

	handle := route(method)
	switch {
	case method == protocol.MethodExit && s.shutDown:
		s.exit(nil)
		return nil, nil
	case method == protocol.MethodExit:
		s.exit(ErrNoShutdown)
		return nil, nil
	case s.shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case s.session == nil && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case handle == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%s is not supported", method)
	case isCall:
		cancellable, cancel := context.WithCancel(s.ctx)
		defer s.track(id, cancel)()
		return handle(s, turn{cancellable, ctx}, message.Params())
	}
	if _, err := handle(s, s.ctx, message.Params()); err != nil {
		s.Failed(fmt.Errorf("ignoring %s: %w", method, err))
	}
	return nil, nil
}

// turn is the context of a request, which holds up later messages until it yields.
type turn struct {
	context.Context
	message context.Context
}

// yield lets later messages be handled beside this request.
func yield(ctx context.Context) {
	if current, ok := ctx.(turn); ok {
		jsonrpc2.Async(current.message)
	}
}

// track makes a request cancellable until the function that it returns is called.
func (s *server) track(id jsonrpc2.ID, cancel context.CancelFunc) (finish func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancels[id] = cancel
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.cancels, id)
		cancel()
	}
}

func (s *server) cancelRequest(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.cancels[id]; cancel != nil {
		cancel()
	}
	return nil
}

// notify sends a notification. If that fails, the connection ends and Serve says why.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// call asks the editor, and reports whether it agreed. It must not hold up the turn of a message.
func (s *server) call(method string, params, result any) bool {
	_, err := s.conn.Call(s.ctx, method, params, result)
	if _, refused := errors.AsType[*jsonrpc2.Error](err); refused {
		s.Failed(fmt.Errorf("the editor refused %s: %w", method, err))
	}
	return err == nil
}

// Failed logs an error that the server survives.
func (s *server) Failed(err error) { s.log.Print(err) }

// Misconfigured shows the user a setting that cannot be followed.
func (s *server) Misconfigured(err error) {
	message := withoutLinks(fmt.Sprintf("%s: %v", name, err))
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: message})
}

// withoutLinks keeps VS Code from making a link of "[text](target)" in a notification, which may hold untrusted text.
func withoutLinks(message string) string { return strings.ReplaceAll(message, "](", "] (") }

// refusal is an error that the editor shows to the user.
func refusal(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), withoutLinks(err.Error()))
}

// rawJSON encodes a value of this package, which cannot fail.
func rawJSON(value any) protocol.LSPAny {
	raw, _ := protocol.Marshal(value)
	return raw
}
