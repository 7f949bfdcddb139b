package main

import (
	"reflect"
	"slices"
	"strings"
)

// variesKeyword lists the sorts of demand on a value that some release does not make.
const variesKeyword = "x-varies"

// demands gives the keywords of each sort. The product knows the sorts by these names.
var demands = map[string][]string{
	"type":     {"type", "nullable", "x-kubernetes-int-or-string"},
	"required": {"required"},
	"rules":    {"x-kubernetes-validations"},
	"limits": {
		"pattern", "format", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems",
		"maxItems", "minProperties", "maxProperties", "oneOf", "anyOf", "allOf", "not", "x-kubernetes-list-type", "x-kubernetes-list-map-keys",
	},
}

// counterpart returns the schema that another release has for a version, or else for the one that it stores. It is nil for a new kind.
func counterpart(crd definition, name string, release []definition) (found node) {
	for _, other := range release {
		if other.Spec.Group != crd.Spec.Group || other.Spec.Names.Kind != crd.Spec.Names.Kind {
			continue
		}
		for _, v := range other.Spec.Versions {
			if v.Name == name || v.Storage && found == nil {
				found = v.Schema.OpenAPIV3Schema
			}
		}
	}
	return found
}

// markDifferences marks the demands of a schema that another release's lacks.
func markDifferences(own, other node) {
	for sort, keywords := range demands {
		if slices.ContainsFunc(keywords, func(keyword string) bool { return differs(keyword, own[keyword], other[keyword]) }) {
			mark(own, sort)
		}
	}
	markFormerFields(own, other)
	isOpen := other["x-kubernetes-preserve-unknown-fields"] == true
	eachChild(own, func(key, name string, child node) {
		if theirs := childAt(other, key, name); theirs != nil {
			markDifferences(child, theirs)
		} else if isOpen {
			markDifferences(child, node{"x-kubernetes-preserve-unknown-fields": true})
		}
	})
}

// markFormerFields lists the fields that only the other release has.
func markFormerFields(own, other node) {
	theirs, _ := other["properties"].(node)
	former, _ := own["x-former"].([]string)
	for name := range theirs {
		if childAt(own, "properties", name) == nil && own["properties"] != nil {
			former = append(former, name)
		}
	}
	if slices.Sort(former); len(former) > 0 {
		own["x-former"] = slices.Compact(former)
	}
}

// differs compares rules by their text alone, since their messages are often reworded.
func differs(keyword string, own, other any) bool {
	owns, isList := own.([]any)
	others, _ := other.([]any)
	switch {
	case keyword == "x-kubernetes-validations":
		return slices.ContainsFunc(owns, func(rule any) bool {
			return !slices.ContainsFunc(others, func(theirs any) bool { return theirs.(node)["rule"] == rule.(node)["rule"] })
		})
	case keyword == "required" && isList:
		return slices.ContainsFunc(owns, func(name any) bool { return !slices.Contains(others, name) })
	case keyword == "nullable" || keyword == "x-kubernetes-int-or-string":
		return other == true && own != true
	}
	return own != nil && !reflect.DeepEqual(own, other)
}

// markChangeable marks the sorts of demand that makers change most, where no other release shows which have changed.
func markChangeable(own node) {
	for _, sort := range []string{"limits", "rules"} {
		if slices.ContainsFunc(demands[sort], func(keyword string) bool { return own[keyword] != nil }) {
			mark(own, sort)
		}
	}
	if own["properties"] != nil {
		mark(own, "names")
	}
	eachChild(own, func(_, _ string, child node) { markChangeable(child) })
}

func mark(n node, sort string) {
	marked, _ := n[variesKeyword].(string)
	sorts := append(strings.Fields(marked), sort)
	slices.Sort(sorts)
	n[variesKeyword] = strings.Join(slices.Compact(sorts), " ")
}

// eachChild visits the schemas of a value's properties, items and map values. Only a property has a name.
func eachChild(n node, visit func(key, name string, child node)) {
	properties, _ := n["properties"].(node)
	for name, property := range properties {
		visit("properties", name, property.(node))
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if child, isSchema := n[key].(node); isSchema {
			visit(key, "", child)
		}
	}
}

func childAt(n node, key, name string) node {
	child, _ := n[key].(node)
	if key == "properties" {
		child, _ = child[name].(node)
	}
	return child
}
