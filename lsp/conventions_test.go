package lsp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"pulumi-k8s-lsp/lsp"
)

// optionalFeatures pairs what an editor may announce with what the server then sends.
var optionalFeatures = []struct{ announced, sent string }{
	{`{"textDocument":{"publishDiagnostics":{"relatedInformation":true}}}`, `"relatedInformation"`},
	{`{"textDocument":{"publishDiagnostics":{"codeDescriptionSupport":true}}}`, `"codeDescription"`},
	{`{"textDocument":{"diagnostic":{}}}`, `"diagnosticProvider"`},
	{`{"textDocument":{"hover":{"contentFormat":["markdown"]}}}`, `"markdown"`},
	{`{"textDocument":{"rename":{"prepareSupport":true}}}`, `"prepareProvider"`},
	{`{"textDocument":{"documentSymbol":{"hierarchicalDocumentSymbolSupport":true}}}`, `"children"`},
	{`{"textDocument":{"documentSymbol":{"hierarchicalDocumentSymbolSupport":true,"symbolKind":{"valueSet":[19]}}}}`, `"kind":19`},
	{`{"textDocument":{"completion":{"completionItem":{"snippetSupport":true}}}}`, `"insertTextFormat":2`},
	{`{"textDocument":{"completion":{"completionItem":{"tagSupport":{"valueSet":[1]}}}}}`, `"tags"`},
	{`{"textDocument":{"completion":{"completionItem":{"deprecatedSupport":true}}}}`, `"deprecated":`},
	{`{"textDocument":{"completion":{"completionItem":{"insertTextModeSupport":{"valueSet":[1]}}}}}`, `"insertTextMode"`},
	{`{"textDocument":{"completion":{"completionItemKind":{"valueSet":[20]}}}}`, `"kind":20`},
	{`{"textDocument":{"codeAction":{"codeActionLiteralSupport":{"codeActionKind":{"valueSet":[]}}}}}`, `"quickfix"`},
	{`{"textDocument":{"codeAction":{"codeActionLiteralSupport":{"codeActionKind":{"valueSet":[]}},"isPreferredSupport":true}}}`, `"isPreferred"`},
	{`{"workspace":{"applyEdit":true}}`, `applyEdit`},
	{`{"workspace":{"workspaceEdit":{"documentChanges":true}}}`, `"documentChanges"`},
	{`{"general":{"positionEncodings":["utf-8"]}}`, `"utf-8"`},
	{`{"experimental":{"suggestCommand":"suggest"}}`, `"command":"suggest"`},
}

// useEveryFeature returns the server's answers to an editor with some capabilities.
func useEveryFeature(t *testing.T, capabilities string) (answers string, e *editor) {
	e = start(t, map[string]string{"settings.yaml": keyless}, object{"capabilities": json.RawMessage(capabilities)})
	e.open("pod.yaml", pod)
	e.open("new.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  restartPolicy: \n  \n")
	e.status("pod.yaml")
	announced, err := json.Marshal(e.capabilities)
	must(t, err)
	answers = string(announced)
	ask := func(method string, params object) {
		var answer json.RawMessage
		e.call("textDocument/"+method, params, &answer)
		answers += string(answer)
	}
	ask("diagnostic", e.document("pod.yaml"))
	ask("documentSymbol", e.document("pod.yaml"))
	ask("hover", e.at("pod.yaml", "image"))
	ask("completion", e.at("new.yaml", "Policy: |"))
	ask("completion", e.at("new.yaml", "Policy: \n  |"))
	rename := e.at("pod.yaml", "settings")
	rename["newName"] = "options"
	ask("rename", rename)
	ask("codeAction", wholeFile(e, "pod.yaml"))
	return answers, e
}

func wholeFile(e *editor, name string) object {
	params := e.document(name)
	params["range"] = object{"start": object{"line": 0, "character": 0}, "end": object{"line": 99, "character": 0}}
	params["context"] = object{"diagnostics": []string{}}
	return params
}

// useCacheFolder keeps what the server saves out of the user's own cache.
func useCacheFolder(t *testing.T) {
	folder := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, folder)
	}
}

func TestUsesOnlyWhatTheEditorAnnounced(t *testing.T) {
	useCacheFolder(t)
	plain, e := useEveryFeature(t, `{}`)
	e.await(func() string {
		if len(e.heard) > 0 {
			t.Errorf("an editor that announced nothing was sent %q", e.heard)
		}
		return ""
	})
	for _, feature := range optionalFeatures {
		if strings.Contains(plain, feature.sent) {
			t.Errorf("an editor that announced nothing got %s", feature.sent)
		}
		if answers, _ := useEveryFeature(t, feature.announced); !strings.Contains(answers, feature.sent) {
			t.Errorf("an editor that announced %s did not get %s", feature.announced, feature.sent)
		}
	}
}

func TestFixesAsCommands(t *testing.T) {
	e := start(t, nil, object{"capabilities": object{"workspace": object{"applyEdit": true}}})
	e.open("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {port: 80}\n")
	var commands []object
	e.call("textDocument/codeAction", wholeFile(e, "a.yaml"), &commands)
	e.call("workspace/executeCommand", commands[0], nil)
	e.expectMessage("workspace/applyEdit", e.uri("a.yaml"), `"newText":"\"80\""`)
}

func TestRuleIDLinksToItsPage(t *testing.T) {
	useCacheFolder(t)
	e := start(t, map[string]string{"settings.yaml": keyless}, object{"capabilities": object{
		"textDocument": object{"publishDiagnostics": object{"codeDescriptionSupport": true}},
	}})
	e.open("pod.yaml", pod)
	link, err := url.Parse(e.expect("pod.yaml", keyMissing)[0].Page.Href)
	must(t, err)
	if runtime.GOOS == "windows" {
		link.Path = strings.TrimPrefix(link.Path, "/")
	}
	page, err := os.ReadFile(link.Path)
	if err != nil || !strings.HasPrefix(string(page), "# ref-key-missing\n") {
		t.Errorf("%s holds %q: %v", link, page, err)
	}
}

func TestRootPath(t *testing.T) {
	e := connect(t)
	e.save("deep/settings.yaml", configMap)
	e.initialize(object{"rootUri": nil, "rootPath": e.folder})
	var symbols []object
	if e.call("workspace/symbol", object{"query": "settings"}, &symbols); len(symbols) != 1 {
		t.Errorf("found %v", symbols)
	}
}

func TestStatusNamesTheFileThatSetsTheVersion(t *testing.T) {
	files := map[string]string{
		"pinned/.pulumi-k8s-lsp.yaml": "kubernetesVersion: \"1.31\"\n",
		"free/.pulumi-k8s-lsp.yaml":   "exclude: [old]\n",
	}
	e := start(t, files, object{"initializationOptions": object{"kubernetesVersion": "1.33"}})
	e.open("pinned/a.yaml", configMap)
	e.open("free/a.yaml", configMap)
	if got := e.status("pinned/a.yaml"); got.KubernetesVersion != "1.31" || got.VersionFrom != e.uri("pinned/.pulumi-k8s-lsp.yaml") {
		t.Errorf("under a settings file with a version, the status is %+v", got)
	}
	if got := e.status("free/a.yaml"); got.KubernetesVersion != "1.33" || got.VersionFrom != "" {
		t.Errorf("under a settings file without one, the status is %+v", got)
	}
}

// TestEditorProcess is no test, but the process that startEditorProcess runs.
func TestEditorProcess(t *testing.T) {
	if os.Getenv("ACT_AS_EDITOR") == "" {
		t.Skip("other tests run this as a process")
	}
	_, err := io.Copy(io.Discard, os.Stdin)
	must(t, err)
}

func startEditorProcess(t *testing.T) (id int, end func()) {
	process := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestEditorProcess$")
	process.Env = append(os.Environ(), "ACT_AS_EDITOR=1")
	input, err := process.StdinPipe()
	must(t, err)
	must(t, process.Start())
	return process.Process.Pid, func() {
		must(t, input.Close())
		must(t, process.Wait())
	}
}

func initializeWith(processID int) string {
	return frame(message("1", "initialize", fmt.Sprintf(`{"processId":%d,"capabilities":{}}`, processID)))
}

func TestEndsWithTheEditorsProcess(t *testing.T) {
	for _, namedBy := range []string{"flag", "request"} {
		t.Run(namedBy, func(t *testing.T) {
			t.Parallel()
			id, endEditor := startEditorProcess(t)
			options, first := lsp.Options{ClientProcessID: id}, initialize
			if namedBy == "request" {
				options, first = lsp.Options{}, initializeWith(id)
			}
			in, toServer := pipe(t)
			fromServer, out := pipe(t)
			ended := make(chan error, 1)
			go func() { ended <- lsp.Serve(t.Context(), in, out, options) }()
			_, err := io.WriteString(toServer, first)
			must(t, err)
			_, err = fromServer.Read(make([]byte, 1))
			must(t, err)

			endEditor()
			select {
			case err := <-ended:
				if !errors.Is(err, lsp.ErrNoShutdown) {
					t.Errorf("it ended with %v", err)
				}
			case <-time.After(patience):
				t.Error("the server outlived the editor")
			}
		})
	}
}

// In a container, the editor's process cannot be seen.
func TestServesAnEditorWhoseProcessIsOutOfSight(t *testing.T) {
	id, endEditor := startEditorProcess(t)
	endEditor()
	var out transcript
	err := lsp.Serve(t.Context(), strings.NewReader(initializeWith(id)+shutdown+exit), &out, lsp.Options{})
	if err != nil || !strings.Contains(out.String(), `"id":"last","result":null`) {
		t.Errorf("it ended with %v after writing %s", err, &out)
	}
}
