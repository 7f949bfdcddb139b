package operator

import (
	"strconv"

	"pulumi-k8s-lsp/internal/merge"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// fields pairs up keys and values.
func fields(keysAndValues ...any) syntax.Pairs {
	pairs := make(syntax.Pairs, len(keysAndValues)/2)
	for i := range pairs {
		pairs[i].Key, _ = keysAndValues[2*i].(string)
		pairs[i].Value = keysAndValues[2*i+1]
	}
	return pairs
}

// build makes a tree without spans. A node among the values becomes part of it.
func build(value any) *syntax.Node {
	switch value := value.(type) {
	case *syntax.Node:
		return value
	case string:
		return &syntax.Node{Kind: syntax.String, Text: value}
	case bool:
		return &syntax.Node{Kind: syntax.Bool, Text: strconv.FormatBool(value)}
	case int:
		return &syntax.Node{Kind: syntax.Int, Text: strconv.Itoa(value)}
	case []any:
		list := &syntax.Node{Kind: syntax.List}
		for _, item := range value {
			list.Add(build(item))
		}
		return list
	case syntax.Pairs:
		mapping := &syntax.Node{Kind: syntax.Mapping}
		for _, pair := range value {
			entry := build(pair.Value)
			entry.Key = pair.Key
			mapping.Add(entry)
		}
		return mapping
	}
	return &syntax.Node{}
}

// mergeEntry merges what the user wrote into mapping[key], as the controller does. t is the mapping's type.
func (w *workspace) mergeEntry(mapping *syntax.Node, t *schema.Type, key string, written *syntax.Node) {
	if written.Absent() {
		return
	}
	patch, entry := &syntax.Node{Kind: syntax.Mapping}, w.copy(written)
	entry.Key = key
	patch.Add(entry)
	controller.Into(mapping, patch, t)
}

// controller merges typed values, in which a null or an empty string is the same as nothing.
var controller = merge.Merger{
	Ignores: func(base, patch *syntax.Node) bool {
		// In a Stack's template, an empty value clears a literal.
		return patch.Absent() || base != nil && patch.Equals("") && patch.Key != "value"
	},
	// The user's text takes the place of the controller's, which has none.
	Merging: func(base, patch *syntax.Node) {
		if patch.Span.Source != nil {
			base.Span, base.KeySpan, base.Style, base.Extra = patch.Span, patch.KeySpan, patch.Style, patch.Extra
		}
	},
}

// copy clones what the user wrote, with all that has been reported turned unknown.
func (w *workspace) copy(node *syntax.Node) *syntax.Node {
	clone := node.Clone()
	var forget func(original, clone *syntax.Node)
	forget = func(original, clone *syntax.Node) {
		if w.rejected[original] {
			clone.Forget()
			return
		}
		for i, item := range original.Items {
			forget(item, clone.Items[i])
		}
	}
	forget(node, clone)
	return clone
}
