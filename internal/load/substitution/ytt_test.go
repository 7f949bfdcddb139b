package substitution_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
)

// A fixture cannot hold ytt, whose comments look like markers.
func TestYtt(t *testing.T) {
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"app.yml": `#@ load("@ytt:data", "data")
#@ def labels():
app: shop
#@ end
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: #@ data.values.name
  labels: #@ labels()
spec:
  #@ if data.values.large:
  replicas: 9
  #@ else:
  replicas: 1
  #@ end
  #@ if/end data.values.paused:
  pause: true
  template:
    spec:
      _: #@ template.replace(pod())
      containers:
        #@overlay/match by="name"
        - name: shop-(@= data.values.suffix @)
`})
	if len(run.Findings) != 1 || run.Findings[0].Field != "spec.pause" {
		for _, finding := range run.Findings {
			t.Log(finding.Message)
		}
		t.Fatalf("got %d findings, want one on spec.pause", len(run.Findings))
	}
}
