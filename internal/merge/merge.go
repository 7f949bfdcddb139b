// Package merge applies strategic merge patches to trees. The schema says which lists are merged, and by which keys.
package merge

import (
	"slices"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Directive is the key with which a patch deletes or replaces what it would otherwise merge into.
const Directive = "$patch"

// Merger holds what differs between the tools that merge. Each function may be nil.
type Merger struct {
	// PatchFirst puts the items that a patch names at the front of a list, and takes each once, as kustomize does.
	PatchFirst bool
	// FallbackKey, if set, merges a list without a schema if all its items have this key.
	FallbackKey string
	// Ignores reports whether an entry of the patch is left out. The base is nil if it has no such entry.
	Ignores func(base, patch *syntax.Node) bool
	// Merging is called before a collection is merged into one of its kind, and Replacing before any other value takes a place.
	Merging, Replacing func(base, patch *syntax.Node)
	// Removed is called when a part of the patch has taken something out of a collection.
	Removed func(from, patch *syntax.Node)
	// Keyless is called for an item of the patch that lacks its list's key. As in kustomize, it is
	// left out, and so is every item of the base that the patch does not name.
	Keyless func(item *syntax.Node, key string)
	// HalfKeyed is called for two items that would match, but for a further key which only one has.
	// As in kustomize, the patch's is then left out. Without this function they are merged.
	HalfKeyed func(base, patch *syntax.Node, key string)
}

// Into merges a patch into a collection of its kind. The patch cannot be used again. The type is nil if it is not known.
func (m *Merger) Into(base, patch *syntax.Node, t *schema.Type) {
	if m.Merging != nil {
		m.Merging(base, patch)
	}
	base.Flags |= patch.Flags & syntax.Open
	if base.Kind == syntax.List {
		m.mergeItems(base, patch, t)
		return
	}
	places := make(map[string]int, len(base.Items))
	for i, entry := range base.Items {
		places[entry.Key] = i
	}
	for _, entry := range patch.Items {
		place, exists := places[entry.Key]
		var own *syntax.Node
		if exists {
			own = base.Items[place]
		}
		if entry.Key == Directive || m.Ignores != nil && m.Ignores(own, entry) {
			continue
		}
		merged := m.value(own, entry, childOf(t, entry.Key))
		switch {
		case exists:
			base.Items[place] = merged
			m.settle(base, merged, entry)
		case merged != nil:
			base.Add(merged)
		}
	}
	base.Items = slices.DeleteFunc(base.Items, func(entry *syntax.Node) bool { return entry == nil })
}

func (m *Merger) settle(parent, merged, patch *syntax.Node) {
	if merged != nil {
		merged.Parent = parent
	} else if m.Removed != nil {
		m.Removed(parent, patch)
	}
}

func childOf(t *schema.Type, key string) *schema.Type {
	if t == nil {
		return nil
	}
	return t.Child(key)
}

// value returns what a patch makes of a value, which is nil if absent. It returns nil to remove it.
func (m *Merger) value(base, patch *syntax.Node, t *schema.Type) *syntax.Node {
	merges := patch.Kind == syntax.Mapping || patch.Kind == syntax.List && m.keysOf(patch, t) != nil
	directive := ""
	if merges {
		directive = DirectiveOf(patch)
	}
	switch {
	case patch.Kind == syntax.Null || directive == "delete":
		return nil
	case merges && base != nil && base.Kind == patch.Kind && directive != "replace":
		m.Into(base, patch, t)
		return base
	}
	if base != nil && m.Replacing != nil {
		m.Replacing(base, patch)
	}
	if !merges {
		return patch
	}
	// Merging into nothing takes out the patch's own nulls and directives.
	fresh := *patch
	fresh.Items = nil
	m.Into(&fresh, patch, t)
	return &fresh
}

// DirectiveOf returns the directive of a mapping, or that which a list holds as an item of its own.
func DirectiveOf(patch *syntax.Node) string {
	holder := patch
	if patch.Kind == syntax.List {
		i := slices.IndexFunc(patch.Items, isDirectiveItem)
		if i < 0 {
			return ""
		}
		holder = patch.Items[i]
	}
	directive, _ := holder.Entry(Directive).Str()
	return directive
}

func isDirectiveItem(item *syntax.Node) bool {
	return item.Kind == syntax.Mapping && len(item.Items) == 1 && item.Items[0].Key == Directive
}

// keysOf returns the fields that identify a list's items, none for a set of scalars, and nil if a patch replaces the list.
func (m *Merger) keysOf(patch *syntax.Node, t *schema.Type) []string {
	switch {
	case t == nil:
		lacksKey := func(item *syntax.Node) bool { return item.Entry(m.FallbackKey) == nil }
		if m.FallbackKey != "" && len(patch.Items) > 0 && !slices.ContainsFunc(patch.Items, lacksKey) {
			return []string{m.FallbackKey}
		}
	case t.MergeKey != "" && len(t.ListKeys) > 1 && t.ListKeys[0] == t.MergeKey:
		return t.ListKeys
	case t.MergeKey != "":
		return []string{t.MergeKey}
	case patch.Key == "finalizers" && t.ListType == "set":
		return []string{}
	}
	return nil
}

func (m *Merger) mergeItems(base, patch *syntax.Node, t *schema.Type) {
	keys := m.keysOf(patch, t)
	idOf := func(item *syntax.Node) *syntax.Node {
		if len(keys) == 0 {
			return item
		}
		return item.Get(keys[0])
	}
	var itemType *schema.Type
	if t != nil {
		itemType = t.Elem
	}
	places := make(map[string][]int, len(base.Items))
	for i, item := range base.Items {
		if id := idOf(item); id.Scalar() {
			places[id.Text] = append(places[id.Text], i)
		}
	}
	var front []*syntax.Node
	losesRest := false
	named := map[string][]*syntax.Node{}
	for _, item := range patch.Items {
		id := idOf(item)
		switch {
		case isDirectiveItem(item):
			continue
		case id.Absent() && len(keys) > 0 && m.Keyless != nil:
			m.Keyless(item, keys[0])
			losesRest = true
			continue
		case !id.Scalar():
			base.Flags |= syntax.Open
			continue
		}
		if m.PatchFirst && slices.ContainsFunc(named[id.Text], func(earlier *syntax.Node) bool { return agree(earlier, item, keys) }) {
			continue
		}
		named[id.Text] = append(named[id.Text], item)
		match := slices.IndexFunc(places[id.Text], func(i int) bool { return base.Items[i] != nil && agree(base.Items[i], item, keys) })
		var merged *syntax.Node
		place := len(base.Items)
		if match >= 0 {
			place = places[id.Text][match]
			if key := halfKey(base.Items[place], item, keys); key != "" && m.HalfKeyed != nil {
				m.HalfKeyed(base.Items[place], item, key)
				continue
			}
			merged = m.value(base.Items[place], item, itemType)
			m.settle(base, merged, item)
		} else if merged = m.value(nil, item, itemType); merged != nil {
			base.Add(merged)
		} else {
			continue
		}
		if base.Items[place] = merged; m.PatchFirst {
			front, base.Items[place] = append(front, merged), nil
		}
	}
	if losesRest {
		base.Items = nil
	}
	base.Items = slices.DeleteFunc(append(front, base.Items...), func(item *syntax.Node) bool { return item == nil })
}

// halfKey returns a key that only one of two items has, or "".
func halfKey(a, b *syntax.Node, keys []string) string {
	for _, key := range keys {
		if a.Get(key).Absent() != b.Get(key).Absent() {
			return key
		}
	}
	return ""
}

// agree reports whether two items differ in none of the further keys that both have, such as a port's protocol.
func agree(a, b *syntax.Node, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		first, second := a.Entry(key), b.Entry(key)
		return first.Scalar() && second.Scalar() && first.Text != second.Text
	})
}

// DropRepeats leaves the last of the items that share their keys, in the first one's place, in every list that is merged.
func DropRepeats(node *syntax.Node, t *schema.Type) {
	if t == nil {
		return
	}
	if keys := new(Merger).keysOf(node, t); node.Kind == syntax.List && len(keys) > 0 && len(node.Items) > 1 {
		kept, places := node.Items[:0], map[string]int{}
		for _, item := range node.Items {
			id := item.Get(keys[0])
			if !id.Scalar() {
				kept = append(kept, item)
			} else if place, isRepeat := places[id.Text]; isRepeat && agree(kept[place], item, keys) {
				kept[place] = item
			} else {
				places[id.Text], kept = len(kept), append(kept, item)
			}
		}
		node.Items = kept
	}
	for _, item := range node.Items {
		if node.Kind == syntax.List {
			DropRepeats(item, t.Elem)
		} else {
			DropRepeats(item, t.Child(item.Key))
		}
	}
}
