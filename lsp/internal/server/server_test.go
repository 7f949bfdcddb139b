package server

import (
	"context"
	"errors"
	"log"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/workspace"
)

func TestPaths(t *testing.T) {
	for _, test := range []struct{ system, uri, path string }{
		{"windows", "file:///c%3A/My%20Work/a.yaml", "C:/My Work/a.yaml"},
		{"windows", "file:///C:/My%20Work/a.yaml", "C:/My Work/a.yaml"},
		{"windows", "file://host/share/a.yaml", "//host/share/a.yaml"},
		{"linux", "file:///srv/100%2525%23é.yaml", "/srv/100%25#é.yaml"},
		{"linux", "file://localhost/srv/../a.yaml", "/a.yaml"},
		{"linux", "file://host/a.yaml", ""},
		{"linux", "file://", ""},
		{"linux", "untitled:Untitled-1", ""},
	} {
		path, isFile := pathOf(uri.MustParse(test.uri), test.system)
		if path != test.path || isFile != (path != "") {
			t.Errorf("%s is %q on %s; want %q", test.uri, path, test.system, test.path)
		}
		if again, _ := pathOf(uri.MustParse(string(uriOfPath(path))), test.system); again != path {
			t.Errorf("%q becomes %s, which is %q", path, uriOfPath(path), again)
		}
	}
}

func TestAPanicFailsOnlyItsRequest(t *testing.T) {
	var logged strings.Builder
	// Without its map of requests, the server panics at each one.
	s := &server{log: log.New(&logged, "", 0), ctx: t.Context(), session: &workspace.Session{}}
	near, far := jsonrpc2.NewChannelStreamPair(1)
	editor, conn := jsonrpc2.NewConn(near), jsonrpc2.NewConn(far)
	editor.Go(t.Context(), jsonrpc2.MethodNotFoundHandler)
	conn.Go(t.Context(), s.handle)
	for range 2 {
		_, err := editor.Call(context.WithoutCancel(t.Context()), "textDocument/hover", struct{}{}, nil)
		if failure, ok := errors.AsType[*jsonrpc2.Error](err); !ok || failure.Code != jsonrpc2.InternalError {
			t.Fatalf("the answer is %v", err)
		}
	}
	if err := errors.Join(editor.Close(), conn.Close()); err != nil || !strings.Contains(logged.String(), "goroutine") {
		t.Errorf("closing gave %v, and the log is %q", err, &logged)
	}
}
