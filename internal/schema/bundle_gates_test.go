package schema_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/schema"
)

// validObjects make a sample of each kind that has gated fields acceptable.
var validObjects = map[string]string{
	"Pod": `{spec: {containers: [{name: a, image: a}]}}`,
	"Job": `{spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`,
	"StatefulSet": `{spec: {selector: {matchLabels: {a: a}},
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {type: RollingUpdate}}}`,
	"Service":                  `{spec: {ports: [{port: 80}]}}`,
	"PersistentVolumeClaim":    `{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
	"PersistentVolume":         `{spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}`,
	"EndpointSlice":            `{addressType: IPv4, endpoints: [{addresses: [10.0.0.1]}]}`,
	"ResourceSlice":            `{spec: {driver: a.example.com, nodeName: a}}`,
	"ResourceClaim":            `{spec: {devices: {requests: [{name: a}]}}}`,
	"LocalSubjectAccessReview": `{spec: {user: a, resourceAttributes: {namespace: default}}}`,
	"HorizontalPodAutoscaler":  `{spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment}}}`,
	"CustomResourceDefinition": `{metadata: {name: as.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "true"}]}}}]}}`,
}

// testGatedFieldsAreDropped sets each field that has a gate, and looks for it in what the server would store.
func testGatedFieldsAreDropped(t *testing.T, catalog *schema.Catalog, server apiServer) {
	tried := map[*schema.Field]bool{}
	eachPlace(catalog, func(p place) {
		field := p.last()
		// A CronJob keeps the gated fields of its template, and each of its Jobs loses them.
		if field.Gate == "" || tried[field] || p.kind.Kind == "CronJob" {
			return
		}
		tried[field] = true
		var valid any
		if err := yaml.Unmarshal([]byte(validObjects[p.kind.Kind]), &valid); err != nil {
			t.Fatal(err)
		}
		with, without := overlay(p.object(sample(field)), valid), overlay(p.object(nil), valid)
		code, answer := server.dryRun(t, p.kind, with)
		if code >= http.StatusBadRequest {
			// Dropping the field may leave its parent empty, which is refused.
			complaints := server.complaints(t, p.kind, with)
			if !slices.Equal(complaints, server.complaints(t, p.kind, without)) {
				t.Errorf("%s is validated, although its gate %s is off: %.300q", p, field.Gate, complaints)
			}
			return
		}
		var stored any
		if err := json.Unmarshal(answer, &stored); err != nil {
			t.Fatal(err)
		}
		if holds(stored, p.path) {
			t.Errorf("%s is kept, although its gate %s is off", p, field.Gate)
		}
	})
	t.Logf("%d gated fields", len(tried))
}

// overlay lays top over base, and a list's first item over the other's.
func overlay(base, top any) any {
	switch top := top.(type) {
	case nil:
		return base
	case map[string]any:
		if base, ok := base.(map[string]any); ok {
			for key, value := range top {
				base[key] = overlay(base[key], value)
			}
			return base
		}
	case []any:
		if base, ok := base.([]any); ok {
			return []any{overlay(base[0], top[0])}
		}
	}
	return top
}

func holds(value any, path []*schema.Field) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return len(path) == 0 || holds(item, path) })
	case map[string]any:
		if len(path) > 0 && path[0].Type.Shape == schema.Map && len(path) > 1 {
			entries, _ := value[path[0].Name].(map[string]any)
			return holds(entries["a"], path[1:])
		}
		return len(path) == 0 || holds(value[path[0].Name], path[1:])
	}
	return value != nil && len(path) == 0
}
