package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

func TestOperatorKindsMatchTheirCRDs(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus"), "crds", "pulumi+pulumi-kubernetes-operator", "*.yaml"))
	compared := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range schema.ReadCRD(parse(t, string(text)), path) {
			name := want.APIVersion() + " " + want.Kind
			got := schema.Bundled(schema.Oldest).Kind(want.APIVersion(), want.Kind)
			if got == nil {
				t.Fatalf("%s is not built in", name)
			}
			if got.Plural != want.Plural || got.Namespaced != want.Namespaced || !slices.Equal(got.Versions, want.Versions) || !got.Custom {
				t.Errorf("%s is %+v, want %+v", name, got, want)
			}
			compareTypes(t, name, got.Type(), want.Type(), map[string]bool{})
			compared++
		}
	}
	if compared != 5 {
		t.Errorf("compared %d kinds, want 5", compared)
	}
}

func TestOperatorFieldsAreDescribed(t *testing.T) {
	var visit func(path string, of *schema.Type)
	visit = func(path string, of *schema.Type) {
		if of == nil || of.Name != "" {
			return
		}
		for _, field := range of.Fields {
			if field.Doc.String() == "" {
				t.Errorf("%s.%s has no description", path, field.Name)
			}
			visit(path+"."+field.Name, field.Type)
		}
		visit(path, of.Elem)
	}
	catalog := schema.Bundled(schema.Newest)
	visit("Stack", catalog.Kind("pulumi.com/v1", "Stack").Type())
	visit("Program", catalog.Kind("pulumi.com/v1", "Program").Type())
}

// compareTypes reports each difference once for each built-in type, wherever that recurs.
func compareTypes(t *testing.T, path string, got, want *schema.Type, reported map[string]bool) {
	t.Helper()
	if got == nil || want == nil {
		if got != want {
			t.Errorf("%s: only one side has a type", path)
		}
		return
	}
	if want.Name == "meta/v1.ObjectMeta" && got.Name == want.Name {
		return
	}
	differ := func(what string, got, want any, id string) {
		if !reflect.DeepEqual(got, want) && !reported[id+what] {
			reported[id+what] = true
			t.Errorf("%s: %s is %+v, want %+v", id, what, got, want)
		}
	}
	id := got.Name
	if id == "" {
		id = path
	}
	differ("type", outline(got), outline(want), id)
	differ("constraints", withoutMessages(got.Constraints), withoutMessages(want.Constraints), id)
	for _, field := range want.Fields {
		if own := got.Field(field.Name); own != nil {
			differ(field.Name, []any{own.Required, own.Default, own.Discarded, own.Gate}, []any{field.Required, field.Default, field.Discarded, field.Gate}, id)
			compareTypes(t, id+"."+field.Name, own.Type, field.Type, reported)
		}
	}
	compareTypes(t, id+"[]", got.Elem, want.Elem, reported)
}

func outline(t *schema.Type) string {
	var names []string
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	listType := t.ListType
	if listType == "atomic" {
		listType = "" // the default
	}
	return fmt.Sprint(t.Shape, " ", t.Format, t.Enum, listType, t.ListKeys, t.Open, t.Nullable, t.Embedded, names)
}

// withoutMessages leaves out the wording of rules, which is our own.
func withoutMessages(c *schema.Constraints) []any {
	if c == nil {
		return nil
	}
	rules := slices.Clone(c.Validations)
	for i := range rules {
		rules[i].Message = ""
	}
	return []any{
		c.Pattern, c.MinLength, c.MaxLength, c.Minimum, c.Maximum, c.ExclusiveMinimum, c.ExclusiveMaximum, c.MultipleOf,
		c.MinItems, c.MaxItems, c.MinProperties, c.MaxProperties, c.RequiredKeys, c.Default, c.Logic, rules,
	}
}
