package inert_test

import (
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
)

func TestFixtures(t *testing.T) { markertest.Run(t, "testdata") }

func TestTooLargeToApply(t *testing.T) {
	const serverSide = ", annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}"
	for _, c := range []struct {
		metadata       string
		size, findings int
	}{{"", 250 << 10, 0}, {"", 260 << 10, 1}, {serverSide, 260 << 10, 0}} {
		text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: a" + c.metadata + "}, data: {a: " + strings.Repeat("a", c.size) + "}}"
		if findings := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"a.yaml": text}).Findings; len(findings) != c.findings {
			t.Errorf("%+v: got %v", c, findings)
		}
	}
}
