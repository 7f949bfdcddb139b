package kustomize

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// merge makes unknown what a part of a strategic merge patch changes in a node. The root is the patch's.
func merge(n, patch, root *syntax.Node) {
	switch {
	case n.Kind == syntax.Mapping && patch.Kind == syntax.Mapping && patch.Entry("$patch") == nil:
		mergeEntries(n, patch, root)
	case syntax.Equal(n, patch):
	case n.Kind == syntax.List && patch.Kind == syntax.List:
		mergeItems(n, patch, root)
	default:
		n.Forget()
	}
}

func mergeEntries(mapping, patch, root *syntax.Node) {
	var written syntax.Lookup
	for _, entry := range patch.Items {
		identifies := patch == root && (entry.Key == "apiVersion" || entry.Key == "kind") ||
			patch.Parent == root && patch.Key == "metadata" && (entry.Key == "name" || entry.Key == "namespace")
		switch own := written.Entry(mapping, entry.Key); {
		case identifies || isDirectiveKey(entry.Key):
		case own == nil && entry.Kind != syntax.Null:
			supply(mapping, entry.Key)
		case own == nil:
		case entry.Kind == syntax.Null || entry.Get("$patch").Equals("delete"):
			discard(own)
		default:
			merge(own, entry, root)
		}
	}
}

// mergeKeys are the fields by which the items of built-in lists are matched. An item's first counts.
var mergeKeys = []string{"mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"}

func mergeItems(list, patch, root *syntax.Node) {
	type identity struct {
		key, text string
		kind      syntax.Kind
	}
	written := make(map[identity]*syntax.Node, len(list.Items))
	for _, item := range slices.Backward(list.Items) {
		for _, entry := range item.Entries() {
			if entry.Scalar() && slices.Contains(mergeKeys, entry.Key) {
				written[identity{entry.Key, entry.Text, entry.Kind}] = item
			}
		}
	}
	for _, item := range patch.Items {
		at := slices.IndexFunc(mergeKeys, func(key string) bool { return item.Entry(key).Scalar() })
		if at < 0 {
			list.Forget() // the patch replaces such a list
			return
		}
		key := item.Entry(mergeKeys[at])
		if own := written[identity{key.Key, key.Text, key.Kind}]; own != nil {
			merge(own, item, root)
		} else {
			list.Mark(syntax.Open)
		}
	}
}
