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

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/lsp"
	"pulumi-k8s-lsp/lsp/internal/position"
)

// patience only keeps a failing test from hanging.
const patience = time.Minute

type object = map[string]any

// editor is a client of a server in this process. Files are named relative to its folder, or by URI.
type editor struct {
	t        testing.TB
	folder   string
	conn     jsonrpc2.Conn
	encoding position.Encoding
	// capabilities are the server's.
	capabilities map[string]json.RawMessage
	texts        map[string]string
	versions     map[string]int

	mu       sync.Mutex // guards all below
	changed  *sync.Cond
	shown    map[string]publication
	heard    []string // every other message of the server's, as "method params"
	settings any
	log      strings.Builder
}

type publication struct {
	URI         string       `json:"uri"`
	Version     int          `json:"version"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Range    protocol.Range `json:"range"`
	Severity int            `json:"severity"`
	Code     string         `json:"code"`
	Message  string         `json:"message"`
	Page     struct {
		Href string `json:"href"`
	} `json:"codeDescription"`
	Related []struct {
		Location location `json:"location"`
	} `json:"relatedInformation"`
}

type location struct {
	URI   string         `json:"uri"`
	Range protocol.Range `json:"range"`
}

type workspaceEdit struct {
	Changes map[string][]protocol.TextEdit `json:"changes"`
}

type action struct {
	Title string        `json:"title"`
	Kind  string        `json:"kind"`
	Edit  workspaceEdit `json:"edit"`
}

// start saves files in a new folder and opens that, with params laid over those of a plain client.
func start(t testing.TB, files map[string]string, params object) *editor {
	e := connect(t)
	for name, text := range files {
		e.save(name, text)
	}
	e.initialize(params)
	return e
}

func connect(t testing.TB) *editor {
	e := &editor{t: t, folder: t.TempDir(), texts: map[string]string{}, versions: map[string]int{}, shown: map[string]publication{}}
	e.changed = sync.NewCond(&e.mu)
	serverIn, toServer := pipe(t)
	fromServer, serverOut := pipe(t)
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{fromServer, toServer}))
	e.conn.Go(context.WithoutCancel(t.Context()), e.hear)
	ended := make(chan error)
	go func() {
		ended <- lsp.Serve(context.WithoutCancel(t.Context()), serverIn, serverOut, lsp.Options{Log: e})
	}()
	t.Cleanup(func() {
		e.call("shutdown", nil, nil)
		e.notify("exit", nil)
		err := <-ended
		e.mu.Lock()
		defer e.mu.Unlock()
		if err != nil || e.log.Len() > 0 {
			t.Errorf("the server ended with %v, and logged:\n%s", err, &e.log)
		}
	})
	return e
}

func pipe(t testing.TB) (from, to *os.File) {
	from, to, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { _, _ = to.Close(), from.Close() })
	return from, to
}

func must(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func (e *editor) initialize(params object) {
	all := object{"rootUri": e.uri(""), "capabilities": object{"textDocument": object{
		"publishDiagnostics": object{"relatedInformation": true},
		"codeAction":         object{"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{"quickfix"}}}},
	}}}
	for key, value := range params {
		all[key] = value
	}
	var result struct {
		Capabilities map[string]json.RawMessage `json:"capabilities"`
	}
	e.call("initialize", all, &result)
	e.capabilities = result.Capabilities
	must(e.t, json.Unmarshal(e.capabilities["positionEncoding"], &e.encoding))
	e.notify("initialized", object{})
}

func (e *editor) Write(line []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.log.Write(line)
}

func (e *editor) hear(_ context.Context, message *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.changed.Broadcast()
	if message.Method() == "textDocument/publishDiagnostics" {
		var next publication
		err := json.Unmarshal(message.Params(), &next)
		if last := e.shown[next.URI]; next.Version != 0 && next.Version < last.Version {
			fmt.Fprintf(&e.log, "version %d of %s came after %d\n", next.Version, next.URI, last.Version)
		}
		e.shown[next.URI] = next
		return nil, err
	}
	e.heard = append(e.heard, message.Method()+" "+string(message.Params()))
	if message.Method() == "workspace/configuration" {
		return []any{e.settings}, nil
	}
	return nil, nil
}

func (e *editor) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(e.t.Context()), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	must(e.t, e.try(method, params, result))
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	must(e.t, e.conn.Notify(context.WithoutCancel(e.t.Context()), method, params))
}

func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.folder, name)), "/")}).String()
}

func (e *editor) document(name string) object {
	return object{"textDocument": object{"uri": e.uri(name)}}
}

// at names the place in an open file where some text first appears, or where "|" stands within that text.
func (e *editor) at(name, text string) object {
	e.t.Helper()
	offset := e.find(name, strings.Replace(text, "|", "", 1)) + max(strings.Index(text, "|"), 0)
	params := e.document(name)
	params["position"] = position.NewMapper(e.texts[name], e.encoding).Position(offset)
	return params
}

func (e *editor) find(name, text string) int {
	e.t.Helper()
	offset := strings.Index(e.texts[name], text)
	if offset < 0 {
		e.t.Fatalf("%q is not in\n%s", text, e.texts[name])
	}
	return offset
}

func (e *editor) save(name, text string) {
	path := filepath.Join(e.folder, name)
	must(e.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(e.t, os.WriteFile(path, []byte(text), 0o644))
}

// announce tells of a change on disk. The server looks for itself what kind it is.
func (e *editor) announce(name string) {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(name), "type": 2}}})
}

func (e *editor) open(name, text string) {
	e.texts[name] = text
	e.versions[name]++
	language := map[string]string{".ts": "typescript", ".py": "python"}[filepath.Ext(name)]
	if language == "" {
		language = "yaml"
	}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": language, "version": e.versions[name], "text": text}})
}

func (e *editor) close(name string) {
	delete(e.texts, name)
	e.notify("textDocument/didClose", e.document(name))
}

func (e *editor) replace(name, old, text string) {
	e.t.Helper()
	start := e.find(name, old)
	e.splice(name, start, start+len(old), text)
}

func (e *editor) splice(name string, start, end int, text string) {
	before := e.texts[name]
	e.texts[name] = before[:start] + text + before[end:]
	e.change(name, position.NewMapper(before, e.encoding).Range(start, end), text)
}

func (e *editor) change(name string, replaced protocol.Range, text string) {
	e.versions[name]++
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(name), "version": e.versions[name]},
		"contentChanges": []object{{"range": replaced, "text": text}},
	})
}

func (e *editor) apply(name string, edit workspaceEdit) {
	mapper := position.NewMapper(e.texts[name], e.encoding)
	for _, each := range slices.Backward(edit.Changes[e.uri(name)]) {
		start, end := mapper.Offsets(each.Range)
		e.splice(name, start, end, each.NewText)
	}
}

func (e *editor) actions(name, text string, only ...string) (actions []action) {
	e.t.Helper()
	params := e.at(name, text)
	params["range"], params["context"] = object{"start": params["position"], "end": params["position"]}, object{"diagnostics": []any{}, "only": only}
	e.call("textDocument/codeAction", params, &actions)
	return actions
}

type status struct {
	KubernetesVersion string   `json:"kubernetesVersion"`
	VersionFrom       string   `json:"kubernetesVersionFrom"`
	Objects           int      `json:"objects"`
	Unchecked         []string `json:"unchecked"`
}

// status also waits for the index.
func (e *editor) status(name string) (result status) {
	e.call("workspace/executeCommand", object{"command": "pulumi-k8s-lsp.status", "arguments": []object{{"uri": e.uri(name)}}}, &result)
	return result
}

// await waits until unmet, which is called with the lock held, has no complaint.
func (e *editor) await(unmet func() string) {
	e.t.Helper()
	deadline := time.Now().Add(patience)
	defer time.AfterFunc(patience, e.changed.Broadcast).Stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	for complaint := unmet(); complaint != ""; complaint = unmet() {
		if time.Now().After(deadline) {
			e.t.Fatal(complaint)
		}
		e.changed.Wait()
	}
}

// expect waits until a file's present version shows these findings, each as "line:column rule".
func (e *editor) expect(name string, want ...string) (got []diagnostic) {
	e.t.Helper()
	version, uri := 0, e.uri(name)
	if _, isOpen := e.texts[name]; isOpen {
		version = e.versions[name]
	}
	e.await(func() string {
		shown := e.shown[uri]
		if got = shown.Diagnostics; shown.Version < version || !slices.Equal(summarize(got), want) {
			return fmt.Sprintf("version %d of %s shows %v; want %q at version %d", shown.Version, name, got, want, version)
		}
		return ""
	})
	return got
}

func summarize(diagnostics []diagnostic) (all []string) {
	for _, each := range diagnostics {
		all = append(all, fmt.Sprintf("%d:%d %s", each.Range.Start.Line+1, each.Range.Start.Character+1, each.Code))
	}
	return all
}

// expectMessage waits for a message of the server's that has every part.
func (e *editor) expectMessage(parts ...string) {
	e.t.Helper()
	e.await(func() string {
		for _, message := range e.heard {
			if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(message, part) }) {
				return ""
			}
		}
		return fmt.Sprintf("no message has %q among %q", parts, e.heard)
	})
}
