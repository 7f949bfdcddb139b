package schema_test

import (
	"reflect"
	"strings"
	"testing"

	"pulumi-k8s-lsp/schema"
)

func newest(t *testing.T) *schema.Catalog {
	t.Helper()
	catalog, err := schema.Bundled(schema.Newest)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestBadInputNamesItsCause(t *testing.T) {
	if _, err := schema.Bundled(schema.Oldest - 1); err == nil || !strings.Contains(err.Error(), "choose "+schema.Oldest.String()) {
		t.Errorf("an old release gives %v", err)
	}
	for text, want := range map[string]string{
		"":                          "found no CRD or OpenAPI document in x.yaml",
		"apiVersion: v1\nkind: Pod": "found no CRD or OpenAPI document in x.yaml",
		"a: 1\nb: \"open":           "cannot load schemas from x.yaml: line 2",
	} {
		if _, err := newest(t).With("x.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestWhatIsUnknownIsNotFound(t *testing.T) {
	for _, test := range [][]string{
		{"v1", "Nothing"},
		{"policy/v1beta1", "PodSecurityPolicy"},
		{"v1", "Pod", "spec", "replicas"},
		{"v1", "Pod", "spec", "replicas", "name"},
		{"v1", "Pod", "spec", "hostname", "name"},
	} {
		kind, _ := newest(t).Kind(test[0], test[1])
		if field, found := kind.Field(test[2:]...); found || field.Fields() != nil {
			t.Errorf("%v is found as %+v", test, field)
		}
	}
}

func TestCRDsAreFoundInLists(t *testing.T) {
	const spec = `spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1}]}`
	for _, text := range []string{
		"kind: List\nitems:\n- {kind: Pod}\n- {kind: CustomResourceDefinition, " + spec + "}",
		"kind: CustomResourceDefinitionList\nitems:\n- {" + spec + "}",
	} {
		catalog, err := newest(t).With("list.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if _, found := catalog.Kind("example.com/v1", "Widget"); !found {
			t.Errorf("no Widget in %q", text)
		}
	}
}

func TestAListOfItselfEnds(t *testing.T) {
	catalog, err := newest(t).With("loop.json", []byte(`{"openapi": "3.0.0", "components": {"schemas": {
		"Loop": {"type": "array", "items": {"$ref": "#/components/schemas/Loop"}},
		"Knot": {"type": "object", "properties": {"loop": {"$ref": "#/components/schemas/Loop"}},
			"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Knot"}]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	knot, _ := catalog.Kind("example.com/v1", "Knot")
	if loop, _ := knot.Field("loop"); !strings.HasSuffix(loop.Type, "[]any") {
		t.Errorf("the type is %q", loop.Type)
	}
}

// A Catalog is defined from an internal type, whose exported fields would become a promise.
func TestCatalogIsOpaque(t *testing.T) {
	for field := range reflect.TypeFor[schema.Catalog]().Fields() {
		if field.IsExported() {
			t.Errorf("Catalog exports %s", field.Name)
		}
	}
}
