package schema

import (
	"encoding/json"
	"slices"
	"sync"
)

// ReadJSONSchema returns a custom kind, for the caller to name, from a JSON
// Schema as CRD catalogs publish them. The type holds only what a CRD could
// say, and allows anything elsewhere; Kind.JSONSchema is for the rest.
func ReadJSONSchema(text, origin string) *Kind {
	return &Kind{
		Custom: true, Served: true, Namespaced: true, Origin: origin,
		Type: sync.OnceValue(func() *Type {
			var value any
			if json.Unmarshal([]byte(text), &value) != nil {
				return nil
			}
			root := new(compiler).resource(packed(appendJSON(nil, asCRDSchema(value))))
			// A catalog does not say whether there is a status subresource. Nearly all kinds with a status have one.
			if status := root.Field("status"); status != nil {
				status.Discarded = true
			}
			return root
		}),
	}
}

// asCRDSchema rewrites a JSON Schema as a CRD's schema that refuses nothing which the original allows.
func asCRDSchema(value any) map[string]any {
	s, ok := value.(map[string]any)
	if !ok || s["$ref"] != nil {
		return map[string]any{"description": s["description"], "nullable": true}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not"} {
		delete(s, keyword)
	}
	if types, ok := s["type"].([]any); ok {
		others := slices.DeleteFunc(slices.Clone(types), func(name any) bool { return name == "null" })
		if s["nullable"] = len(others) < len(types); len(others) == 1 {
			s["type"] = others[0]
		}
	}
	properties, _ := s["properties"].(map[string]any)
	for name, property := range properties {
		properties[name] = asCRDSchema(property)
	}
	if s["items"] = asCRDSchema(s["items"]); s["prefixItems"] != nil {
		s["items"] = asCRDSchema(nil)
	}
	switch values := s["additionalProperties"]; {
	case s["patternProperties"] != nil || values == nil:
		s["additionalProperties"] = true
	case values != true && values != false:
		s["additionalProperties"] = asCRDSchema(values)
	}
	return s
}
