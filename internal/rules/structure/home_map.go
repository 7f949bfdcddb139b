package structure

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// mapHome returns the map beside a stray, such as labels or data, that it has fallen out of.
// A map takes any key, so the schema alone proves nothing: the place or the form of the key must suggest it.
func (s *homeSearch) mapHome(at rules.Typed, stray *syntax.Node) (home, bool) {
	if at.Type.Shape != schema.Object || stray.Kind == syntax.Null {
		return home{}, false
	}
	takes := func(field *schema.Field) bool {
		if field == nil || field.Type.Shape != schema.Map || field.Type.Elem == nil || !fits(stray, field.Type.Elem) || !conforms(stray, field.Type.Elem) {
			return false
		}
		return field.Type.Elem.Shape != schema.Quantity || stray.Kind != syntax.String || isQuantity(stray.Text)
	}
	// No field is spelt with these, but labels, files and variables are.
	unlikeField := strings.ContainsAny(stray.Key, "./") || stray.Key == strings.ToUpper(stray.Key)
	meant := nearestField(at, stray)
	slip := meant != "" && suits(stray, at.Type.Field(meant).Type) || nearestEntry(at, stray) != nil

	if field := at.Type.Field(s.keyAbove(stray)); takes(field) {
		switch above := writtenEntry(at.Node, field.Name); {
		case above == nil || writtenEntry(above, stray.Key) != nil:
		case above.Style == syntax.Implied && !slip:
			return home{base: above, cost: levelCost - needBonus, needed: true, anyKey: field.Type.Elem}, true
		case above.Kind == syntax.Mapping && above.Style == syntax.Block && !slip && (unlikeField || stray.Key == strings.ToLower(stray.Key)):
			return home{base: above, cost: levelCost, anyKey: field.Type.Elem, guessed: !unlikeField && field.Type.Elem.Shape != schema.Quantity}, true
		}
	}
	if slip {
		return home{}, false
	}
	for _, name := range []string{"labels", "matchLabels", "requests", "limits", "data"} {
		telling := unlikeField || name == "matchLabels" || name == "labels" && stray.Key == "app"
		if name == "requests" || name == "limits" {
			telling = telling || slices.Contains([]string{"cpu", "memory", "storage", "ephemeral-storage"}, stray.Key)
		}
		if !telling || !takes(at.Type.Field(name)) {
			continue
		}
		h := home{base: at.Node, create: []string{name}, cost: levelCost + createCost, guessed: true, anyKey: at.Type.Field(name).Type.Elem}
		if existing := writtenEntry(at.Node, name); existing != nil {
			h.base, h.create = existing, nil
		}
		if h.occupant(stray.Key) == nil && (h.base.Kind == syntax.Mapping || h.base.Kind == syntax.Null) {
			return h, true
		}
	}
	return home{}, false
}

// shareMapHome sends the strays that have no home after one beside them that fell out of a map.
func shareMapHome(at rules.Typed, strays []*syntax.Node, homes [][]home) {
	led := slices.IndexFunc(homes, func(homes []home) bool { return len(homes) == 1 && homes[0].anyKey != nil })
	if led < 0 {
		return
	}
	shared := homes[led][0]
	shared.guessed = true
	for i, stray := range strays[:min(len(strays), maxSearches)] {
		if len(homes[i]) == 0 && fits(stray, shared.anyKey) && nearestField(at, stray) == "" {
			homes[i] = []home{shared}
		}
	}
}

// sankIntoMap reports whether an entry of a map of objects is rather a field of the mapping around the map.
func sankIntoMap(entry *syntax.Node, at rules.Typed, mappings []rules.Typed) bool {
	if !sharesNoField(entry, at.Type.Elem) {
		return false
	}
	around := at.Node.Container()
	for _, outer := range slices.Backward(mappings[max(0, len(mappings)-maxSearches):]) {
		if outer.Node == around {
			field := outer.Type.Field(entry.Key)
			return field != nil && fits(entry, field.Type) && conforms(entry, field.Type)
		}
	}
	return false
}
