package custom

import (
	"encoding/json"
	"strings"

	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkDistinct reports the items that repeat in a set, or repeat their keys in a map list.
func (r *resource) checkDistinct(list *syntax.Node, t *schema.Type) bool {
	if len(list.Items) < 2 || t.Elem == nil || t.ListType != "set" && (t.ListType != "map" || len(t.ListKeys) == 0) {
		return true
	}
	// The server reads metadata as a built-in type, whose list types it does not enforce.
	if container := list.Container(); container.Name() == "metadata" && r.isObject(container.Container()) {
		return true
	}
	sound := true
	seen := make(map[string]*syntax.Node, len(list.Items))
	for _, item := range list.Items {
		id, ok := r.identity(item, t)
		first := seen[id]
		switch {
		case !ok:
			continue
		case first == nil:
			seen[id] = item
			continue
		case t.ListType == "set":
			what := "this item"
			if item.Scalar() {
				what = item.Show()
			}
			r.Report(expect.DuplicateEntry, item, "%s appears twice in %s; each must differ", what, r.Name(list)).
				See(first, "first used here").Fix("Remove the repeat", list.Dialect().Remove(item))
		default:
			r.reportRepeatedKeys(list, t, first, item)
		}
		sound = false
	}
	return sound
}

func (r *resource) isObject(n *syntax.Node) bool {
	return n == r.Object.Root || n.Entry("apiVersion") != nil && n.Entry("kind") != nil
}

// identity returns a text that is equal for items that the server takes to be the same.
func (r *resource) identity(item *syntax.Node, t *schema.Type) (string, bool) {
	if t.ListType == "set" {
		if !item.Present() || !item.Settled() {
			return "", false
		}
		return r.canonical(item, t.Elem), true
	}
	if !item.Present() || item.Kind != syntax.Mapping {
		return "", false
	}
	var id strings.Builder
	for _, key := range t.ListKeys {
		switch value, field := item.Get(key), t.Elem.Field(key); {
		case field == nil || !value.Settled() || value.Absent() && field.Required:
			return "", false
		case value.Present():
			id.WriteString(r.canonical(value, field.Type))
		case field.Default != "":
			id.WriteString(canonicalJSON(decodeDefault(field.Default)))
		}
		id.WriteByte(0)
	}
	return id.String(), true
}

func (r *resource) canonical(n *syntax.Node, t *schema.Type) string {
	if n.Kind == syntax.String {
		return `"` + n.Text
	}
	return canonicalJSON(r.validatedValue(n, t, nil))
}

func canonicalJSON(value any) string {
	if text, ok := value.(string); ok {
		return `"` + text
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func (r *resource) reportRepeatedKeys(list *syntax.Node, t *schema.Type, first, item *syntax.Node) {
	var keys []string
	at, firstAt := item, first
	for _, key := range t.ListKeys {
		value := item.Get(key)
		if !value.Present() {
			keys = append(keys, "the default "+r.Spell(item, key))
			continue
		}
		keys = append(keys, r.Name(value)+" "+value.Show())
		if at == item {
			at = value
			if first.Get(key).Present() {
				firstAt = first.Get(key)
			}
		}
	}
	r.Report(expect.DuplicateEntry, at, "%s already has an item with %s; each must differ", r.Name(list), strings.Join(keys, " and ")).
		See(firstAt, "first used here")
}
