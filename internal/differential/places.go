package differential

import (
	"maps"
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/schema"
)

// place is somewhere in an object that holds a value, or that the schema says could.
type place struct {
	path string
	// role is the same for all places of one field, such as core/v1.Probe.httpGet.
	role    string
	typ     *schema.Type
	value   any
	written bool
	set     func(any)
	drop    func()
}

// untouched are the paths that route a request, or that only the server writes.
var untouched = []string{
	".apiVersion", ".kind", ".metadata.namespace", ".metadata.resourceVersion", ".metadata.uid",
	".metadata.managedFields", ".metadata.selfLink", ".metadata.generation",
	".metadata.deletionTimestamp", ".metadata.deletionGracePeriodSeconds",
}

// places lists an object's places in a fixed order, parents first.
func places(object map[string]any, root *schema.Type) []place {
	var all []place
	var descend func(place)
	visit := func(at place) {
		if at.typ != nil && !slices.Contains(untouched, at.path) {
			all = append(all, at)
			descend(at)
		}
	}
	descend = func(at place) {
		switch value := at.value.(type) {
		case []any:
			for i, item := range value {
				visit(place{
					path: at.path + "[" + strconv.Itoa(i) + "]", role: at.role + "[]", typ: at.typ.Elem, value: item, written: true,
					set:  func(v any) { value[i] = v },
					drop: func() { at.set(slices.Delete(value, i, i+1)) },
				})
			}
		case map[string]any:
			for _, key := range keysOf(value, at.typ) {
				entry, written := value[key]
				role := at.role + "{}"
				if at.typ.Shape == schema.Object {
					role = at.typ.Name + "." + key
				}
				visit(place{
					path: at.path + "." + key, role: role, typ: at.typ.Child(key), value: entry, written: written,
					set:  func(v any) { value[key] = v },
					drop: func() { delete(value, key) },
				})
			}
		}
	}
	descend(place{typ: root, value: object})
	return all
}

func keysOf(mapping map[string]any, t *schema.Type) []string {
	if t.Shape != schema.Object {
		return slices.Sorted(maps.Keys(mapping))
	}
	keys := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		keys[i] = field.Name
	}
	return keys
}

func written(all []place) []place {
	return slices.DeleteFunc(slices.Clone(all), func(at place) bool { return !at.written })
}

func clone(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = clone(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = clone(entry)
		}
		return entries
	}
	return value
}

// Replacements returns a copy of a seed for each of its values, with that one replaced.
func Replacements(seed Mutant, value any) []Mutant {
	mutants := make([]Mutant, len(written(places(seed.Object, seed.Kind.Type()))))
	for i := range mutants {
		mutant := seed
		mutant.Object = clone(seed.Object).(map[string]any)
		at := written(places(mutant.Object, seed.Kind.Type()))[i]
		at.set(value)
		mutant.Changes = []string{at.path}
		mutants[i] = mutant
	}
	return mutants
}
