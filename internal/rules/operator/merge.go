package operator

import (
	"slices"
	"strconv"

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

// mergeKey returns the field that identifies the items of a list that the
// controller fills, or "" if a patch replaces the list.
func mergeKey(list string) string {
	switch list {
	case "containers", "initContainers", "volumes", "env":
		return "name"
	case "volumeMounts":
		return "mountPath"
	case "ports":
		return "containerPort"
	}
	return ""
}

// mergeEntry merges what the user wrote into an entry of a built mapping, as a strategic merge patch does.
func (w *workspace) mergeEntry(mapping, patch *syntax.Node, key string) {
	at := slices.IndexFunc(mapping.Items, func(entry *syntax.Node) bool { return entry.Key == key })
	switch {
	// An empty string is dropped before the merge, except from a Stack's template, where it clears a literal.
	case patch.Absent(), at >= 0 && patch.Equals("") && key != "value":
	case at >= 0 && !w.blamed[patch] && patch.Present() && patch.Kind == mapping.Items[at].Kind &&
		(patch.Kind == syntax.Mapping || patch.Kind == syntax.List && mergeKey(key) != ""):
		w.merge(mapping.Items[at], patch)
	default:
		entry := w.copy(patch)
		entry.Key, entry.Parent = key, mapping
		if at >= 0 {
			mapping.Items[at] = entry
		} else {
			mapping.Items = append(mapping.Items, entry)
		}
	}
}

// merge merges a mapping or keyed list into its like, which then stands at the patch's place.
func (w *workspace) merge(base, patch *syntax.Node) {
	if patch.Span.Source != nil {
		base.Span, base.KeySpan, base.Style, base.Extra = patch.Span, patch.KeySpan, patch.Style, patch.Extra
	}
	base.Flags |= patch.Flags & syntax.Open
	if base.Kind == syntax.Mapping {
		// Searching only the entries that were there before keeps a long patch linear.
		built := slices.Clone(base.Items)
		for _, entry := range patch.Items {
			if slices.ContainsFunc(built, func(other *syntax.Node) bool { return other.Key == entry.Key }) {
				w.mergeEntry(base, entry, entry.Key)
			} else if !entry.Absent() {
				base.Add(w.copy(entry))
			}
		}
		return
	}
	field := mergeKey(base.Key)
	built := make(map[string]*syntax.Node, len(base.Items))
	for _, item := range base.Items {
		if key := item.Get(field); key.Scalar() {
			built[key.Text] = item
		}
	}
	for _, item := range patch.Items {
		switch key := item.Get(field); {
		case w.blamed[item] || !key.Scalar():
			base.Flags |= syntax.Open
		case built[key.Text] != nil:
			w.merge(built[key.Text], item)
		default:
			base.Add(w.copy(item))
		}
	}
}

// copy clones what the user wrote, with all that has been blamed turned unknown.
func (w *workspace) copy(node *syntax.Node) *syntax.Node {
	clone := node.Clone()
	var forget func(original, clone *syntax.Node)
	forget = func(original, clone *syntax.Node) {
		if w.blamed[original] {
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
