package kustomize_test

import (
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/secrecy"
)

func TestSecretValuesAreMasked(t *testing.T) {
	const secret, text = "8675309", `resources: [https://example.com/base]
secretGenerator:
  - {name: a, literals: [8675309, pin-8675309]}
patches:
  - target: {kind: Secret, name: remote}
    patch: |
      - {op: add, path: /stringData/pin, value: 8675309}
  - target: {kind: Secret}
    patch: |
      kind: Any
      metadata: {name: any}
      stringData: {pin: 8675309}
`
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"kustomization.yaml": text})
	if len(run.Findings) != 4 {
		t.Fatalf("got %d findings, want 4", len(run.Findings))
	}
	for _, finding := range run.Findings {
		at := finding.Location
		isMasked := slices.ContainsFunc(run.Ledger.Masked(at.Path), func(m secrecy.Range) bool { return m.Start <= at.Start && at.End <= m.End })
		if strings.Contains(finding.Message, secret) || !isMasked {
			t.Errorf("%q on %q shows the secret", finding.Message, text[at.Start:at.End])
		}
	}
}
