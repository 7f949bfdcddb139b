package kustomize_test

import (
	"os"
	"path/filepath"
	"testing"

	"pulumi-k8s-lsp/internal/workspace"
)

const partialPods = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: b}\n"

// repository returns a folder whose kustomization lists a file in another folder as a patch.
func repository(t *testing.T) (root string) {
	t.Helper()
	root, err := workspace.Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		".git/HEAD": "", "shared/web/pods.yaml": partialPods,
		"clusters/live/kustomization.yaml": "resources: [https://example.com/base]\npatches: [{path: ../../shared/web/pods.yaml}]\n",
	} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestPatchLintedAlone(t *testing.T) {
	w, targets, _ := workspace.Open([]string{repository(t) + "/shared/web/pods.yaml"}, workspace.Stdin{}, workspace.Options{})
	if run := w.Lint(t.Context(), targets); run.Objects != 2 || len(run.Findings) > 0 {
		t.Errorf("got %d objects and %d findings, want 2 and none", run.Objects, len(run.Findings))
	}
}
