package kustomize

import (
	"math"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// nextLayer starts a step whose text counts as later than all before it.
func (b *builder) nextLayer() {
	if b.layer < math.MaxUint16 {
		b.layer++
	}
}

// copyOf returns a copy of text that the present step writes into an object.
func (b *builder) copyOf(node *syntax.Node) *syntax.Node {
	clone := node.Clone()
	clone.Visit(func(n *syntax.Node) { n.Layer = b.layer })
	return clone
}

// made returns a node that is written nowhere, but that the text at a place calls for.
func (b *builder) made(kind syntax.Kind, key, text string, at syntax.Span) *syntax.Node {
	node := &syntax.Node{Kind: kind, Key: key, Text: text, Span: at, Layer: b.layer, Extra: &syntax.Extra{Dialect: syntax.ReadOnly{}}}
	if key != "" {
		node.KeySpan = at
	}
	return node
}

// put gives a mapping an entry, in the place of any with its key.
func put(mapping, entry *syntax.Node) {
	if i := slices.IndexFunc(mapping.Items, func(other *syntax.Node) bool { return other.Key == entry.Key }); i >= 0 {
		mapping.Items[i], entry.Parent = entry, mapping
	} else {
		mapping.Add(entry)
	}
}

// overwrite makes a node hold another's value, which it uses up. The node keeps its key and place in the tree.
func overwrite(node, value *syntax.Node) {
	key, keySpan, parent := node.Key, node.KeySpan, node.Parent
	*node = *value
	node.Key, node.KeySpan, node.Parent = key, keySpan, parent
	for _, item := range node.Items {
		item.Parent = node
	}
}

// rewrite gives a scalar a text that is made from its own. The cause, if not nil, is the text that calls for that.
// The node keeps its span, so that a mistake which it had before is still reported there.
func (b *builder) rewrite(node *syntax.Node, text string, cause *syntax.Node) {
	if node.Kind == syntax.String && node.Text == text {
		return
	}
	node.Kind, node.Text = syntax.String, text
	node.Extend().Dialect = syntax.ReadOnly{}
	if cause != nil {
		node.AddOrigin(syntax.Origin{At: cause.Mention(), Note: "changed here", Layer: b.layer})
	}
}

// noteRemoval lets a finding on what a collection now lacks stand on the text that removed it.
func (b *builder) noteRemoval(from, cause *syntax.Node) {
	from.AddOrigin(syntax.Origin{At: cause.Mention(), Note: "removed here", Layer: b.layer})
}

// mayCopy reports whether a value is small enough to be copied within a build. Copies of copies double.
func (b *builder) mayCopy(value, cause *syntax.Node) bool {
	size := 0
	value.Visit(func(n *syntax.Node) { size += 1 + len(n.Text)/64 })
	if b.copied += size; b.copied > maxCopied {
		b.incomplete = true
		b.fail(rules.LimitExceeded, cause.Mention(), "this build copies more than the limit of %d values", maxCopied)
	}
	return b.copied <= maxCopied
}
