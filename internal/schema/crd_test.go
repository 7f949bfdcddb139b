package schema_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

func parse(t testing.TB, text string) *syntax.Node {
	t.Helper()
	roots := yaml.Parse(&syntax.Source{Path: "/crd.yaml", Text: text}, yaml.Options{}).Roots
	if len(roots) == 0 {
		t.Fatalf("no document in %q", text)
	}
	return roots[0]
}

const widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1beta1, served: false, deprecated: true}
    - name: v1
      served: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.replicas}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}
            status: {type: object}
            spec:
              type: object
              description: The wishes.
              required: [size, mode]
              x-kubernetes-validations: [{rule: self.size > 0}]
              properties:
                size: {type: integer}
                replicas: {type: integer}
                mode: {type: string, enum: [fast, slow], default: fast}
                properties: {type: object, additionalProperties: {type: string}, required: [a]}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                loose: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object}}
                inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
`

func TestReadCRD(t *testing.T) {
	kinds := schema.ReadCRD(parse(t, widgets), "crd.yaml")
	if len(kinds) != 2 {
		t.Fatalf("got %d kinds, want 2", len(kinds))
	}
	old, current := kinds[0], kinds[1]
	root := current.Type()
	spec := root.Child("spec")
	for claim, holds := range map[string]bool{
		"an unserved version says so":       !old.Served && old.Warning != "" && old.Type() == nil,
		"names and scope are read":          current.APIVersion() == "example.com/v1" && current.Plural == "widgets" && !current.Namespaced && current.Custom,
		"a root has its standard fields":    root.Field("kind") != nil && root.Child("metadata").Field("labels") != nil,
		"limits on the name are kept":       *root.Child("metadata").Child("name").Constraints.MaxLength == 9,
		"the bundle is not changed by them": schema.Bundled(schema.Newest).Type("meta/v1.ObjectMeta").Child("name").Constraints == nil,
		"the status is discarded":           root.Field("status").Discarded,
		"a default lifts required":          spec.Field("size").Required && !spec.Field("mode").Required && spec.Field("mode").Default == `"fast"`,
		"enums and descriptions are kept":   slices.Equal(spec.Child("mode").Enum, []string{"fast", "slow"}) && root.Field("spec").Doc.String() == "The wishes.",
		"a field may be called properties":  spec.Child("properties").Shape == schema.Map && spec.Child("properties").Constraints.RequiredKeys[0] == "a",
		"int-or-string needs no anyOf":      spec.Child("port").Shape == schema.IntOrString && spec.Child("port").Constraints == nil,
		"a preserving list opens its items": spec.Child("loose").Elem.Open,
		"an embedded object needs its kind": spec.Child("inner").Embedded && spec.Child("inner").Field("kind").Required,
		"scaled replicas are not negative":  *spec.Child("replicas").Constraints.Minimum == 0,
		"rules are kept":                    spec.Constraints.Validations[0].Rule == "self.size > 0",
	} {
		if !holds {
			t.Errorf("not true: %s", claim)
		}
	}
}

func TestUnknownPartsOfACRDAllowAnything(t *testing.T) {
	root := parse(t, widgets)
	spec := root.At("spec", "versions").Items[1].At("schema", "openAPIV3Schema", "properties", "spec")
	spec.Get("properties").Mark(syntax.Open)
	spec.At("properties", "size").Forget()
	spec.At("properties", "mode", "enum").Items[1].Forget()
	got := schema.ReadCRD(root, "")[1].Type().Child("spec")
	if !got.Open || got.Child("size").Shape != schema.Any || got.Field("size").Required || got.Child("mode").Enum != nil || got.Constraints != nil {
		t.Errorf("spec is still strict: %+v", got)
	}
}

func TestKindsOutliveChangesToTheTree(t *testing.T) {
	root := parse(t, widgets)
	kind := schema.ReadCRD(root, "")[1]
	root.Forget()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if kind.Type().Child("spec").Field("size") == nil {
				t.Error("spec.size is gone")
			}
		})
	}
	group.Wait()
}

func TestHalfTypedCRDsCompile(t *testing.T) {
	for end := strings.Index(widgets, "spec:"); end < len(widgets); end++ {
		for _, kind := range schema.ReadCRD(parse(t, widgets[:end]), "") {
			if root := kind.Type(); root != nil && root.Field("metadata") == nil {
				t.Fatalf("cut at %d, the root has no metadata", end)
			}
		}
	}
}
