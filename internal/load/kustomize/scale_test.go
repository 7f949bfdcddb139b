package kustomize_test

import (
	"fmt"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
)

func TestManyPatchesReachTheirOwnObjects(t *testing.T) {
	const pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: web%s}]}}\n"
	var pods, patches strings.Builder
	for i := range 200 {
		name := fmt.Sprintf("web-%03d", i)
		fmt.Fprintf(&pods, pod, name, "")
		fmt.Fprintf(&patches, pod, name, ", image: web")
	}
	fmt.Fprintf(&pods, pod, "unpatched", "")
	pods.WriteString("---\n{apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {}}\n")
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{
		"pods.yaml": pods.String(), "images.yaml": patches.String(),
		"kustomization.yaml": `resources: [pods.yaml]
patches:
  - path: images.yaml
  - {target: {kind: Service}, patch: "[{op: add, path: /spec/ports, value: [{port: 80}]}]"}
`,
	})
	if len(run.Findings) != 1 || run.Findings[0].Object != "Pod//unpatched" {
		t.Errorf("got %d findings, want only one on the unpatched Pod", len(run.Findings))
	}
}
