package external_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/workspace"
)

func TestFixtures(t *testing.T) { markertest.Run(t, "testdata") }

const widgetSchema = `{"type": "object", "properties": {
  "status": {"type": "object", "required": ["phase"]},
  "spec": {"type": "object", "additionalProperties": false, "required": ["mode"],
    "x-kubernetes-validations": [{"rule": "!has(self.size) || self.size < 10", "message": "too big"}],
    "properties": {
      "mode": {"type": "string", "default": "fast"},
      "note": {"type": "string"},
      "size": {"type": ["integer", "null"]},
      "colour": {"$ref": "#/definitions/colour"}}}},
  "definitions": {"colour": {"const": "red"}}}`

func widget(body string) string {
	return "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n" + body + "\n"
}

func write(t *testing.T, folder, name, text string) {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// expect lints text in a folder, and compares a summary of the outcome with want.
func expect(t *testing.T, folder string, options external.Options, text, want string) {
	t.Helper()
	write(t, folder, "object.yaml", text)
	w, targets, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{External: options})
	run := w.Lint(t.Context(), targets)
	got := fmt.Sprintf("unchecked %d", len(run.Unchecked))
	for _, finding := range run.Findings {
		got += fmt.Sprintf("; %s %s: %s", finding.Severity, finding.Rule.ID, finding.Message)
	}
	for _, failure := range run.Failures {
		got += fmt.Sprintf("; failure: %v", failure)
	}
	head, tail, partial := strings.Cut(want, "…")
	if got != want && (!partial || !strings.HasPrefix(got, head) || !strings.Contains(got, tail)) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// catalog serves widgetSchema on loopback.
func catalog(t *testing.T) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1); {
		case r.URL.Path == "/example.com/widget_v1.json":
			_, _ = io.WriteString(w, widgetSchema)
		case r.URL.Path == "/local.json":
			_, _ = fmt.Fprintf(w, `{"$ref": "file:///%s"}`, strings.TrimPrefix(r.URL.Query().Get("path"), "/"))
		case strings.HasPrefix(r.URL.Path, "/broken"):
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

const layout = "/{{.Group}}/{{ .ResourceKind }}_{{.ResourceAPIVersion}}.json"

func TestACatalogsKindIsCheckedLikeACRDs(t *testing.T) {
	schemas := t.TempDir()
	write(t, schemas, "example.com/widget_v1.json", widgetSchema)
	options := external.Options{Locations: []string{"default", schemas + layout}}
	for body, want := range map[string]string{
		"spec: {note: null, size: null}\nstatus: {}": "unchecked 0",
		"spec: {sise: 1}":      `unchecked 0; error unknown-field: …"size"?`,
		"spec: {size: 10}":     "unchecked 0; error validation-rule: too big (schema: example.com/widget_v1.json)",
		"spec: {colour: blue}": `unchecked 0; error schema-mismatch: colour cannot be "blue"; use "red" (schema: example.com/widget_v1.json)`,
	} {
		expect(t, t.TempDir(), options, widget(body), want)
	}
	expect(t, t.TempDir(), options, "apiVersion: example.com/v1\nkind: Gadget\n", "unchecked 1")
	expect(t, t.TempDir(), options, "apiVersion: example.com/v1\nkind: ../example.com/Widget\n", "unchecked 1")
}

func TestAFolderHasKubeconformsLayout(t *testing.T) {
	schemas := t.TempDir()
	write(t, schemas, "v1.38.0-standalone-strict/widget-example-v1.json", widgetSchema)
	expect(t, t.TempDir(), external.Options{Locations: []string{schemas}}, widget("spec: {}"), "unchecked 0")
}

func TestBadLocationsFailTheRunAndNotTheFile(t *testing.T) {
	schemas := t.TempDir()
	write(t, schemas, "example.com/widget_v1.json", `{"type": 3}`)
	address, _ := catalog(t)
	for location, want := range map[string]string{
		schemas + layout:             "not a valid JSON Schema",
		schemas + "/none" + layout:   "none",
		schemas + "/{{.Kind}}.json":  ".ResourceKind",
		address + "/broken" + layout: "500",
	} {
		expect(t, t.TempDir(), external.Options{Locations: []string{location}, Online: true}, widget("spec: {}"), "unchecked 1; failure: …"+want)
	}
}

func TestOnlyOnlineOpensTheNetwork(t *testing.T) {
	address, requests := catalog(t)
	commented := "# yaml-language-server: $schema=" + address + "/example.com/widget_v1.json\n" + widget("spec: {colour: blue}")
	referring := t.TempDir()
	write(t, referring, "schema.json", `{"$ref": "`+address+`/example.com/widget_v1.json"}`)

	expect(t, t.TempDir(), external.Options{}, commented, "unchecked 1")
	expect(t, t.TempDir(), external.Options{Locations: []string{address + layout}}, widget(""), "unchecked 1; failure: …need --online")
	expect(t, referring, external.Options{}, "# $schema: schema.json\n"+widget(""), "unchecked 1; info schema-unavailable: …need --online")
	if requests.Load() != 0 {
		t.Fatalf("%d requests were made offline", requests.Load())
	}

	online := external.Options{Online: true, CacheFolder: t.TempDir()}
	expect(t, t.TempDir(), online, commented, "unchecked 0; error schema-mismatch: …blue")
	online.Locations = []string{address + layout}
	expect(t, t.TempDir(), online, widget("spec: {size: 10}"), "unchecked 0; error validation-rule: too big (schema: example.com/widget_v1.json)")
	if requests.Load() != 1 {
		t.Errorf("one schema took %d requests", requests.Load())
	}
	expect(t, t.TempDir(), online, "apiVersion: example.com/v1\nkind: Gadget\n", "unchecked 1")
}

func TestACommentReadsNothingOutsideTheWorkspace(t *testing.T) {
	outside, inside := t.TempDir(), t.TempDir()
	write(t, outside, "schema.json", widgetSchema)
	write(t, inside, "schema.json", widgetSchema)
	address, _ := catalog(t)
	for _, reference := range []string{
		filepath.Join(outside, "schema.json"),
		"../" + filepath.Base(outside) + "/schema.json",
		address + "/local.json?path=" + filepath.ToSlash(filepath.Join(inside, "schema.json")),
	} {
		expect(t, inside, external.Options{Online: true}, "# $schema: "+reference+"\n"+widget("spec: {colour: blue}"), "unchecked 1; info schema-unavailable: …")
	}
}

func TestExponentialAndCircularSchemasEnd(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "double.json", `{"properties": {"a": {"allOf": [{"$ref": "#"}, {"$ref": "#"}]}}}`)
	write(t, folder, "circle.json", `{"$ref": "#"}`)
	expect(t, folder, external.Options{}, "# $schema: double.json\n"+strings.Repeat("{a: ", 60)+"1"+strings.Repeat("}", 60), "unchecked 0; warning schema-mismatch: …steps")
	expect(t, folder, external.Options{}, "# $schema: circle.json\na: 1", "unchecked 0; info schema-unavailable: …")
}

func TestACatalogsSchemaFromACRDMeansWhatTheCRDMeant(t *testing.T) {
	schemas := t.TempDir()
	write(t, schemas, "example.com/widget_v1.json", `{"type": "object", "properties": {"spec": {"type": "object", "properties": {
	  "size": {"type": "integer", "minimum": 0, "exclusiveMinimum": true},
	  "every": {"type": "string", "format": "duration"},
	  "note": {"type": "string", "nullable": true}}}}}`)
	options := external.Options{Locations: []string{schemas + layout}}
	for body, want := range map[string]string{
		"spec: {size: 1, every: 30s, note: null}": "unchecked 0",
		"spec: {size: 0}":                         "unchecked 0; error …more than 0",
		"spec: {sise: 1}":                         `unchecked 0; error unknown-field: …"size"?`,
		"spce: {}":                                `unchecked 0; error unknown-field: …"spec"?`,
	} {
		expect(t, t.TempDir(), options, widget(body), want)
	}
}
