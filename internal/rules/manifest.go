package rules

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// ManifestOptions read YAML as kubectl does.
var ManifestOptions = yaml.Options{Kubectl: true, RootKeys: []string{"apiVersion", "kind"}}

// Manifests returns the objects in documents: none for one that names neither
// an apiVersion nor a kind, and the items of a list.
func Manifests(origin Origin, documents ...*syntax.Node) []*Object {
	var objects []*Object
	for _, root := range documents {
		objects = appendManifest(objects, &Object{Root: root, Origin: origin})
	}
	return objects
}

// appendManifest takes an object whose APIVersion and Kind are what its list implies.
func appendManifest(objects []*Object, object *Object) []*Object {
	root := object.Root
	if root.Kind == syntax.Choice {
		for _, alternative := range root.Items {
			other := *object
			other.Root = alternative
			objects = appendManifest(objects, &other)
		}
		return objects
	}
	if entry := root.Entry("apiVersion"); entry != nil {
		object.APIVersion, _ = entry.Str()
	}
	if entry := root.Entry("kind"); entry != nil {
		object.Kind, _ = entry.Str()
	}
	if root.Kind != syntax.Mapping || object.APIVersion == "" && object.Kind == "" && !hasMiscasedHeader(root) {
		return objects
	}
	itemKind, listLike := strings.CutSuffix(object.Kind, "List")
	items := root.Entry("items")
	if !listLike || items == nil || items.Present() && items.Kind != syntax.List {
		return append(objects, object)
	}
	for _, item := range items.Elements() {
		implied := &Object{Root: item, Origin: object.Origin}
		if itemKind != "" {
			implied.APIVersion, implied.Kind = object.APIVersion, itemKind
		}
		objects = appendManifest(objects, implied)
	}
	return objects
}

func hasMiscasedHeader(root *syntax.Node) bool {
	return EntryInAnyCase(root, "apiVersion").Filled() && EntryInAnyCase(root, "kind").Filled()
}

// EntryInAnyCase returns the entry whose key differs from the given one at most in case, or nil.
func EntryInAnyCase(mapping *syntax.Node, key string) *syntax.Node {
	for _, entry := range mapping.Entries() {
		if strings.EqualFold(entry.Key, key) {
			return entry
		}
	}
	return nil
}

// Strays returns the documents, and items of a List, that have entries but no header.
func Strays(documents ...*syntax.Node) (strays []*syntax.Node) {
	for _, root := range documents {
		switch {
		case root.Kind != syntax.Mapping || len(root.Items) == 0 || !root.Complete():
		case root.Get("kind").Equals("List"):
			strays = append(strays, Strays(root.Get("items").Elements()...)...)
		case EntryInAnyCase(root, "apiVersion") == nil && EntryInAnyCase(root, "kind") == nil:
			strays = append(strays, root)
		}
	}
	return strays
}
