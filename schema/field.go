package schema

import (
	"slices"
	"strings"

	internal "pulumi-k8s-lsp/internal/schema"
)

// Field is a named part of an object.
type Field struct {
	Name string
	// Type spells the field's type for people: string, []Container, map[string]quantity.
	Type        string
	Description string
	// Required means that the schema requires the field. Rules may require more.
	Required   bool
	Deprecated bool
	// Default is the schema's default as JSON, or "".
	Default string
	// Enum lists the allowed values of the field or of its items, if they are limited.
	Enum []string
	// FeatureGate is off by default in this release, and without it the server drops the field.
	FeatureGate string
	// Introduced and Removed are the releases that add and take away a built-in
	// field. They are zero if that lies outside the bundled releases.
	Introduced, Removed Release

	// values is the type inside the field's lists and maps.
	values *internal.Type
}

// Field returns a field of this one's value or, if that is a list or map, of its items.
func (f Field) Field(name string) (Field, bool) {
	field := f.values.Field(name)
	if field == nil {
		return Field{}, false
	}
	return newField(f.values.Name, field), true
}

// Fields returns all that Field can, sorted by name.
func (f Field) Fields() []Field {
	if f.values == nil {
		return nil
	}
	fields := make([]Field, len(f.values.Fields))
	for i, field := range f.values.Fields {
		fields[i] = newField(f.values.Name, field)
	}
	return fields
}

func newField(owner string, f *internal.Field) Field {
	field := Field{
		Name: f.Name, Description: f.Doc.String(),
		Required: f.Required, Deprecated: f.Deprecated, Default: f.Default, FeatureGate: f.Gate,
	}
	if field.Type, field.values = spell(f.Type); field.values != nil {
		field.Enum = slices.Clone(field.values.Enum)
	}
	if field.Description == "" && f.Type != nil {
		field.Description = f.Type.Doc.String()
	}
	if first, last, builtIn := internal.FieldReleases(owner, f.Name); builtIn {
		if first > internal.Oldest {
			field.Introduced = Release(first)
		}
		if last < internal.Newest {
			field.Removed = Release(last + 1)
		}
	}
	return field
}

var shapeNames = [...]string{
	internal.Any: "any", internal.Object: "object", internal.String: "string", internal.Integer: "integer",
	internal.Number: "number", internal.Boolean: "boolean", internal.IntOrString: "integer or string", internal.Quantity: "quantity",
}

// spell returns a type's name for people, and the type inside its lists and maps.
func spell(t *internal.Type) (spelling string, values *internal.Type) {
	// An OpenAPI document may define a list of itself.
	var outer []*internal.Type
	for ; t != nil && (t.Shape == internal.List || t.Shape == internal.Map); t = t.Elem {
		if slices.Contains(outer, t) {
			return spelling + "any", nil
		}
		outer = append(outer, t)
		if t.Shape == internal.List {
			spelling += "[]"
		} else {
			spelling += "map[string]"
		}
	}
	switch {
	case t == nil:
		return spelling + "any", nil
	case t.Shape == internal.Object && t.Name != "":
		return spelling + t.Name[strings.LastIndexByte(t.Name, '.')+1:], t
	case t.Shape == internal.String && t.Format == "byte":
		return spelling + "string (base64)", t
	case t.Shape == internal.String && t.Format != "":
		return spelling + "string (" + t.Format + ")", t
	}
	return spelling + shapeNames[t.Shape], t
}
