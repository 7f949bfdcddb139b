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
		if field == nil || field.Type.Shape != schema.Map || field.Type.Elem == nil {
			return false
		}
		elem := field.Type.Elem
		return fits(stray, elem) && conforms(stray, elem) &&
			(elem.Shape != schema.Quantity || stray.Kind != syntax.String || isQuantity(stray.Text))
	}
	// No field is spelt with these, but labels, files and variables are.
	unlikeField := strings.ContainsAny(stray.Key, "./") || stray.Key == strings.ToUpper(stray.Key)
	meant := nearestField(at, stray)
	isTypo := meant != "" && suits(stray, at.Type.Field(meant).Type) || nearestEntry(at, stray) != nil

	if field := at.Type.Field(s.keyAbove(stray)); takes(field) {
		switch above := writtenEntry(at.Node, field.Name); {
		case above == nil || writtenEntry(above, stray.Key) != nil:
		case above.Style == syntax.Implied && !isTypo:
			return home{base: above, cost: levelCost - needBonus, needed: true, anyKey: field.Type.Elem}, true
		case above.Kind == syntax.Mapping && above.Style == syntax.Block &&
			!isTypo && (unlikeField || stray.Key == strings.ToLower(stray.Key)):
			telling := unlikeField && !mayBeAnnotation(stray, above) ||
				field.Type.Elem.Shape == schema.Quantity && isResourceName(stray.Key)
			return home{base: above, cost: levelCost, anyKey: field.Type.Elem, guessed: !telling}, true
		}
	}
	if isTypo {
		return home{}, false
	}
	for _, name := range []string{"labels", "matchLabels", "requests", "limits", "data"} {
		telling := unlikeField || name == "matchLabels" || name == "labels" && stray.Key == "app"
		if name == "requests" || name == "limits" {
			telling = telling || isResourceName(stray.Key)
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

func isResourceName(key string) bool {
	return slices.Contains([]string{"cpu", "memory", "storage", "ephemeral-storage", "pods"}, key) || strings.HasPrefix(key, "hugepages-")
}

// mayBeAnnotation reports whether a stray below labels could as well have lost the line "annotations:".
func mayBeAnnotation(stray, above *syntax.Node) bool {
	prefix, _, _ := strings.Cut(stray.Key, "/")
	return above.Key == "labels" && writtenEntry(stray.Parent, "annotations") == nil && prefix != "app.kubernetes.io" &&
		!slices.ContainsFunc(above.Items, func(label *syntax.Node) bool { return strings.HasPrefix(label.Key, prefix+"/") })
}

// shareMapHome gives the strays that have no home the map that one of their siblings belongs in.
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

// fellOutOf returns the entry of a map of objects that the one at place is rather a field of, or nil.
func fellOutOf(at rules.Typed, place int) *syntax.Node {
	entry, elem := at.Node.Items[place], at.Type.Elem
	field := elem.Field(entry.Key)
	if field == nil || fits(entry, elem) && !sharesNoField(entry, elem) || !fits(entry, field.Type) || !conforms(entry, field.Type) {
		return nil
	}
	for _, above := range slices.Backward(at.Node.Items[:place]) {
		if elem.Field(above.Key) != nil {
			continue // it has fallen out too
		}
		if (above.Kind == syntax.Mapping || above.Kind == syntax.Null) && above.Entry(entry.Key) == nil {
			return above
		}
		break
	}
	return nil
}

// reportMistyped reports the scalars that do not fit their maps. One whose key is
// an unused field nearby may have slid in, and then quoting it would hide the mistake.
func (s *homeSearch) reportMistyped() {
	p := s.pass
	for _, entry := range s.mistyped {
		at := rules.Typed{Node: entry.Parent, Type: s.types[entry.Parent]}
		var homes []home
		s.searches++
		if s.searches <= maxSearches {
			homes = slices.DeleteFunc(s.homesOf(at, entry), func(h home) bool {
				return len(h.create) > 0 || h.occupant(entry.Key) != nil || !fits(entry, h.fields.Child(entry.Key))
			})
		}
		finding, best := reportWrongType(p, entry, at.Type.Elem), bestMove(homes, nil)
		if best == nil {
			continue
		}
		target, repairs := best.home.name(p), finding.Fixes
		finding.Message, finding.Fixes = finding.Message+"; or, if it is the field, move it to "+target, nil
		finding.Suggest("Move to "+target, at.Node.Dialect().Move([]*syntax.Node{entry}, best.home.base, nil))
		for _, repair := range repairs {
			finding.Suggest(repair.Title, repair.Edits)
		}
	}
}
