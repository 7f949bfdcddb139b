package structure

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// home is a place where a stray entry would be valid. A stray is an entry whose key its mapping's type does not have.
type home struct {
	// base is the deepest node on the way that exists: a mapping or a null.
	base *syntax.Node
	// create names the mappings that must be made beneath base; "[]" is a list's item.
	create []string
	// fields is the type of the mapping there, or nil if that is a map.
	fields *schema.Type
	// cost is lower for a more likely home.
	cost int
	// guessed means that the evidence is weak, as when another item of the same list would do as well.
	guessed bool
	// needed means that the object lacks the field there.
	needed bool
	// clashes means that the home holds another value under the key.
	clashes bool
	// anyKey is the type of the values if the home is a map, and otherwise nil.
	anyKey *schema.Type
	// aside means that the way there leads up and then down again.
	aside bool
}

// The costs that rank homes. A level of indentation is the unit.
const (
	levelCost  = 2
	createCost = 3
	clashCost  = 4
	asideCost  = 2
	misfitCost = 2
	needBonus  = 7
	// emptyingCost is for a move that leaves a mapping with no entries.
	emptyingCost = 2
	// sharedHomeBonus draws together the strays of one mapping that could share a home.
	sharedHomeBonus = 3

	maxLevelsDown = 5
	maxCreated    = 2
	// maxLevelsAside bounds both legs of the way to a neighbour.
	maxLevelsAside = 2
)

func (h home) same(other home) bool {
	return h.base == other.base && slices.Equal(h.create, other.create)
}

// occupant returns what the home already holds under key.
func (h home) occupant(key string) *syntax.Node {
	if len(h.create) > 0 {
		return nil
	}
	return writtenEntry(h.base, key)
}

func (h home) path(p *rules.Pass) string {
	path := h.base.PathFrom(p.Object.Root)
	for _, key := range h.create {
		if key == "[]" {
			path += key
		} else {
			path += "." + p.Spell(h.base, key)
		}
	}
	return strings.TrimPrefix(path, ".")
}

// name is path, with words for the root.
func (h home) name(p *rules.Pass) string { return cmp.Or(h.path(p), "the top level") }

// homesOf returns every enclosing, nested or neighbouring place whose type has the stray's key, for a value like its own.
func (s *homeSearch) homesOf(at rules.Typed, stray *syntax.Node) []home {
	var homes []home
	consider := func(h home, t *schema.Type) {
		field := t.Field(stray.Key)
		if field == nil || !suits(stray, field.Type) {
			return
		}
		switch occupant := h.occupant(stray.Key); {
		case occupant == nil:
			if h.needed = s.needs(h, t, field); h.needed {
				h.cost, h.guessed = h.cost-needBonus, false
			}
		case syntax.Equal(occupant, stray):
			h.cost++
		default:
			h.cost, h.clashes = h.cost+clashCost, true
		}
		if !conforms(stray, field.Type) {
			h.cost, h.guessed = h.cost+misfitCost, true
		}
		h.fields = t
		homes = append(homes, h)
	}
	if at.Type.Shape == schema.Object {
		s.descend(home{base: at.Node}, at.Type, stray, 1, consider)
	} else if above := fellOutOf(at, slices.Index(at.Node.Items, stray)); above != nil {
		consider(home{base: above, cost: levelCost}, at.Type.Elem)
	}
	cost, emptying := 0, 0
	if sharesNoField(at.Node, at.Type) {
		emptying = emptyingCost
	}
	for above := at.Node; above != s.pass.Object.Root && above.Container() != nil; {
		above = above.Container()
		t := s.types[above]
		if t == nil {
			continue
		}
		cost += levelCost
		consider(home{base: above, cost: cost + emptying}, t)
		if cost <= maxLevelsAside*levelCost {
			s.descend(home{base: above, cost: cost + emptying + asideCost, aside: true}, t, stray, maxLevelsDown-maxLevelsAside+1, consider)
		}
	}
	// A common key such as "name" fits some neighbour by chance.
	homes = slices.DeleteFunc(homes, func(h home) bool {
		isCommon := stray.Key == "name" || stray.Key == "namespace" && at.Node != s.pass.Object.Root.Entry("spec")
		return h.aside && !h.needed && (h.occupant(stray.Key) != nil || isCommon)
	})
	if h, ok := s.mapHome(at, stray); ok && (len(homes) == 0 || h.needed) {
		homes = append(homes, h)
	}
	return homes
}

// needs reports whether an object is incomplete until the field arrives at the home.
func (s *homeSearch) needs(h home, t *schema.Type, field *schema.Field) bool {
	root := s.pass.Object.Root
	switch {
	case h.base.Is(syntax.Open) || s.pass.Object.Origin == rules.Patch:
		return false
	case len(h.create) > 0:
		made := s.types[h.base].Field(h.create[0])
		return len(h.create) == 1 && made != nil && (made.Required || h.base == root && made.Name == "metadata")
	case field.Name == "name" && h.base == root.Entry("metadata"):
		return s.pass.Object.Origin == rules.Manifest && h.base.Get("generateName").Absent()
	}
	return field.Required || h.base == root && field.Name == "metadata" ||
		t.Name == "core/v1.Container" && field.Name == "image" ||
		t.Name == "core/v1.PodSpec" && field.Name == "restartPolicy" && strings.HasSuffix(s.pass.Object.Kind, "Job")
}

// descend offers each mapping beneath from, present or not, to consider.
func (s *homeSearch) descend(from home, t *schema.Type, stray *syntax.Node, level int, consider func(home, *schema.Type)) {
	for _, field := range t.Fields {
		inner, isList := field.Type, field.Type.Shape == schema.List
		if isList {
			inner = inner.Elem
		}
		if inner == nil || inner.Shape != schema.Object || field.Name == "status" {
			continue
		}
		next := from
		next.cost += levelCost
		switch entry := s.lookup.Get(from.base, field.Name); {
		case len(from.create) > 0 || !isWritten(entry) || isList && entry.Empty():
			if from.aside {
				continue
			}
			next.create, next.cost = append(slices.Clone(from.create), field.Name), next.cost+createCost
			if isList {
				next.create, next.cost = append(next.create, "[]"), next.cost+createCost
			}
		case isList && len(entry.Elements()) > 0:
			next.base, next.guessed = likeliestItem(entry, inner, stray), from.guessed || len(entry.Items) > 1
		case !isList:
			next.base = entry
		default:
			continue
		}
		if len(next.create) > maxCreated || from.aside && encloses(next.base, stray) || !next.base.Absent() && s.types[next.base] == nil {
			continue
		}
		if next.base != from.base && (next.base.Absent() || from.base == stray.Parent && s.keyAbove(stray) == field.Name) {
			next.cost--
		}
		consider(next, inner)
		if level < maxLevelsDown {
			s.descend(next, inner, stray, level+1, consider)
		}
	}
}

// likeliestItem returns the item that needs the stray, or else the last:
// fields that lost their indentation follow that one.
func likeliestItem(list *syntax.Node, t *schema.Type, stray *syntax.Node) *syntax.Node {
	if field := t.Field(stray.Key); field != nil && field.Required {
		for _, item := range slices.Backward(list.Items) {
			if item.Kind == syntax.Mapping && item.Get(stray.Key).Absent() {
				return item
			}
		}
	}
	return list.Items[len(list.Items)-1]
}

// encloses reports whether node is outer or lies below it.
func encloses(outer, node *syntax.Node) bool {
	for node != nil && node != outer {
		node = node.Parent
	}
	return node != nil
}

// keyAbove returns the key of the last valid entry above the stray, or "".
func (s *homeSearch) keyAbove(stray *syntax.Node) (key string) {
	for _, entry := range stray.Parent.Items {
		if entry == stray {
			break
		}
		if s.types[stray.Parent].Field(entry.Key) != nil {
			key = entry.Key
		}
	}
	return key
}

// edits returns nil if the way there needs a new list item.
func (h home) edits(entries []*syntax.Node) []syntax.Edit {
	if slices.Contains(h.create, "[]") {
		return nil
	}
	return entries[0].Parent.Dialect().Move(entries, h.base, h.create)
}
