package structure

import (
	"cmp"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// describeRoute names a move's home, and says "in there, not in here".
func describeRoute(p *rules.Pass, mapping *syntax.Node, m *move) (target, route string) {
	in := func(place string) string {
		if place == "" {
			return "at the top level"
		}
		return "in " + place
	}
	target, source := m.home.path(p), mapping.PathFrom(p.Object.Root)
	// The whole way down says little when both places are deep and near each other.
	if strings.Count(source, ".") > 2 {
		switch below, isBelow := strings.CutPrefix(target, source+"."); {
		case m.rival != nil || !strings.Contains(target, "["):
		case len(m.home.create) == 0:
			target = p.Describe(m.home.base)
			// Several containers have a securityContext, so say whose.
			if holder := m.home.base.Container(); m.home.aside && holder.Kind == syntax.Mapping && holder != mapping {
				target += " of " + p.Describe(holder)
			}
		case isBelow:
			target = below
		}
		source = p.Describe(mapping)
	}
	route = in(target)
	if m.rival != nil && m.rival.path(p) != "" {
		rival := m.rival.path(p)
		if last := strings.LastIndexByte(rival, '.') + 1; rival[:last] == target[:strings.LastIndexByte(target, '.')+1] {
			rival = rival[last:]
		}
		route += " or " + rival
	}
	return cmp.Or(target, m.home.name(p)), route + ", not " + in(source)
}

func describeOther(occupant *syntax.Node) string {
	if occupant.Scalar() && !occupant.Is(syntax.Sensitive) {
		return occupant.Show()
	}
	return "another value"
}

func listKeys(entries []*syntax.Node) string {
	const maxNamed, enoughText = 3, 40
	var keys []string
	for length := 0; len(keys) < min(len(entries), maxNamed) && length < enoughText; {
		key := syntax.Quote(writtenKey(entries[len(keys)]))
		keys, length = append(keys, key), length+len(key)
	}
	if len(entries) > len(keys) {
		keys = append(keys, fmt.Sprintf("%d more", len(entries)-len(keys)))
	}
	if len(keys) == 1 {
		return keys[0]
	}
	return strings.Join(keys[:len(keys)-1], ", ") + " and " + keys[len(keys)-1]
}
