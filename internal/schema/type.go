// Package schema holds compiled, immutable types: the embedded bundle, CRDs and
// OpenAPI documents. It knows nothing of rules or findings, and reads no files.
package schema

import "strings"

// Shape is the form of value that a type takes.
type Shape uint8

// The shapes.
const (
	Any Shape = iota
	// Object has named Fields.
	Object
	// Map has keys of the user's choice, with values of type Elem.
	Map
	List
	String
	Integer
	Number
	Boolean
	IntOrString
	// Quantity is a built-in resource quantity: a string or any number.
	Quantity
)

// Type describes a value. Types may be recursive.
type Type struct {
	// Name is the Go package and type of a built-in type, such as core/v1.Probe
	// or meta/v1.ObjectMeta. It is empty for other types.
	Name  string
	Shape Shape
	// Format is the OpenAPI format: int32, int64, byte, date-time and so on.
	Format string
	// Fields is sorted by name.
	Fields []*Field
	// Elem is the type of a list's items or a map's values.
	Elem *Type
	// Enum lists the allowed values of a scalar, as syntax.Node.Text spells them.
	Enum []string
	// ListType is atomic, set or map; ListKeys are the keys of a map list.
	ListType string
	ListKeys []string
	// MergeKey identifies a list's items in a strategic merge patch.
	MergeKey string
	// Open allows keys beside Fields.
	Open bool
	// Embedded marks a whole object, with apiVersion, kind and metadata among its Fields.
	Embedded bool
	Nullable bool
	// Varies holds the keywords in which other releases of a pinned kind may differ.
	Varies Keywords
	// Former are the fields that it has only in other releases.
	Former []string
	// Constraints are the further checks of a custom resource's schema, or nil.
	Constraints *Constraints
	Doc         Doc

	// tags has a byte for each of Fields, which one vector search goes through. It may be empty.
	tags string
	// places takes over from tags in a very wide type.
	places map[string]int
}

// Field is a named part of an object.
type Field struct {
	Name string
	Type *Type
	// Required means that the server refuses an object without it, defaults considered.
	Required bool
	// Default is the schema's default as JSON, or "".
	Default    string
	Deprecated bool
	// Gate names the feature gate, off by default in this release, without
	// which the server drops the field.
	Gate string
	// GateMayBeOpen means that the gate is known to be off only in an earlier release.
	GateMayBeOpen bool
	// Unvalidated means that the server decodes and keeps the value but checks
	// nothing in it, so the required fields and enums of its type do not apply.
	Unvalidated bool
	// Discarded marks the status of a custom kind with a status subresource.
	// The server refuses unknown fields in it, and then drops it unchecked.
	Discarded bool
	Doc       Doc
}

// Doc yields a description. It is a function so that a run which shows none decodes none.
type Doc func() string

// String returns the description, or "".
func (d Doc) String() string {
	if d == nil {
		return ""
	}
	return d()
}

// Field returns the named field, or nil.
func (t *Type) Field(name string) *Field {
	if t == nil {
		return nil
	}
	if t.places != nil && len(t.places) == len(t.Fields) {
		if i, found := t.places[name]; found {
			return t.Fields[i]
		}
		return nil
	}
	tagged, tag := len(t.tags) == len(t.Fields), tagOf(name)
	for i := 0; i < len(t.Fields); i++ {
		if tagged {
			skipped := strings.IndexByte(t.tags[i:], tag)
			if skipped < 0 {
				break
			}
			i += skipped
		}
		if t.Fields[i].Name == name {
			return t.Fields[i]
		}
	}
	return nil
}

func tagOf(name string) byte {
	if name == "" {
		return 0
	}
	return byte(len(name))*31 + name[0]*7 + name[len(name)-1]
}

// tagFields speeds up Field. It is called once the fields are complete and in order.
func (t *Type) tagFields() {
	const fewEnoughToCompare, fewEnoughToTag = 2, 128
	if len(t.Fields) > fewEnoughToTag {
		t.places = make(map[string]int, len(t.Fields))
		for i, field := range t.Fields {
			t.places[field.Name] = i
		}
	} else if len(t.Fields) > fewEnoughToCompare {
		tags := make([]byte, 0, 64)
		for _, field := range t.Fields {
			tags = append(tags, tagOf(field.Name))
		}
		t.tags = string(tags)
	}
}

// Child returns the type of the value under key in an object or map, or nil.
func (t *Type) Child(key string) *Type {
	if field := t.Field(key); field != nil {
		return field.Type
	}
	if t != nil && t.Shape == Map {
		return t.Elem
	}
	return nil
}
