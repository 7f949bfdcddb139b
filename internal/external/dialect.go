package external

import (
	"encoding/json"
	"slices"
	"strings"
)

// dialect says by whose conventions a schema is read.
type dialect uint8

const (
	// standard is JSON Schema as specified.
	standard dialect = iota
	// kubernetes gives "format" and "nullable" the meanings that the API server gives them.
	kubernetes
	// customResource is kubernetes, and also refuses unknown fields if the schema was made from a CRD.
	customResource
)

// keywords is one decoded schema or subschema.
type keywords = map[string]any

// translate rewrites a schema as the JSON Schema that means the same.
func (d dialect) translate(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var root keywords
	if decoder.Decode(&root) != nil {
		// The compiler says what is wrong with it.
		return text
	}
	draft, _ := root["$schema"].(string)
	if !strings.Contains(draft, "draft-04") {
		visit(root, moveExclusiveBounds)
	}
	if d == customResource && isFromCRD(root) {
		addObjectFields(root)
		closeObjects(root)
	}
	if d != standard {
		visit(root, allowNull)
	}
	translated, err := json.Marshal(root)
	if err != nil {
		return text
	}
	return string(translated)
}

// visit calls do on a schema, or on each of a list, and on all subschemas.
func visit(value any, do func(keywords)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			visit(item, do)
		}
	case keywords:
		do(value)
		for keyword, child := range value {
			switch keyword {
			case "properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas":
				named, _ := child.(keywords)
				for _, subschema := range named {
					visit(subschema, do)
				}
			case "default", "const", "enum", "example", "examples", "x-kubernetes-validations":
				// These hold data, not schemas.
			default:
				visit(child, do)
			}
		}
	}
}

// moveExclusiveBounds turns the boolean form of draft 4, which CRDs use, into the numeric one.
func moveExclusiveBounds(s keywords) {
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		isExclusive, isBoolean := s[exclusive].(bool)
		switch {
		case isExclusive && s[bound] != nil:
			s[exclusive] = s[bound]
			delete(s, bound)
		case isBoolean:
			delete(s, exclusive)
		}
	}
}

func allowNull(s keywords) {
	if name, single := s["type"].(string); single && name != "null" && s["nullable"] == true {
		s["type"] = []any{name, "null"}
	}
}

// notInCRDs are the keywords that the API server refuses in a CRD's schema.
var notInCRDs = []string{
	"$ref", "$defs", "definitions", "patternProperties", "propertyNames", "dependencies",
	"const", "if", "unevaluatedProperties", "prefixItems",
}

// isFromCRD reports whether a schema describes a whole object, and says only what a CRD could.
func isFromCRD(root keywords) bool {
	properties, _ := root["properties"].(keywords)
	whole := properties["spec"] != nil || properties["apiVersion"] != nil && properties["kind"] != nil
	if !whole || root["type"] != "object" {
		return false
	}
	possible := true
	visit(root, func(s keywords) {
		has := func(keyword string) bool { return s[keyword] != nil }
		possible = possible && !slices.ContainsFunc(notInCRDs, has)
	})
	return possible && isStructural(root)
}

// isStructural reports whether each field has a type, and is declared outside allOf, anyOf and oneOf.
func isStructural(s keywords) bool {
	properties, _ := s["properties"].(keywords)
	typed := s["type"] != nil || s["x-kubernetes-preserve-unknown-fields"] == true
	// Converters spell int-or-string as a choice of types.
	choice := s["x-kubernetes-int-or-string"] == true || s["oneOf"] != nil || s["anyOf"] != nil
	if !typed && (!choice || len(properties) > 0) {
		return false
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[keyword].([]any)
		for _, branch := range branches {
			branch, _ := branch.(keywords)
			mentioned, _ := branch["properties"].(keywords)
			for name := range mentioned {
				if properties[name] == nil {
					return false
				}
			}
		}
	}
	return !slices.ContainsFunc(valueSchemas(s), func(child keywords) bool { return !isStructural(child) })
}

// valueSchemas returns the schemas of a value's fields and items, but for those that say nothing.
func valueSchemas(s keywords) (children []keywords) {
	candidates := []any{s["items"], s["additionalProperties"]}
	properties, _ := s["properties"].(keywords)
	for _, property := range properties {
		candidates = append(candidates, property)
	}
	for _, candidate := range candidates {
		if child, _ := candidate.(keywords); len(child) > 0 {
			children = append(children, child)
		}
	}
	return children
}

// closeObjects refuses unknown fields exactly where the API server does. A CRD cannot say
// "additionalProperties: false" beside its properties: converters add that, some too often.
// An object with no properties stays open, since a converter may have dropped the reason for it.
func closeObjects(s keywords) {
	if s["x-kubernetes-embedded-resource"] == true {
		addObjectFields(s)
	}
	properties, _ := s["properties"].(keywords)
	preserves := s["x-kubernetes-preserve-unknown-fields"] == true
	switch additional := s["additionalProperties"]; {
	case preserves && (additional == nil || additional == false):
		s["additionalProperties"] = true
	case additional == nil && len(properties) > 0:
		s["additionalProperties"] = false
	}
	if items, _ := s["items"].(keywords); preserves && items != nil {
		items["x-kubernetes-preserve-unknown-fields"] = true
	}
	for _, child := range valueSchemas(s) {
		closeObjects(child)
	}
}

// addObjectFields allows what every object has, whether or not its CRD lists it.
func addObjectFields(s keywords) {
	properties, _ := s["properties"].(keywords)
	if len(properties) == 0 {
		return
	}
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		if properties[name] == nil {
			properties[name] = keywords{}
		}
	}
	if metadata, _ := properties["metadata"].(keywords); metadata["properties"] != nil {
		metadata["additionalProperties"] = true
	}
}
