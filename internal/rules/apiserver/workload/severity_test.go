package workload_test

import (
	"maps"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

func TestStatefulSetPodsAreRefusedOnlyWhereTheServerChecksThem(t *testing.T) {
	const text = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db, tier: a b}}
    spec:
      restartPolicy: never
      containers: [{name: db, ports: [{containerPort: 4294967296}]}]
`
	for release, image := range map[schema.Release]rules.Severity{33: rules.Warning, 34: rules.Error} {
		want := map[string]rules.Severity{
			"spec.template.metadata.labels.tier":                      rules.Error,
			"spec.template.spec.restartPolicy":                        rules.Error,
			"spec.template.spec.containers[0].ports[0].containerPort": rules.Error,
			"spec.template.spec.containers[0].image":                  image,
		}
		if got := severities(t, release, text); !maps.Equal(got, want) {
			t.Errorf("on %s got %v, want %v", release, got, want)
		}
	}
}

func TestRepeatedVolumesThatAClaimReplacesOnlyGetAWarning(t *testing.T) {
	const text = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: "db:1"}]
      volumes: [{name: data}, {name: data}, {name: logs}, {name: logs}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
	want := map[string]rules.Severity{
		"spec.template.spec.volumes[1].name": rules.Warning,
		"spec.template.spec.volumes[3].name": rules.Error,
	}
	if got := severities(t, markertest.DefaultRelease, text); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// severities returns the severity of each finding by its field.
func severities(t *testing.T, release schema.Release, text string) map[string]rules.Severity {
	got := map[string]rules.Severity{}
	for _, finding := range markertest.Lint(t, release, map[string]string{"db.yaml": text}).Findings {
		got[finding.Field] = finding.Severity
	}
	return got
}
