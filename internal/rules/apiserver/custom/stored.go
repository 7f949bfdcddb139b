package custom

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// validatedValue returns a value as the server holds it when it validates: with nulls
// dropped, defaults applied and a discarded status gone. Of a mapping it
// converts only the given keys, or all if there are none.
func (r *resource) validatedValue(n *syntax.Node, t *schema.Type, keys []string) any {
	var value any
	if keys == nil || n.Kind != syntax.Mapping {
		value = n.Value()
	} else {
		entries := make(map[string]any, len(keys))
		for _, entry := range n.Items {
			if slices.Contains(keys, entry.Key) {
				entries[entry.Key] = entry.Value()
			}
		}
		value = entries
	}
	room := maxDefaults
	applyDefaults(value, t, &room)
	if object, ok := value.(map[string]any); ok && n == r.Object.Root {
		object["apiVersion"], object["kind"] = r.Object.APIVersion, r.Object.Kind
		meta, _ := object["metadata"].(map[string]any)
		name, _ := meta["name"].(string)
		if prefix, _ := meta["generateName"].(string); name == "" && prefix != "" {
			meta["name"] = metadata.GeneratedName(prefix)
		}
	}
	return value
}

// maxDefaults ends the defaulting of a recursive schema.
const maxDefaults = 100_000

func applyDefaults(value any, t *schema.Type, room *int) {
	if t == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = defaultedElement(value[i], t.Elem, room)
		}
	case map[string]any:
		for _, field := range t.Fields {
			child, found := value[field.Name]
			switch unset := !found || child == nil && !field.Type.Nullable; {
			case unset && field.Default != "" && !field.Discarded && *room > 0:
				*room--
				child = decodeDefault(field.Default)
				value[field.Name] = child
			case found && (unset || field.Discarded):
				delete(value, field.Name)
				continue
			}
			applyDefaults(child, field.Type, room)
		}
		if t.Shape != schema.Map {
			return
		}
		for key, child := range value {
			value[key] = defaultedElement(child, t.Elem, room)
			if child == nil && !t.Elem.Nullable {
				delete(value, key)
			}
		}
	}
}

func defaultedElement(value any, t *schema.Type, room *int) any {
	if value == nil && t != nil && t.Constraints != nil && t.Constraints.Default != "" {
		value = decodeDefault(t.Constraints.Default)
	}
	applyDefaults(value, t, room)
	return value
}

func decodeDefault(text string) any {
	if len(text) >= 2 && text[0] == '"' && !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return nil
	}
	return value
}
