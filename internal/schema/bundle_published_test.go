package schema_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

// published is the part of an OpenAPI schema that the bundle keeps.
type published struct {
	Ref                  string `json:"$ref"`
	AllOf                []*published
	Type, Format         string
	Description          string
	Properties           map[string]*published
	Items                *published
	AdditionalProperties *published
	Required, Enum       []string
	ListType             string   `json:"x-kubernetes-list-type"`
	ListKeys             []string `json:"x-kubernetes-list-map-keys"`
	MergeKey             string   `json:"x-kubernetes-patch-merge-key"`
}

func TestBundleMatchesThePublishedOpenAPI(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "data/openapi-1.34"), "*.json"))
	if err != nil {
		t.Fatal(err)
	}
	definitions := map[string]*published{}
	for _, file := range files {
		var document struct {
			Components struct{ Schemas map[string]*published }
		}
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &document)
		}
		if err != nil {
			t.Fatal(err)
		}
		for name, definition := range document.Components.Schemas {
			definitions[bundleName(name)] = definition
		}
	}

	compared, fields := map[*schema.Type]bool{}, 0
	var compare func(typ *schema.Type)
	compare = func(typ *schema.Type) {
		if typ.Shape != schema.Object || compared[typ] {
			return
		}
		compared[typ] = true
		want := definitions[typ.Name]
		if want == nil {
			t.Errorf("%s is not published", typ.Name)
			return
		}
		var names []string
		for _, field := range typ.Fields {
			names = append(names, field.Name)
		}
		if wantNames := slices.Sorted(maps.Keys(want.Properties)); !slices.Equal(names, wantNames) {
			t.Errorf("%s has fields %v, want %v", typ.Name, names, wantNames)
			return
		}
		for _, field := range typ.Fields {
			fields++
			where, property := typ.Name+"."+field.Name, want.Properties[field.Name]
			if field.Required && !slices.Contains(want.Required, field.Name) {
				t.Errorf("%s is required, but published as optional", where)
			}
			// Our newer generator also finds the enums behind type aliases, and adds their values.
			if got := field.Doc.String(); !strings.HasPrefix(got, property.Description) {
				t.Errorf("%s is described as\n%s\nwant\n%s", where, got, property.Description)
			}
			compareType(t, where, field.Type, property)
			compare(innermost(field.Type))
		}
	}
	for _, kind := range builtInKinds(schema.Bundled(34)) {
		if kind.Served {
			compare(kind.Type())
		}
	}
	t.Logf("compared %d types and %d fields", len(compared), fields)
}

func compareType(t *testing.T, where string, got *schema.Type, want *published) {
	if len(want.AllOf) == 1 {
		want = want.AllOf[0]
	}
	shapes := map[string]schema.Shape{"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean}
	switch {
	case want.Ref != "":
		name := bundleName(want.Ref)
		shapes := map[string]schema.Shape{
			"api/resource.Quantity": schema.Quantity, "util/intstr.IntOrString": schema.IntOrString,
			"meta/v1.Time": schema.String, "meta/v1.MicroTime": schema.String,
		}
		if got.Name != name && (got.Shape != shapes[name] || got.Shape == schema.Any && !decodesAnything(name)) {
			t.Errorf("%s is %+v, want %s", where, got, name)
		}
	case want.Items != nil && got.Shape == schema.List:
		if got.ListType != want.ListType || !slices.Equal(got.ListKeys, want.ListKeys) || got.MergeKey != want.MergeKey {
			t.Errorf("%s is the list %+v, want %+v", where, got, want)
		}
		compareType(t, where, got.Elem, want.Items)
	case want.AdditionalProperties != nil && got.Shape == schema.Map:
		compareType(t, where, got.Elem, want.AdditionalProperties)
	case got.Shape == schema.Any || got.Shape != shapes[want.Type] || got.Format != want.Format:
		t.Errorf("%s is %+v, want %s %s", where, got, want.Type, want.Format)
	case got.Enum != nil && want.Enum != nil && !slices.Equal(got.Enum, slices.DeleteFunc(want.Enum, func(v string) bool { return v == "" })):
		t.Errorf("%s allows %v, want %v", where, got.Enum, want.Enum)
	}
}

func decodesAnything(name string) bool {
	return name == "pkg/runtime.RawExtension" || name == "meta/v1.FieldsV1" || name == "apiextensions/v1.JSON" ||
		strings.HasPrefix(name, "apiextensions/v1.JSONSchemaPropsOr")
}

// TestKnownFaultsOfThePublishedOpenAPIAreCorrected reads what probing a real 1.34 server found.
func TestKnownFaultsOfThePublishedOpenAPIAreCorrected(t *testing.T) {
	table, err := os.ReadFile(testenv.Shared(t, "facts/openapi-vs-server.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(table)) {
		columns := strings.Split(line, "\t")
		if columns[0] != "required-but-omission-accepted" && columns[0] != "enum-but-bogus-accepted" {
			continue
		}
		checked++
		dot := strings.LastIndexByte(columns[1], '.')
		field := schema.Bundled(34).Type(bundleName(columns[1][:dot])).Field(columns[1][dot+1:])
		if field == nil || field.Required || columns[0] == "enum-but-bogus-accepted" && field.Type.Enum != nil {
			t.Errorf("%s: %s is %+v", columns[0], columns[1], field)
		}
	}
	if checked == 0 {
		t.Error("the table lists no fault")
	}
}

// bundleName turns io.k8s.api.core.v1.Pod into core/v1.Pod.
func bundleName(openAPIName string) string {
	parts := strings.Split(openAPIName, ".")
	parts = parts[len(parts)-3:]
	return parts[0] + "/" + parts[1] + "." + parts[2]
}

func builtInKinds(catalog *schema.Catalog) []*schema.Kind {
	return slices.DeleteFunc(slices.Clone(catalog.Kinds()), func(kind *schema.Kind) bool { return !catalog.IsBuiltInGroup(kind.Group) })
}

// innermost returns the type of the values inside lists and maps.
func innermost(typ *schema.Type) *schema.Type {
	for typ.Elem != nil {
		typ = typ.Elem
	}
	return typ
}
