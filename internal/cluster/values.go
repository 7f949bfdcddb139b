package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/schema"
)

// dig follows keys through decoded JSON. Like the functions below, it returns nothing if the JSON has another shape.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		mapping, _ := value.(map[string]any)
		value = mapping[key]
	}
	return value
}

func text(value any, keys ...string) string {
	found, _ := dig(value, keys...).(string)
	return found
}

func items(value any, keys ...string) []any {
	found, _ := dig(value, keys...).([]any)
	return found
}

func entries(value any, keys ...string) map[string]any {
	found, _ := dig(value, keys...).(map[string]any)
	return found
}

func sortedKeys[V any](mapping map[string]V) []string { return slices.Sorted(maps.Keys(mapping)) }

// isZero reports whether the server takes a value for one that is not set.
func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == int64(0)
}

// sameScalar allows for the server's own spelling of quantities, times and bytes.
func sameScalar(sent, got any, t *schema.Type) bool {
	a, b := fmt.Sprint(sent), fmt.Sprint(got)
	switch {
	case a == b:
		return true
	case t != nil && t.Format == "byte":
		return strings.Join(strings.Fields(a), "") == b
	case t == nil || t.Shape == schema.Quantity:
		x, badX := resource.ParseQuantity(a)
		y, badY := resource.ParseQuantity(b)
		return badX == nil && badY == nil && x.MilliValue() == y.MilliValue()
	}
	x, badX := time.Parse(time.RFC3339, a)
	y, badY := time.Parse(time.RFC3339, b)
	return badX == nil && badY == nil && x.Unix() == y.Unix()
}
