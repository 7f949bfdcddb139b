package workspace_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

// BenchmarkLint is a whole run over public manifests, with their CRDs loaded afresh each time.
func BenchmarkLint(b *testing.B) {
	folder, options := testenv.Shared(b, "corpus/real"), workspace.Options{Release: 34, Schemas: []string{testenv.Shared(b, "corpus/crds")}}
	b.ReportAllocs()
	for b.Loop() {
		w, inputs, _ := workspace.Open([]string{folder}, workspace.Stdin{}, options)
		if run := w.Lint(b.Context(), inputs); run.Objects == 0 || len(run.Failures) > 0 {
			b.Fatal(run.Failures)
		}
	}
}
