package schema_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

func TestReadOpenAPIFollowsRecursiveReferences(t *testing.T) {
	const definitions = `
    Tree:
      type: object
      x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Tree}]
      properties:
        top: {$ref: "#/PLACE/Branch"}
        loop: {$ref: "#/PLACE/Loop"}
        lost: {$ref: "#/PLACE/Nowhere"}
    Loop: {$ref: "#/PLACE/Loop"}
    Branch:
      type: object
      properties:
        branches: {type: array, items: {allOf: [{$ref: "#/PLACE/Branch"}]}}
paths:
  /apis/example.com/v1/trees: {post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Tree}}}
`
	for place, head := range map[string]string{"definitions": "swagger: '2.0'\ndefinitions:", "components/schemas": "openapi: 3.0.0\ncomponents:\n  schemas:"} {
		kinds, err := schema.ReadOpenAPI([]byte(head+strings.ReplaceAll(definitions, "PLACE", place)), "trees.yaml")
		if err != nil || len(kinds) != 1 {
			t.Fatalf("%s: got %d kinds, %v", place, len(kinds), err)
		}
		if kind := kinds[0]; !kind.Custom || kind.Namespaced || kind.Plural != "trees" {
			t.Errorf("%s: got %+v", place, kind)
		}
		root := kinds[0].Type()
		if top := root.Child("top"); top.Child("branches").Elem != top || root.Child("loop").Shape != schema.Any || root.Child("lost").Shape != schema.Any {
			t.Errorf("%s: references are not followed", place)
		}
	}
}

func TestReadOpenAPINamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"a: [":                   "neither JSON nor YAML",
		`{"title": "something"}`: "not an OpenAPI document",
		`{"swagger": "2.0", "definitions": {"A": {"required": true}}}`: "not a valid OpenAPI document",
	} {
		if _, err := schema.ReadOpenAPI([]byte(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestPublishedBuiltInTypesAreNoStricterThanTheBundle(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data"), "openapi-1.34", "*.json"))
	seen := map[*schema.Type]bool{}
	var compare func(path string, got, want *schema.Type)
	compare = func(path string, got, want *schema.Type) {
		if got == nil || want == nil || seen[got] {
			return
		}
		seen[got] = got.Shape == schema.Object
		narrower := got.Enum != nil && (want.Enum == nil || slices.ContainsFunc(want.Enum, func(value string) bool { return !slices.Contains(got.Enum, value) }))
		if got.Name != want.Name || got.Shape != want.Shape || narrower {
			t.Errorf("%s is %+v, want %+v", path, got, want)
		}
		for _, field := range got.Fields {
			if known := want.Field(field.Name); known != nil {
				if field.Required && !known.Required {
					t.Errorf("%s.%s is required", path, field.Name)
				}
				compare(path+"."+field.Name, field.Type, known.Type)
			}
		}
		compare(path+"[]", got.Elem, want.Elem)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		kinds, err := schema.ReadOpenAPI(text, path)
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range kinds {
			if want := schema.Bundled(34).Kind(kind.APIVersion(), kind.Kind); want != nil {
				if kind.Custom || kind.Namespaced != want.Namespaced {
					t.Errorf("got %+v, want %+v", kind, want)
				}
				compare(kind.Kind, kind.Type(), want.Type())
			}
		}
	}
	if len(seen) < 300 {
		t.Errorf("compared only %d types", len(seen))
	}
}
