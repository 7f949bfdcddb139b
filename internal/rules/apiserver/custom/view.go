package custom

import (
	"slices"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/common"

	"pulumi-k8s-lsp/internal/schema"
)

// view presents a type to the server's CEL values. The server's own adapter
// copies all of an object's properties at each field access; this one builds
// them once, and only where a rule goes.
type view struct {
	*model.Structural
	of *schema.Type

	once       sync.Once
	properties map[string]common.Schema
	elem       *view
}

func newView(t *schema.Type) *view {
	return &view{Structural: &model.Structural{Structural: outline(t)}, of: t}
}

func (v *view) expand() {
	v.once.Do(func() {
		if v.of.Elem != nil {
			v.elem = newView(v.of.Elem)
		}
		if v.of.Shape == schema.Object {
			v.properties = make(map[string]common.Schema, len(v.of.Fields))
			for _, field := range v.of.Fields {
				v.properties[field.Name] = newView(field.Type)
			}
		}
	})
}

func (v *view) Properties() map[string]common.Schema {
	v.expand()
	return v.properties
}

func (v *view) Items() common.Schema {
	v.expand()
	if v.of.Shape != schema.List || v.elem == nil {
		return nil
	}
	return v.elem
}

func (v *view) AdditionalProperties() common.SchemaOrBool {
	v.expand()
	if v.of.Shape != schema.Map || v.elem == nil {
		return nil
	}
	return mapValues{v.elem}
}

type mapValues struct{ view *view }

func (m mapValues) Schema() common.Schema { return m.view }
func (m mapValues) Allows() bool          { return true }

// outline returns what CEL needs to know of a type, without the types below it.
func outline(t *schema.Type) *structural.Structural {
	s := &structural.Structural{ValueValidation: &structural.ValueValidation{Format: t.Format}}
	s.Nullable, s.XPreserveUnknownFields, s.XListMapKeys = t.Nullable, t.Open || t.Shape == schema.Any, t.ListKeys
	if t.ListType != "" {
		s.XListType = &t.ListType
	}
	switch t.Shape {
	case schema.Object, schema.Map:
		s.Type = "object"
	case schema.List:
		s.Type = "array"
	case schema.String:
		s.Type = "string"
	case schema.Integer:
		s.Type = "integer"
	case schema.Number:
		s.Type = "number"
	case schema.Boolean:
		s.Type = "boolean"
	case schema.IntOrString, schema.Quantity:
		s.XIntOrString = true
	}
	return s
}

// structuralOf returns a type in the server's form, with only the given fields
// of an object, or all if there are none. It stops where room runs out, as a recursive type would not.
func structuralOf(t *schema.Type, fields []string, room *int) *structural.Structural {
	*room--
	if t == nil || *room < 0 {
		return outline(&schema.Type{})
	}
	s := outline(t)
	switch t.Shape {
	case schema.List:
		s.Items = structuralOf(t.Elem, nil, room)
	case schema.Map:
		s.AdditionalProperties = &structural.StructuralOrBool{Bool: true, Structural: structuralOf(t.Elem, nil, room)}
	case schema.Object:
		s.Properties = map[string]structural.Structural{}
		for _, field := range t.Fields {
			if fields == nil || slices.Contains(fields, field.Name) {
				s.Properties[field.Name] = *structuralOf(field.Type, nil, room)
			}
		}
	}
	return s
}
