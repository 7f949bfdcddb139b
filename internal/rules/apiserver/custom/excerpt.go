package custom

import (
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// An excerpt is the JSON of just that part of a schema which one question to
// the server's code depends on. It is quick to answer, and serves as the key
// under which the answer is remembered.

// excerptForRules keeps the rules of s, and the properties that their texts may name.
func excerptForRules(s *syntax.Node, texts string) string {
	var cut func(s *syntax.Node) map[string]any
	cut = func(s *syntax.Node) map[string]any {
		var required expect.Declared
		required.Add(s.Get("required"))
		return copySchema(s, func(child *syntax.Node, property bool) map[string]any {
			// A rule spells these characters differently, and required fields set the size that costs are estimated from.
			if !property || strings.Contains(texts, child.Key) ||
				strings.ContainsAny(child.Key, "_.-/") || required.Find(child.Key) != nil {
				excerpt := cut(child)
				delete(excerpt, "x-kubernetes-validations")
				return excerpt
			}
			return nil
		})
	}
	return encodeExcerpt(cut(s))
}

// excerptForDefault keeps the default of s, and the rules that it reaches.
func excerptForDefault(s *syntax.Node) string {
	var cut func(s *syntax.Node, values []*syntax.Node) map[string]any
	cut = func(s *syntax.Node, values []*syntax.Node) map[string]any {
		var all []*syntax.Node
		byKey := map[string][]*syntax.Node{}
		for _, value := range values {
			for _, item := range value.Items {
				all, byKey[item.Key] = append(all, item), append(byKey[item.Key], item)
			}
		}
		excerpt := copySchema(s, func(child *syntax.Node, property bool) map[string]any {
			if property {
				return cut(child, byKey[child.Key])
			}
			return cut(child, all)
		})
		delete(excerpt, "default")
		if len(values) == 0 {
			delete(excerpt, "x-kubernetes-validations")
		}
		return excerpt
	}
	excerpt := cut(s, []*syntax.Node{s.Get("default")})
	excerpt["default"] = s.Get("default").Value()
	return encodeExcerpt(excerpt)
}

// copySchema copies a schema without its prose. below gives the copy of each schema within it, or nil to leave it out.
func copySchema(s *syntax.Node, below func(child *syntax.Node, property bool) map[string]any) map[string]any {
	excerpt := make(map[string]any, len(s.Items))
	for _, entry := range s.Items {
		switch {
		case entry.Key == "description" || entry.Key == "title" || entry.Key == "example":
		case entry.Key == "x-kubernetes-validations":
			// Field paths are checked on the tree, and some make the server's code panic.
			validations, _ := entry.Value().([]any)
			for _, validation := range validations {
				fields, _ := validation.(map[string]any)
				delete(fields, "fieldPath")
			}
			excerpt[entry.Key] = validations
		case entry.Key == "properties":
			properties := map[string]any{}
			for _, property := range entry.Items {
				if child := below(property, true); child != nil {
					properties[property.Key] = child
				}
			}
			excerpt[entry.Key] = properties
		case (entry.Key == "items" || entry.Key == "additionalProperties") && entry.Kind == syntax.Mapping:
			excerpt[entry.Key] = below(entry, false)
		default:
			excerpt[entry.Key] = entry.Value()
		}
	}
	return excerpt
}

func encodeExcerpt(excerpt map[string]any) string {
	text, _ := json.Marshal(excerpt)
	return string(text)
}

// structuralOfExcerpt returns the server's form of an excerpt, or nil if it has none.
func structuralOfExcerpt(excerpt string) *structural.Structural {
	var external apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	if json.Unmarshal([]byte(excerpt), &external) != nil ||
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil) != nil {
		return nil
	}
	s, _ := structural.NewStructural(&internal)
	return s
}
