package structure

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkValue judges one node of the walk by itself; keys are left to checkMappings.
func checkValue(p *rules.Pass, at rules.Typed, field *schema.Field) {
	node, t := at.Node, at.Type
	switch {
	case node.Is(syntax.Invalid):
	case at.Dropped && !at.Decoded:
		// Of a custom resource's discarded status the server looks only at the keys.
	case node.Kind == syntax.Null:
		checkNullItem(p, at)
	case !fits(node, t):
		// What does not fit in a map may be a misplaced field, which checkMappings decides.
		if field != nil || !mayBeStray(node, t) {
			reportWrongType(p, node, t)
		}
	case field != nil && field.Gate != "" && !at.Dropped && p.Object.KeepsGated(node):
		if !node.Empty() {
			p.ReportKey(disabledField, node,
				"in Kubernetes %s the CronJob keeps %s, but its Jobs lose it unless the cluster enables the feature gate %s",
				p.Release, p.Name(node), field.Gate)
		}
		if node.Scalar() {
			checkScalar(p, at)
		}
	case field != nil && field.Gate != "" && !at.Dropped:
		if !node.Empty() && field.GateMayBeOpen {
			p.ReportKey(disabledField, node,
				"%s is silently dropped without the feature gate %s, which was off before Kubernetes %s and may still be",
				p.Name(node), field.Gate, p.Release).
				As(rules.Warning)
		} else if !node.Empty() {
			p.ReportKey(disabledField, node, "Kubernetes %s silently drops %s unless the cluster enables the feature gate %s",
				p.Release, p.Name(node), field.Gate)
		}
		at.Dropped = true
		if node.Scalar() {
			checkScalar(p, at)
		}
	case t.Shape == schema.Any:
		node.Visit(func(below *syntax.Node) {
			if below != node {
				checkConvertedKey(p, below)
			}
		})
	case node.Scalar():
		checkScalar(p, at)
	case node.Kind == syntax.List && !at.Dropped:
		checkSplitItems(p, node, t.Elem)
	}
}

// checkNullItem treats a null list item as the server does: a Go type reads its zero value, and a CRD refuses it.
func checkNullItem(p *rules.Pass, at rules.Typed) {
	node, t := at.Node, at.Type
	switch list := node.Container(); {
	case list == nil || list.Kind != syntax.List || t.Nullable || t.Shape == schema.Any:
	case p.Object.Origin != rules.Manifest:
		node.Forget()
	case !at.Decoded:
		p.Report(WrongType, node, "an item of %s must be %s, but is empty", p.Name(node), describeShape(t)).
			Suggest("Remove the item", list.Dialect().Remove(node))
		node.Mark(syntax.Invalid)
	case t.Shape == schema.Object:
		node.Kind = syntax.Mapping
	case t.Shape == schema.String:
		node.Kind = syntax.String
	case t.Shape == schema.Integer:
		node.Kind, node.Text = syntax.Int, "0"
	}
}

// mayBeStray reports whether a value that does not fit its map's type t may be a misplaced field instead.
func mayBeStray(node *syntax.Node, t *schema.Type) bool {
	if node.Parent == nil || node.Parent.Kind != syntax.Mapping {
		return false
	}
	return holdsScalar(t) || t.Field(node.Key) != nil
}
