package structure

import (
	"math"
	"slices"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// fits reports whether the node may have the type's shape.
func fits(node *syntax.Node, t *schema.Type) bool {
	kind := node.Kind
	if kind == syntax.Unknown && node.Extra != nil {
		kind = node.Extra.Type
	}
	if t == nil || t.Shape == schema.Any {
		return true
	}
	switch kind {
	case syntax.Mapping:
		return t.Shape == schema.Object || t.Shape == schema.Map
	case syntax.List:
		return t.Shape == schema.List
	case syntax.Bool:
		return t.Shape == schema.Boolean
	case syntax.String:
		return t.Shape == schema.String || t.Shape == schema.IntOrString || t.Shape == schema.Quantity
	case syntax.Int:
		return t.Shape == schema.Number || t.Shape == schema.Quantity || t.Shape == schema.Integer || t.Shape == schema.IntOrString
	case syntax.Float:
		number, _ := node.Number()
		return t.Shape == schema.Number || t.Shape == schema.Quantity ||
			(t.Shape == schema.Integer || t.Shape == schema.IntOrString) && number == math.Trunc(number)
	}
	return true
}

// suits is fits, allowing for a scalar that merely needs its quotes changed.
func suits(stray *syntax.Node, t *schema.Type) bool {
	return fits(stray, t) || stray.Scalar() && holdsScalar(t)
}

// conforms reports whether a collection's own keys are those of the type.
func conforms(node *syntax.Node, t *schema.Type) bool {
	switch {
	case t == nil:
	case node.Kind == syntax.List:
		return !slices.ContainsFunc(node.Items, func(item *syntax.Node) bool { return !suits(item, t.Elem) || !conforms(item, t.Elem) })
	case node.Kind == syntax.Mapping && t.Shape == schema.Object && !t.Open && t.Elem == nil:
		return !slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return t.Field(entry.Key) == nil })
	case node.Kind == syntax.Mapping && t.Shape == schema.Map:
		return !slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return !suits(entry, t.Elem) })
	}
	return true
}

// hasOnlyFieldsOf is like conforms, but refuses other keys even where the type is open.
func hasOnlyFieldsOf(node *syntax.Node, t *schema.Type) bool {
	return t == nil || t.Shape != schema.Object ||
		node.Filled() && !slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return t.Field(entry.Key) == nil })
}

// sharesNoField reports whether a mapping has keys, and none of them is the type's.
func sharesNoField(node *syntax.Node, t *schema.Type) bool {
	return t != nil && t.Shape == schema.Object && !t.Open && len(node.Entries()) > 0 &&
		!slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return t.Field(entry.Key) != nil })
}

func holdsScalar(t *schema.Type) bool {
	return t.Shape != schema.Object && t.Shape != schema.Map && t.Shape != schema.List
}
