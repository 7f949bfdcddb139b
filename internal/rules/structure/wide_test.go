package structure_test

import (
	"fmt"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
)

// wideWorkspace has a CRD with some number of fields, and an object that misspells each.
func wideWorkspace(fields int) map[string]string {
	var properties, entries strings.Builder
	for i := range fields {
		fmt.Fprintf(&properties, "field%dName: {type: string},\n  ", i)
		fmt.Fprintf(&entries, "  field%dNmae: a\n", i)
	}
	return map[string]string{
		"crd.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {` + properties.String() + `}}}}}}]}}`,
		"widget.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n" + entries.String(),
	}
}

func TestEveryMisspeltFieldOfAWideTypeIsReported(t *testing.T) {
	findings := markertest.Lint(t, markertest.DefaultRelease, wideWorkspace(300)).Findings
	if len(findings) != 300 {
		t.Fatalf("got %d findings, want 300", len(findings))
	}
	if first := findings[0].Message; !strings.Contains(first, `did you mean "field0Name"`) {
		t.Errorf("the first finding has no suggestion: %s", first)
	}
}

func BenchmarkWideType(b *testing.B) {
	for _, fields := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(fields), func(b *testing.B) {
			workspace := wideWorkspace(fields)
			for b.Loop() {
				markertest.Lint(b, markertest.DefaultRelease, workspace)
			}
		})
	}
}
