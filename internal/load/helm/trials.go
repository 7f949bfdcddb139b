package helm

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Printout is what one action prints.
type Printout struct {
	Action syntax.Span
	// Texts are distinct, and in the order in which they are printed.
	Texts []string
}

// Printouts returns what the template's actions print with the chart's defaults, but for what is unknown.
func (v *View) Printouts(catalog *schema.Catalog) []Printout {
	const maxTexts = 4
	if v.IsValues() {
		return nil
	}
	texts, unknown := map[syntax.Span][]string{}, map[syntax.Span]bool{}
	Render(v.workspace, catalog, Install{Chart: v.chart.folder, Printed: func(action syntax.Span, text string) {
		if action.Source == v.source && len(texts[action]) < maxTexts && !slices.Contains(texts[action], text) {
			texts[action] = append(texts[action], text)
			unknown[action] = unknown[action] || gotemplate.HoldsUnknown(text)
		}
	}})
	var all []Printout
	for _, action := range slices.SortedFunc(maps.Keys(texts), func(a, b syntax.Span) int { return a.Start - b.Start }) {
		if !unknown[action] {
			all = append(all, Printout{action, texts[action]})
		}
	}
	return all
}

// Destination returns what a node of a values file becomes in an object, or nil. It finds out by a trial rendering.
func (v *View) Destination(catalog *schema.Catalog, written *syntax.Node) (*rules.Object, *syntax.Node) {
	values, node := v.copyWithTrail(written)
	// A template skips what is switched off or empty.
	for holder := node.Parent; holder != nil; holder = holder.Parent {
		for _, entry := range holder.Entries() {
			if entry != node && entry.False() && (entry.Key == "create" || strings.HasPrefix(entry.Key, "enable")) {
				entry.Text = "true"
			}
		}
	}
	leaf, depth := node, 0
	for ; leaf.Kind.IsCollection(); leaf, depth = leaf.Items[0], depth+1 {
		if len(leaf.Items) == 0 {
			at := &syntax.Source{Path: v.source.Path, Text: probe}
			leaf.Add(&syntax.Node{Key: probe, KeySpan: at.Span(0, len(probe))})
		}
	}
	if leaf.Empty() {
		leaf.Kind, leaf.Text, leaf.Style = syntax.String, probe, syntax.Plain
		leaf.Span = cmp.Or(leaf.KeySpan, leaf.Span)
	}
	install := Install{Chart: cmp.Or(v.install.Chart, v.chart.folder), Packed: v.install.Packed, Values: []*syntax.Node{values}}
	if v.source.Path == path.Join(v.chart.folder, defaultsFile) {
		install.Values, install.Defaults = nil, values
	}
	for _, object := range Render(v.workspace, catalog, install).Objects {
		if found := above(printedFrom(object.Root, leaf), depth); found != nil && (depth == 0 || found.Kind == node.Kind) {
			return object, found
		}
	}
	return nil, nil
}

// copyWithTrail copies the tree of a node, and returns the copies of its root and of the node.
func (v *View) copyWithTrail(node *syntax.Node) (root, own *syntax.Node) {
	if node.Parent == nil || node == v.values {
		root = node.Clone()
		return root, root
	}
	root, parent := v.copyWithTrail(node.Parent)
	return root, parent.Items[slices.Index(node.Parent.Items, node)]
}

// printedFrom returns the first node of an object that has the key or the whole value of a scalar.
func printedFrom(root, scalar *syntax.Node) (found *syntax.Node) {
	root.Visit(func(n *syntax.Node) {
		hasKey := scalar.KeySpan.Source != nil && n.KeySpan == scalar.KeySpan
		if found == nil && (hasKey || len(n.Items) == 0 && n.Span == scalar.Mention() && n.Text == scalar.Text) {
			found = n
		}
	})
	return found
}

func above(node *syntax.Node, levels int) *syntax.Node {
	for ; node != nil && levels > 0; levels-- {
		node = node.Parent
	}
	return node
}
