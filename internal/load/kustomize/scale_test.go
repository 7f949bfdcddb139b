package kustomize_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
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

func TestAFanOfBasesEndsAtTheLimit(t *testing.T) {
	for name, leaf := range map[string]string{"objects": "resources: [account.yaml]\n", "components": "kind: Component\nnamePrefix: a\n"} {
		files := map[string]string{"0/kustomization.yaml": leaf}
		if name == "objects" {
			files["0/account.yaml"] = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}"
		}
		for level := 1; level <= 40; level++ {
			if name == "components" {
				files[fmt.Sprint(level, "/kustomization.yaml")] = fmt.Sprintf("kind: Component\ncomponents: [../%d, ../%[1]d]\n", level-1)
				continue
			}
			files[fmt.Sprint(level, "/kustomization.yaml")] = "resources: [a, b]\n"
			for _, side := range []string{"a", "b"} {
				files[fmt.Sprint(level, "/", side, "/kustomization.yaml")] = fmt.Sprintf("namePrefix: %s\nresources: [../../%d]\n", side, level-1)
			}
		}
		run := markertest.Lint(t, markertest.DefaultRelease, files)
		if !slices.ContainsFunc(run.Findings, func(finding *rules.Finding) bool { return finding.Rule == rules.LimitExceeded }) {
			t.Errorf("%s: none of %d findings is on the limit", name, len(run.Findings))
		}
	}
}

func TestRepeatedValuesEndAtTheLimit(t *testing.T) {
	const settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {a: "%s"}}, data: {long: %s}}`
	long := strings.Repeat("a", 200_000)
	for name, files := range map[string]map[string]string{
		"vars": {
			"a.yaml": fmt.Sprintf(settings, strings.Repeat("$(A)", 1000), long),
			"kustomization.yaml": `resources: [a.yaml]
vars: [{name: A, objref: {apiVersion: v1, kind: ConfigMap, name: a}, fieldref: {fieldPath: data.long}}]`,
		},
		"flux": {
			"app/a.yaml": fmt.Sprintf(settings, strings.Repeat("${A}", 1000), "a"),
			"sync.yaml": `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {interval: 1m,
  prune: true, sourceRef: {kind: GitRepository, name: flux-system}, path: ./app, postBuild: {substitute: {A: ` + long + `}}}}`,
		},
	} {
		run := markertest.Lint(t, markertest.DefaultRelease, files)
		if !slices.ContainsFunc(run.Findings, func(finding *rules.Finding) bool { return finding.Rule == rules.LimitExceeded }) {
			t.Errorf("%s: none of %d findings is on the limit", name, len(run.Findings))
		}
	}
}
