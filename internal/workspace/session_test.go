package workspace_test

import (
	"os"
	"sync"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/workspace"
)

// heldIndexer stops the indexer at its first report of progress, until it is released.
type heldIndexer struct {
	settingsListener
	reached  func()
	released chan struct{}
}

func (h heldIndexer) Indexing(int, int) {
	h.reached()
	<-h.released
}

func TestSessionChecksWhileItIndexes(t *testing.T) {
	folder := workspace.Identify(t.TempDir())
	const saved = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	if err := os.WriteFile(folder+"/saved.yaml", []byte(saved), 0o644); err != nil {
		t.Fatal(err)
	}
	reached := make(chan struct{})
	listener := heldIndexer{settingsListener{t: t}, sync.OnceFunc(func() { close(reached) }), make(chan struct{})}
	session := workspace.NewSession(listener, []string{folder}, workspace.Options{})
	defer session.Stop()
	defer close(listener.released)
	<-reached

	path := folder + "/open.yaml"
	for text, want := range map[string]int{saved: 0, "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {a: 1}}": 1} {
		session.Put(&workspace.Document{File: engine.File{Path: path, Text: text}})
		if verdict, err := session.Verdict(t.Context(), path); err != nil || len(verdict.Findings) != want || session.Indexed() {
			t.Errorf("%s has the findings %v, or the indexer was not held: %v", text, verdict.Findings, err)
		}
	}
}
