package engine_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// BenchmarkWalk runs every check on valid workloads and Services that are already parsed.
func BenchmarkWalk(b *testing.B) {
	source := &syntax.Source{Path: "/a.yaml"}
	for _, kind := range []string{"cronjob", "deployment", "pod", "service", "statefulset"} {
		text, err := os.ReadFile(filepath.Join("../differential/testdata", kind+".yaml"))
		if err != nil {
			b.Fatal(err)
		}
		source.Text += "---\n" + string(text)
	}
	roots := yaml.Parse(source, rules.ManifestOptions).Roots
	world := rules.World{Schemas: rules.Resolver{Catalog: checker.Catalog}, Files: files.NewReader(files.FromFS(fstest.MapFS{}), nil)}
	b.SetBytes(int64(len(source.Text)))
	b.ReportAllocs()
	for b.Loop() {
		outcome := engine.Registry().Run(b.Context(), world, source, &rules.Unit{Objects: rules.Manifests(rules.Manifest, roots...)})
		if outcome.Objects != len(roots) {
			b.Fatalf("checked %d of %d objects", outcome.Objects, len(roots))
		}
	}
}
