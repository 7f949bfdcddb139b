package stored

import (
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/syntax"
)

// Difference returns the keys and indexes that lead to the first place in which two values certainly differ.
func Difference(before, after any) (path []string, differ bool) {
	if before == any(Unknown{}) || after == any(Unknown{}) {
		return nil, false
	}
	switch after := after.(type) {
	case map[string]any:
		earlier, isMapping := before.(map[string]any)
		if !isMapping {
			return nil, before != nil || len(after) != 1 || after[Others] == nil
		}
		keys := slices.AppendSeq(slices.Collect(maps.Keys(after)), maps.Keys(earlier))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if below, differ := Difference(entryOf(earlier, key), entryOf(after, key)); differ {
				return append([]string{key}, below...), true
			}
		}
		return nil, false
	case Quantity:
		earlier, _ := before.(Quantity)
		was, err := resource.ParseQuantity(string(earlier))
		now, _ := resource.ParseQuantity(string(after))
		return nil, err != nil || was.Cmp(now) != 0
	case []any:
		earlier, _ := before.([]any)
		for i := range min(len(earlier), len(after)) {
			if below, differ := Difference(earlier[i], after[i]); differ {
				return append([]string{strconv.Itoa(i)}, below...), true
			}
		}
		return []string{strconv.Itoa(len(earlier))}, len(earlier) != len(after)
	}
	switch before.(type) {
	case map[string]any, []any:
		return nil, true
	}
	return nil, before != after
}

func entryOf(mapping map[string]any, key string) any {
	if value := mapping[key]; value != nil {
		return value
	}
	return mapping[Others]
}

// At returns what lies at some keys of a value.
func At(value any, keys ...string) any {
	for _, key := range keys {
		if mapping, isMapping := value.(map[string]any); isMapping {
			value = entryOf(mapping, key)
		} else if value != any(Unknown{}) {
			return nil
		}
	}
	return value
}

// Follow returns the last node that is written on a path of keys and indexes.
func Follow(n *syntax.Node, path []string) *syntax.Node {
	for _, step := range path {
		next := n.Entry(step)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Elements()) {
			next = n.Items[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}
