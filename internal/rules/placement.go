package rules

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// placementOf looks for the layer, such as a patch, that may have broken a node which is right in its base.
// Finding.See overrides the guess, since a rule that points to a related node knows better.
func placementOf(rule *Rule, object *Object, node *syntax.Node) *Placement {
	if node != nil && node.Layer > 0 {
		return &Placement{layer: node.Layer}
	}
	placement := &Placement{IncludedAt: object.IncludedAt}
	// An unknown key or a wrong type does not depend on the values around it.
	if rule.Group == Structure && rule != MissingField && rule != InvalidValue {
		return placement
	}
	const maxLevels = 3
	around := node
	for range maxLevels {
		if around == nil || around == object.Root && around != node {
			break
		}
		if at := lastWritten(around); at.Source != nil {
			placement.LastLayer = at.Location()
			break
		}
		around = around.Parent
	}
	return placement
}

// lastWritten returns the text of the latest layer that wrote or removed anything at or below a node.
func lastWritten(top *syntax.Node) (at syntax.Span) {
	// A bound keeps many findings in one large mapping from costing quadratic time.
	budget := 500
	latest := uint16(0)
	var visit func(*syntax.Node)
	visit = func(n *syntax.Node) {
		if n.Layer > latest && n.Mention().Source != nil {
			latest, at = n.Layer, n.Mention()
		}
		if n.Extra != nil {
			for _, origin := range n.Extra.Origins {
				if origin.Layer > latest {
					latest, at = origin.Layer, origin.At
				}
			}
		}
		for _, item := range n.Items {
			budget--
			if budget < 0 {
				return
			}
			visit(item)
		}
	}
	visit(top)
	return at
}

// seeOrigins adds the places that a node passed through as related ones, except those that the finding may move to.
func (f *Finding) seeOrigins(node *syntax.Node) {
	for _, origin := range node.Origins() {
		related := Related{origin.At.Location(), origin.Note}
		if origin.Layer == 0 && related.Location.Path != "" && related.Location != f.Location && !slices.Contains(f.Related, related) {
			f.Related = append(f.Related, related)
		}
	}
}
