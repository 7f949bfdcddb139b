package structure

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// home is a place where a stray entry would be valid.
type home struct {
	// base is the deepest node on the way that exists: a mapping or a null.
	base *syntax.Node
	// create names the mappings that must be made beneath base; "[]" is a list's item.
	create []string
	// cost is lower for a more likely home.
	cost int
	// guessed means that another item of the same list would do as well.
	guessed bool
}

// The costs that rank homes. A level of indentation is the unit.
const (
	levelCost  = 2
	createCost = 3
	clashCost  = 4
	// companyBonus draws together the strays of one mapping that could share a home.
	companyBonus = 3

	maxLevelsDown = 5
	maxCreated    = 2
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

// homesOf returns every enclosing or nested place whose type has the stray's key, for a value like its own.
func (s *homeSearch) homesOf(at rules.Typed, stray *syntax.Node) []home {
	var homes []home
	consider := func(h home, t *schema.Type) {
		if field := t.Field(stray.Key); field != nil && suits(stray, field.Type) {
			if occupant := h.occupant(stray.Key); occupant != nil && !syntax.Equal(occupant, stray) {
				h.cost += clashCost
			}
			homes = append(homes, h)
		}
	}
	cost := 0
	for above := at.Node; above != s.pass.Object.Root && above.Container() != nil; {
		above = above.Container()
		if t := s.types[above]; t != nil {
			cost += levelCost
			consider(home{base: above, cost: cost}, t)
		}
	}
	if at.Type.Shape == schema.Object {
		s.descend(home{base: at.Node}, at.Type, stray, 1, consider)
	}
	return homes
}

// suits is fits, allowing for a scalar that merely needs its quotes changed.
func suits(stray *syntax.Node, t *schema.Type) bool {
	return fits(stray, t) || stray.Scalar() && t.Shape != schema.Object && t.Shape != schema.Map && t.Shape != schema.List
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
		switch entry := from.occupant(field.Name); {
		case entry == nil || isList && entry.Empty():
			next.create, next.cost = append(slices.Clone(from.create), field.Name), next.cost+createCost
			if isList {
				next.create, next.cost = append(next.create, "[]"), next.cost+createCost
			}
		case isList && len(entry.Elements()) > 0:
			// An item's fields that lost their indentation follow the last item.
			next.base, next.guessed = entry.Items[len(entry.Items)-1], from.guessed || len(entry.Items) > 1
		case !isList:
			next.base = entry
		default:
			continue
		}
		if len(next.create) > maxCreated || !next.base.Absent() && s.types[next.base] == nil {
			continue
		}
		if next.base != from.base && (next.base.Absent() || s.precedes(field.Name, stray)) {
			next.cost--
		}
		consider(next, inner)
		if level < maxLevelsDown {
			s.descend(next, inner, stray, level+1, consider)
		}
	}
}

// precedes reports whether key is the last valid entry above the stray.
func (s *homeSearch) precedes(key string, stray *syntax.Node) bool {
	last := ""
	for _, entry := range stray.Parent.Items {
		if entry == stray {
			break
		}
		if s.types[stray.Parent].Field(entry.Key) != nil {
			last = entry.Key
		}
	}
	return last == key
}
