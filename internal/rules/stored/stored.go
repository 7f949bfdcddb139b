// Package stored converts a tree to the value that the API server would store: with its
// defaults, canonical quantities, and none of the zero values that it drops.
//
// It reports nothing.
package stored

import (
	// The library takes a digest only if its hash is linked in.
	_ "crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Unknown stands for a value that the text does not settle, or that the cluster chooses.
type Unknown struct{}

// Quantity is a resource quantity in its canonical form. Two that are written in different units may still be equal.
type Quantity string

// Others is the key under which a mapping that may have further entries holds an Unknown.
const Others = ""

// Value returns maps, slices, scalars as in Node.Value, and Unknowns. The type may be nil.
func Value(n *syntax.Node, t *schema.Type) any {
	switch {
	case !n.Known() || n.Is(syntax.Open) && n.Kind == syntax.List:
		return Unknown{}
	case n.Absent():
		return nil
	case n.Kind == syntax.Mapping:
		return mapping(n, t)
	case n.Kind == syntax.List:
		var elem *schema.Type
		if t != nil {
			elem = t.Elem
		}
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			// An item under a condition may be left out, which moves the rest.
			if item.Kind == syntax.Choice {
				return Unknown{}
			}
			items[i] = Value(item, elem)
		}
		return items
	case t != nil && t.Shape == schema.Quantity:
		if amount, isValid := expect.Quantity(n); isValid {
			// Adding makes it forget the text that it was read from.
			amount.Add(resource.Quantity{})
			return Quantity(amount.String())
		}
		return Unknown{}
	}
	return n.Value()
}

func mapping(n *syntax.Node, t *schema.Type) map[string]any {
	entries := make(map[string]any, len(n.Items))
	for _, entry := range n.Items {
		field := t.Field(entry.Key)
		switch {
		case field != nil && (field.Gate != "" || field.Name == "restartPolicy" && isGatedRestartPolicy(n, entry, t)):
			entries[entry.Key] = Unknown{}
		case entry.Absent() && t != nil && t.Shape == schema.Map && t.Elem.Shape == schema.Quantity:
			entries[entry.Key] = Quantity("0")
		case field != nil && field.Name == "serviceAccount" && rules.BareName(t.Name) == "PodSpec":
			// It is the former name of serviceAccountName, which it is made to equal.
		case !entry.Absent() && (field == nil || t.Name == "" || !isDropped(entry, t, field)):
			entries[entry.Key] = Value(entry, t.Child(entry.Key))
		}
	}
	if n.Is(syntax.Open) {
		entries[Others] = Unknown{}
		return entries
	}
	if t == nil {
		return entries
	}
	for _, field := range t.Fields {
		if entries[field.Name] == nil {
			if value := defaultOf(n, t, field); value != nil {
				entries[field.Name] = value
			}
		}
	}
	return entries
}

// isGatedRestartPolicy reports whether a feature gate decides if the server keeps a restart policy.
// It does for every container but a sidecar.
func isGatedRestartPolicy(holder, policy *syntax.Node, t *schema.Type) bool {
	return rules.BareName(t.Name) == "Container" && (holder.Name() == "containers" || !policy.Equals("Always"))
}

// isDropped reports whether a built-in field's value is one that the server cannot tell from none.
func isDropped(entry *syntax.Node, holder *schema.Type, field *schema.Field) bool {
	switch field.Type.Shape {
	case schema.List, schema.Map:
		return entry.Empty()
	case schema.String, schema.Boolean, schema.Integer:
		isZero := entry.Equals("") || entry.False() || entry.Kind == syntax.Int && entry.Text == "0"
		return isZero && !keepsZero[field.Name] && (!keepsZero[rules.BareName(holder.Name)] || field.Type.Shape == schema.String)
	}
	return false
}

func defaultOf(holder *syntax.Node, t *schema.Type, field *schema.Field) any {
	text, isListed := defaults()[rules.BareName(t.Name)+"."+field.Name]
	switch {
	case field.Name == "imagePullPolicy" && t.Name != "":
		return pullPolicy(holder.Get("image"))
	case field.Name == "serviceAccountName" && rules.BareName(t.Name) == "PodSpec" && !holder.Get("serviceAccount").Empty():
		return Value(holder.Get("serviceAccount"), field.Type)
	case field.Name == "hostPort" && t.Name != "" && !podOfPort(holder).Get("hostNetwork").NotTrue():
		return Unknown{}
	case field.Name == "emptyDir" && rules.BareName(t.Name) == "Volume" && !slices.ContainsFunc(holder.Items, isSource):
		return map[string]any{}
	// Only an object's own metadata is filled in.
	case rules.BareName(t.Name) == "ObjectMeta" && holder.Parent != nil && holder.Parent.Parent != nil:
		return nil
	case field.Name == "completions" && rules.BareName(t.Name) == "JobSpec" && holder.Get("parallelism").Known():
		if holder.Get("parallelism").Absent() {
			return int64(1)
		}
		return nil
	case text == varies:
		return Unknown{}
	case text == "{}":
		return mapping(&syntax.Node{Kind: syntax.Mapping, Parent: holder}, field.Type)
	case isListed && field.Type.Shape == schema.Integer:
		number, _ := strconv.ParseInt(text, 10, 64)
		return number
	case isListed && field.Type.Shape == schema.Boolean:
		return text == "true"
	case isListed && field.Type.Shape == schema.Quantity:
		return Quantity(text)
	case isListed:
		return text
	case field.Default == "" || t.Name != "" && slices.Contains([]string{`""`, "0", "false", "{}"}, field.Default):
		return nil
	}
	var value any
	if json.Unmarshal([]byte(field.Default), &value) != nil || field.Type.Shape != schema.String && field.Type.Shape != schema.Boolean {
		// It would need its own defaults, and numbers of the right type.
		return Unknown{}
	}
	return value
}

func isSource(entry *syntax.Node) bool { return entry.Key != "name" && !entry.Absent() }

// podOfPort goes up from a container's port, over its list, the container and that list.
func podOfPort(n *syntax.Node) *syntax.Node {
	for i := 0; i < 4 && n != nil; i++ {
		n = n.Container()
	}
	return n
}

func pullPolicy(image *syntax.Node) any {
	name, isKnown := image.Str()
	if !isKnown {
		return Unknown{}
	}
	parsed, err := reference.ParseNormalizedNamed(name)
	if tagged, isTagged := parsed.(reference.Tagged); err == nil && reference.IsNameOnly(parsed) || isTagged && tagged.Tag() == "latest" {
		return "Always"
	}
	return "IfNotPresent"
}

// FillRequests gives the containers in a Pod's spec their limits as requests, where they state none. A template does not get these.
func FillRequests(spec any) {
	for _, container := range Containers(spec) {
		if resources, isMapping := At(container, "resources").(map[string]any); isMapping && resources["limits"] != nil {
			resources["requests"] = WithDefaults(resources["requests"], resources["limits"])
		}
	}
}

// Containers returns those of a pod's spec, with its init containers.
func Containers(spec any) []any {
	main, _ := At(spec, "containers").([]any)
	initial, _ := At(spec, "initContainers").([]any)
	return slices.Concat(main, initial)
}

// WithDefaults returns a mapping with the entries of another for the keys that it lacks.
func WithDefaults(own, defaults any) any {
	merged, isMapping := defaults.(map[string]any)
	entries, _ := own.(map[string]any)
	if !isMapping || own == any(Unknown{}) || entries[Others] != nil {
		return Unknown{}
	}
	merged = maps.Clone(merged)
	maps.Copy(merged, entries)
	return merged
}
