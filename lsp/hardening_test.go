package lsp_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pulumi-k8s-lsp/lsp"
)

func (e *editor) link(name, target string) {
	e.t.Helper()
	if err := os.Symlink(target, filepath.Join(e.folder, name)); err != nil {
		e.t.Skip("this system has no links:", err)
	}
}

func TestOddFilesAreNoObstacle(t *testing.T) {
	const binary = "\x89PNG\r\n\x1a\n\x00\x00\xff\xfekind\x00"
	e := start(t, map[string]string{"settings.yaml": keyless, "image.yaml": binary, "image.ts": binary, "a/README": ""}, nil)
	e.link("ping.yaml", "pong.yaml")
	e.link("pong.yaml", "ping.yaml")
	e.link("a/loop", "..")
	pipes := exec.Command("mkfifo", "pipe.yaml", ".gitignore", "kustomization.yaml", "Chart.yaml")
	if pipes.Dir = e.folder; pipes.Run() != nil {
		t.Skip("this system has no named pipes")
	}
	for _, name := range []string{"ping.yaml", "a/loop", "pipe.yaml", ".gitignore", "kustomization.yaml"} {
		e.announce(name)
	}
	e.open("pod.yaml", pod)
	e.expect("pod.yaml", keyMissing)
	e.open("image.yaml", strings.ToValidUTF8(binary, "?"))
	e.expect("image.yaml")
	e.open("ping.yaml", "# $schema: pipe.yaml\n"+widget)
	e.expect("ping.yaml", "1:12 schema-unavailable")
}

func TestAFileThatBecomesALinkOutIsForgotten(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "private")
	must(t, os.WriteFile(outside, []byte(keyless), 0o644))
	e := start(t, map[string]string{"settings.yaml": keyless}, nil)
	e.open("pod.yaml", pod)
	e.expect("pod.yaml", keyMissing)

	must(t, os.Remove(filepath.Join(e.folder, "settings.yaml")))
	e.link("settings.yaml", outside)
	e.announce("settings.yaml")
	e.expect("pod.yaml")
}

func TestRecursiveSchemasEnd(t *testing.T) {
	// Each field of a Tree is a Tree, and required.
	var names, fields []string
	for i := range 100 {
		names, fields = append(names, fmt.Sprintf(`"f%d"`, i)), append(fields, fmt.Sprintf(`"f%d": {"$ref": "#/definitions/Tree"}`, i))
	}
	e := start(t, map[string]string{".pulumi-k8s-lsp.yaml": "schemas: [api.json]", "api.json": `{"swagger": "2.0", "definitions": {
		"Ping": {"type": "array", "items": {"$ref": "#/definitions/Pong"}},
		"Pong": {"type": "object", "additionalProperties": {"$ref": "#/definitions/Ping"}},
		"Tree": {"type": "object", "required": [` + strings.Join(names, ",") + `], "properties": {` + strings.Join(fields, ",") + `}},
		"Knot": {"type": "object", "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Knot"}],
			"required": ["tree"], "properties": {"ping": {"$ref": "#/definitions/Ping"}, "tree": {"$ref": "#/definitions/Tree"}}}}}`}, nil)
	e.open("knot.yaml", "apiVersion: example.com/v1\nkind: Knot\nmetadata: {name: a}\nping: []\n")
	if got := e.hoverText("knot.yaml", "ping"); !strings.Contains(got, "list of map of") {
		t.Errorf("the hover is %q", got)
	}
	if got := e.actions("knot.yaml", "Knot", "quickfix"); len(got) == 0 || got[0].Title != "Add tree" {
		t.Errorf("the actions are %v", got)
	}
}

func TestEndsWhenNobodyReads(t *testing.T) {
	in, toServer := pipe(t)
	fromServer, out := pipe(t)
	must(t, fromServer.Close())
	_, err := io.WriteString(toServer, initialize)
	must(t, err)
	if err := lsp.Serve(t.Context(), in, out, lsp.Options{}); err == nil {
		t.Error("it ended as if all were well")
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	const files = 200
	e := start(t, nil, nil)
	e.open("app.yaml", deployments(0, 3))
	// Nothing is ever written twice, so whatever is kept of an old text adds up.
	for name, work := range map[string]func(round int){
		"ten thousand edits": func(round int) {
			for i := round * 2500; i < (round+1)*2500; i++ {
				end := e.find("app.yaml", "\n  labels")
				e.splice("app.yaml", e.find("app.yaml", "web-"), end, fmt.Sprint("web-", i+10))
				e.expect("app.yaml")
			}
		},
		"branch switches": func(round int) {
			for i := range files {
				e.save(fmt.Sprintf("%d/%d.yaml", i%10, i), deployments(1e6+(round*files+i)*5, 5))
				e.announce(fmt.Sprintf("%d/%d.yaml", i%10, i))
			}
		},
	} {
		var heap [5]int64
		for round := range heap {
			work(round)
			e.status("app.yaml")
			heap[round] = liveHeap()
		}
		// One summary kept for each edit or object would come to megabytes.
		if growth := heap[4] - heap[0]; growth > 256<<10 {
			t.Errorf("%s: the heap grew by %d bytes: %d", name, growth, heap)
		}
	}
}

func liveHeap() int64 {
	// The second cycle empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
