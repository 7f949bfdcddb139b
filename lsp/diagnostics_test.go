package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  log-level: debug\n"
	// pod reads the key of configMap, on line 12.
	pod = `apiVersion: v1
kind: Pod
metadata:
  name: tool
spec:
  containers:
    - name: tool
      image: tool:1
      env:
        - name: LOG_LEVEL
          valueFrom:
            configMapKeyRef: {name: settings, key: log-level}
`
	keyMissing = "12:52 ref-key-missing"

	widget    = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n  size: 3\n"
	widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: string, description: "How *big*."}
`
	wrongSize = "5:9 wrong-type"
)

var keyless = strings.Replace(configMap, "log-level", "colour", 1)

func TestEditAddsAndClearsAFindingInAnotherFile(t *testing.T) {
	e := start(t, map[string]string{"pod.yaml": pod, "settings.yaml": configMap}, nil)
	e.open("pod.yaml", pod)
	e.open("settings.yaml", configMap)
	e.expect("pod.yaml")

	e.replace("settings.yaml", "log-level", "colour")
	related := e.expect("pod.yaml", keyMissing)[0].Related[0].Location
	if related.URI != e.uri("settings.yaml") {
		t.Errorf("the related location is %v", related)
	}
	e.replace("settings.yaml", "apiVersion", "# One line more.\napiVersion")
	e.await(func() string {
		if now := e.shown[e.uri("pod.yaml")].Diagnostics[0].Related[0].Location; now.Range.Start.Line != related.Range.Start.Line+1 {
			return fmt.Sprintf("the related location did not follow its text: %v", now)
		}
		return ""
	})
	e.replace("settings.yaml", "colour", "log-level")
	e.expect("pod.yaml")

	e.replace("settings.yaml", "log-level", "colour")
	e.expect("pod.yaml", keyMissing)
	e.close("settings.yaml") // without saving
	e.expect("pod.yaml")
}

func TestChangedCRD(t *testing.T) {
	e := start(t, nil, nil)
	e.open("widget.yaml", widget)
	if got := e.status("widget.yaml").Unchecked; !slices.Equal(got, []string{"example.com/v1 Widget"}) {
		t.Errorf("unchecked: %q", got)
	}
	e.save("crds/widget.yaml", widgetCRD)
	e.announce("crds")
	e.expect("widget.yaml", wrongSize)

	e.open("crds/widget.yaml", widgetCRD)
	e.replace("crds/widget.yaml", "type: string", "type: integer")
	e.expect("widget.yaml")
	e.close("crds/widget.yaml")
	e.expect("widget.yaml", wrongSize)

	must(t, os.RemoveAll(filepath.Join(e.folder, "crds")))
	e.announce("crds")
	e.expect("widget.yaml")
}

func TestChangesOnDisk(t *testing.T) {
	e := start(t, map[string]string{"settings.yaml": keyless}, nil)
	e.open("pod.yaml", pod)
	e.expect("pod.yaml", keyMissing)

	e.save("settings.yaml", configMap)
	e.announce("settings.yaml")
	e.expect("pod.yaml")

	// This editor watches no files, so a save makes the server look.
	e.save("settings.yaml", keyless)
	e.notify("textDocument/didSave", e.document("pod.yaml"))
	e.expect("pod.yaml", keyMissing)

	e.save(".gitignore", "settings.yaml\n")
	e.announce(".gitignore")
	e.expect("pod.yaml")
}

func TestWorkspaceFolders(t *testing.T) {
	e := connect(t)
	e.save("b/settings.yaml", keyless)
	e.save("a/pod.yaml", pod)
	a, b := []object{{"uri": e.uri("a"), "name": "a"}}, []object{{"uri": e.uri("b"), "name": "b"}}
	e.initialize(object{"rootUri": nil, "workspaceFolders": a})
	e.open("a/pod.yaml", pod)
	e.status("a/pod.yaml")
	e.expect("a/pod.yaml")

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": b, "removed": []object{}}})
	e.expect("a/pod.yaml", keyMissing)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{}, "removed": b}})
	e.expect("a/pod.yaml")
}

func TestAnswersInTheEditorsSpelling(t *testing.T) {
	e := start(t, nil, object{"rootUri": nil})
	for i, name := range []string{"untitled:Untitled-1", "file:///C:/My%20Work/a+b.yaml", "file:///d%3A/100%25.yaml", "file://", "lone.yaml"} {
		e.open(name, fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata: {name: A%d}\n", i))
		e.expect(name, "3:18 invalid-name")
	}
	e.texts["file:///c%3A/My%20Work/a%2Bb.yaml"], e.versions["file:///c%3A/My%20Work/a%2Bb.yaml"] = e.texts["file:///C:/My%20Work/a+b.yaml"], 1
	e.replace("file:///c%3A/My%20Work/a%2Bb.yaml", "A1", "a")
	e.expect("file:///C:/My%20Work/a+b.yaml")

	e.close("lone.yaml")
	e.expect("lone.yaml")
}

func TestLinks(t *testing.T) {
	e := connect(t)
	e.save("real/settings.yaml", keyless)
	e.save("outside/widget.yaml", widgetCRD)
	for link, target := range map[string]string{"linked": "real", "real/crds": "../outside"} {
		if err := os.Symlink(target, filepath.Join(e.folder, link)); err != nil {
			t.Log("this system has no links:", err)
			e.initialize(nil)
			t.SkipNow()
		}
	}
	e.initialize(object{"rootUri": e.uri("linked")})
	e.open("linked/pod.yaml", pod)
	if got := e.expect("linked/pod.yaml", keyMissing)[0].Related[0].Location.URI; got != e.uri("linked/settings.yaml") {
		t.Errorf("a closed file is named %s", got)
	}
	e.open("linked/crds/mine.yaml", widget)
	if got := e.status("linked/crds/mine.yaml"); len(got.Unchecked) != 1 {
		t.Errorf("a CRD outside the workspace was read: %+v", got)
	}
}

func TestColumns(t *testing.T) {
	const text = "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {annotations: {a: \"😀é\"}, nme: x, name: x}"
	for encoding, want := range map[string]string{"utf-16": "3:37 unknown-field", "utf-8": "3:40 unknown-field"} {
		e := start(t, nil, object{"capabilities": object{"general": object{"positionEncodings": []string{encoding}}}})
		e.open("a.yaml", text)
		e.expect("a.yaml", want)
		e.replace("a.yaml", "nme: x, ", "")
		e.expect("a.yaml")
	}
}

func TestEditsApplyInOrder(t *testing.T) {
	e := start(t, nil, nil)
	e.open("a.yaml", configMap)
	for range 2000 {
		e.replace("a.yaml", "\ndata", "\ndataabc")
		e.replace("a.yaml", "abc", "")
	}
	e.replace("a.yaml", "\ndata", "\ndatx")
	if got := e.expect("a.yaml", "5:1 unknown-field"); !strings.Contains(got[0].Message, `"datx"`) {
		t.Error(got[0].Message)
	}
}

func TestSaysNothingOfOtherYAML(t *testing.T) {
	e := start(t, nil, nil)
	e.open("ci.yaml", "on: push\njobs:\n\tbuild: [\nkind: x\n")
	e.expect("ci.yaml")
}

func TestSecretsStayHidden(t *testing.T) {
	e := start(t, nil, nil)
	e.open("s.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  a: hunter2!\nstringData:\n  b: 8675309\n")
	shown := fmt.Sprint(e.expect("s.yaml", "5:6 invalid-base64", "7:6 wrong-type"))
	for _, each := range slices.Concat(e.actions("s.yaml", "hunter2"), e.actions("s.yaml", "8675309")) {
		shown += each.Title
	}
	if strings.Contains(shown, "hunter2") || strings.Contains(shown, "8675309") {
		t.Errorf("a value is in %s", shown)
	}
}

func TestPullDiagnostics(t *testing.T) {
	e := start(t, nil, object{"capabilities": object{
		"textDocument": object{"diagnostic": object{}, "publishDiagnostics": object{}},
		"workspace":    object{"diagnostics": object{"refreshSupport": true}},
	}})
	type report struct {
		Kind     string       `json:"kind"`
		ResultID string       `json:"resultId"`
		Items    []diagnostic `json:"items"`
	}
	pull := func(previous string) (result report) {
		params := e.document("pod.yaml")
		params["previousResultId"] = previous
		e.call("textDocument/diagnostic", params, &result)
		return result
	}
	e.open("pod.yaml", pod)
	e.open("settings.yaml", configMap)
	e.status("pod.yaml")
	first := pull("")
	if first.Kind != "full" || len(first.Items) != 0 || pull(first.ResultID).Kind != "unchanged" {
		t.Errorf("the first report is %+v, or the second is not unchanged", first)
	}
	e.replace("settings.yaml", "log-level", "colour")
	e.expectMessage("workspace/diagnostic/refresh")
	if got := summarize(pull(first.ResultID).Items); !slices.Equal(got, []string{keyMissing}) {
		t.Errorf("after the refresh: %q", got)
	}
	e.await(func() string {
		if len(e.shown) > 0 {
			t.Errorf("diagnostics were pushed as well: %v", e.shown)
		}
		return ""
	})
}

func TestIndexingShowsProgress(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("%d.yaml", i)] = configMap
	}
	e := start(t, files, object{"capabilities": object{
		"window": object{"workDoneProgress": true}, "workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}},
	}})
	e.expectMessage("client/registerCapability", "workspace/didChangeWatchedFiles")
	e.expectMessage("window/workDoneProgress/create")
	e.expectMessage("$/progress", `"begin"`, "of 300 files")
	e.expectMessage("$/progress", `"end"`)
}

func TestSettings(t *testing.T) {
	e := start(t, map[string]string{".gitignore": "vendor\n", "vendor/widget.yaml": widgetCRD}, object{
		"capabilities":          object{"workspace": object{"configuration": true}},
		"initializationOptions": object{"kubernetesVersion": "1.30"},
	})
	e.expectMessage("workspace/configuration", "pulumi-k8s-lsp")
	set := func(settings object) {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"pulumi-k8s-lsp": settings}})
	}
	e.open("widget.yaml", widget)
	set(object{"schemas": []string{"vendor"}, "rules": object{"wrong-type": "hint"}})
	if got := e.status("widget.yaml").KubernetesVersion; got != "1.30" || e.expect("widget.yaml", wrongSize)[0].Severity != 4 {
		t.Errorf("the version is %s, or the finding is no hint", got)
	}
	e.save("vendor/widget.yaml", strings.Replace(widgetCRD, "size:", "sise:", 1))
	e.announce("vendor/widget.yaml")
	e.expect("widget.yaml", "5:3 unknown-field")

	// An editor may also say only that something changed.
	e.await(func() string {
		e.settings = object{"schemas": []string{"vendor"}, "rules": object{"unknown-field": "off"}, "kubernetesVersion": "1.33"}
		return ""
	})
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	e.expect("widget.yaml")
	if got := e.status("widget.yaml"); got.KubernetesVersion != "1.33" || len(got.Unchecked) > 0 {
		t.Errorf("the status is %+v", got)
	}

	for complaint, settings := range map[string]object{
		"no schemas for Kubernetes 1.2": {"kubernetesVersion": "1.2"},
		"must be a string":              {"kubernetesVersion": 1.3},
		"must be a list":                {"schemas": "vendor"},
		"leads out of the workspace":    {"schemas": []string{"../other"}},
		"[x] (command:y)":               {"schemas": []string{"[x](command:y)"}},
		"there is no rule":              {"rules": object{"wrong-tpye": "off"}},
		"use off, error":                {"rules": object{"wrong-type": "loud"}},
		"online must be true or false":  {"online": "yes"},
	} {
		set(settings)
		e.expectMessage("window/showMessage", complaint)
	}
}
