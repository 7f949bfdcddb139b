package lsp_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"

	"pulumi-k8s-lsp/lsp"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func message(id, method, params string) string {
	if id != "" {
		id = `"id":` + id + ","
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0",%s"method":%q,"params":%s}`, id, method, params)
}

var (
	initialize = frame(message("1", "initialize", `{"processId":null,"rootUri":null,"capabilities":{}}`))
	shutdown   = frame(message(`"last"`, "shutdown", "null"))
	exit       = frame(message("", "exit", "null"))
)

// transcript collects what a server writes.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func TestSurvivesMalformedMessages(t *testing.T) {
	for name, test := range map[string]struct{ input, answer, logged string }{
		"not JSON":       {frame("{nope"), `"id":null`, "malformed message"},
		"a batch":        {frame("[]"), `"id":null`, "malformed message"},
		"no length":      {"Content-Type: x\r\n\r\n{}", "", ""},
		"a bad length":   {"Content-Length: 99999999999\r\n\r\n{}", "", "Content-Length"},
		"a short length": {"Content-Length: 3\r\n\r\n{\"a\": 1}", `"id":null`, "malformed message"},
		"unknown method": {frame(message("2", "nope", "{}")) + frame(message("", "$/nope", "{}")), "-32601", ""},
		"bad request":    {frame(message("2", "textDocument/hover", `{"position":"x"}`)), "-32602", ""},
		"bad command":    {frame(message("2", "workspace/executeCommand", `{"command":"x"}`)), "there is no command", ""},
		"bad change":     {frame(message("", "textDocument/didChange", `{"textDocument":{"uri":"a:b"}}`)), "", "not open"},
		"twice":          {initialize, "only once", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var out, log transcript
			err := lsp.Serve(t.Context(), strings.NewReader(initialize+test.input+shutdown+exit), &out, lsp.Options{Log: &log})
			if err != nil || !strings.Contains(out.String(), test.answer) || !strings.Contains(out.String(), `"id":"last","result":null`) {
				t.Errorf("it ended with %v after writing %s", err, &out)
			}
			if !strings.Contains(log.String(), test.logged) {
				t.Errorf("it logged %q", &log)
			}
		})
	}
}

func TestLifecycle(t *testing.T) {
	hover := frame(message("2", "textDocument/hover", "{}"))
	for name, test := range map[string]struct {
		input, answer string
		err           error
	}{
		"too early":   {hover, "-32002", nil},
		"too late":    {initialize + shutdown + hover + exit, "has shut down", nil},
		"no shutdown": {initialize + exit, "capabilities", lsp.ErrNoShutdown},
		"cut off":     {initialize + hover[:30], "capabilities", nil},
	} {
		var out transcript
		if err := lsp.Serve(t.Context(), strings.NewReader(test.input), &out, lsp.Options{}); !errors.Is(err, test.err) || !strings.Contains(out.String(), test.answer) {
			t.Errorf("%s: it ended with %v after writing %s", name, err, &out)
		}
	}
}

// gate holds up whoever writes a message with some text in it.
type gate struct {
	io.Writer
	text          string
	reached, open chan struct{}
}

func (g gate) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(g.text)) {
		close(g.reached)
		<-g.open
	}
	return g.Writer.Write(data)
}

func TestCancelsAWaitingRequest(t *testing.T) {
	in, toServer := io.Pipe()
	fromServer, out := pipe(t)
	// The indexer's complaint about this path holds it up, and so whatever waits for the index.
	held := gate{out, "no-such-schemas", make(chan struct{}), make(chan struct{})}
	ended := make(chan error)
	go func() { ended <- lsp.Serve(t.Context(), in, held, lsp.Options{}) }()
	send := func(text string) { _, _ = io.WriteString(toServer, text) }
	send(initialize + frame(message("", "workspace/didChangeConfiguration", fmt.Sprintf(`{"settings":{"pulumi-k8s-lsp":{"schemas":[%q]}}}`, t.TempDir()+"/no-such-schemas"))))
	<-held.reached
	send(frame(message("2", "workspace/symbol", `{"query":""}`)))
	send(frame(message("", "$/cancelRequest", `{"id":2}`)))
	send(" ") // Once this is read, the message before it has been handled.
	close(held.open)

	answers := bufio.NewReader(fromServer)
	for seen := ""; !strings.Contains(seen, `"id":2,"error":{"code":-32800`); {
		next, err := answers.ReadString('}')
		if seen += next; err != nil || strings.Contains(seen, `"id":2,"result"`) {
			t.Fatalf("%v after %s", err, seen)
		}
	}
	must(t, toServer.Close())
	must(t, <-ended)
}

// FuzzMessages sends any message to a server that has a document open. The server must answer on.
func FuzzMessages(f *testing.F) {
	const document, place = `"textDocument":{"uri":"untitled:a","version":2}`, `{"line":11,"character":38}`
	for _, method := range []string{"completion", "hover", "definition", "references", "prepareRename", "rename", "documentSymbol",
		"foldingRange", "selectionRange", "codeAction", "diagnostic", "didChange", "didSave", "didClose"} {
		f.Add("textDocument/"+method, `{`+document+`,"position":`+place+`,"positions":[`+place+`],"newName":"x","context":{"diagnostics":[]},
			"range":{"start":`+place+`,"end":{"line":2,"character":4000000000}},"contentChanges":[{"range":{"start":`+place+`,"end":{"line":4,"character":1}},"text":"\ud83d: ["}]}`, pod)
	}
	f.Add("completionItem/resolve", `{"label":"x","data":[0,-1]}`, "")
	f.Add("workspace/symbol", `{"query":"set"}`, configMap)
	f.Add("workspace/executeCommand", `{"command":"pulumi-k8s-lsp.status","arguments":[{"uri":"untitled:a"}]}`, widget)
	f.Add("workspace/didChangeConfiguration", `{"settings":{"pulumi-k8s-lsp":{"kubernetesVersion":"1.30","rules":{"wrong-type":"off"}}}}`, widgetCRD)
	f.Add("$/cancelRequest", `{"id":null}`, "\ufeff\r")

	f.Fuzz(func(t *testing.T, method, params, text string) {
		skipIfOutward(t, params)
		if method == "exit" || method == "shutdown" || !utf8.ValidString(method) || !json.Valid([]byte(params)) || params[0] != '{' {
			t.Skip()
		}
		e := start(t, nil, object{"rootUri": nil})
		e.open("untitled:a", strings.ToValidUTF8(text, "?"))
		raw := jsonrpc2.RawMessage(params)
		if err := e.try(method, raw, nil); errors.Is(err, context.DeadlineExceeded) {
			t.Fatal("the request got no answer")
		}
		_ = e.conn.Notify(t.Context(), method, raw)
		e.status("untitled:a")
		e.await(func() string {
			if strings.Contains(e.log.String(), "internal error") {
				t.Error(&e.log)
			}
			e.log.Reset()
			return ""
		})
	})
}

// FuzzStream sends any bytes between initialize and the end of the stream.
func FuzzStream(f *testing.F) {
	f.Add(shutdown + exit)
	f.Add("content-length: 2\n\n{}Content-Length: -1\r\n\r\n" + frame(`{"jsonrpc":"2.0","id":7,"result":1}`))
	f.Fuzz(func(t *testing.T, input string) {
		skipIfOutward(t, input)
		var log transcript
		err := lsp.Serve(t.Context(), strings.NewReader(initialize+input), io.Discard, lsp.Options{Log: &log})
		if err != nil && !errors.Is(err, lsp.ErrNoShutdown) || strings.Contains(log.String(), "internal error") {
			t.Errorf("it ended with %v, and logged %s", err, &log)
		}
	})
}

// skipIfOutward leaves out what could name a real file or open the network, and so depend on the machine.
func skipIfOutward(t *testing.T, input string) {
	for _, word := range []string{"file:", "schema", "online", `\u00`} {
		if strings.Contains(strings.ToLower(input), word) {
			t.Skip()
		}
	}
}
