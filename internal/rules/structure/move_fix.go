package structure

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// offerMoves offers the ways to bring strays home. One is safe only if the text has no other reading.
func (s *homeSearch) offerMoves(finding *rules.Finding, m *move, target string) {
	first := m.strays[0]
	group, likely := s.groupOf(m)
	withGroup := func() {
		finding.Suggest("Move "+listKeys(group)+" to "+target, m.home.edits(group))
	}
	if likely {
		withGroup()
	}
	if group == nil && s.isSure(m) {
		finding.Fix("Move to "+target, m.home.edits(m.strays))
	} else {
		finding.Suggest("Move to "+target, m.home.edits(m.strays))
	}
	if group != nil && !likely {
		withGroup()
	}
	if m.rival != nil && m.rival.occupant(first.Key) == nil {
		finding.Suggest("Move to "+m.rival.name(s.pass), m.rival.edits(m.strays))
	}
}

// isSure reports whether the strays have one likely home, and nothing else explains them.
func (s *homeSearch) isSure(m *move) bool {
	to, first := m.home, m.strays[0]
	switch {
	case m.rival != nil, to.guessed, len(to.create) > 1, to.base.Is(syntax.Open), m.doubtful && m.isContested():
		return false
	case len(to.create) == 1 && to.create[0] == to.base.Key:
		return false // the mapping around the stray is itself out of place
	}
	if s.mayEndMapAbove(first, to) {
		return false
	}
	at := rules.Typed{Node: first.Parent, Type: s.types[first.Parent]}
	return !slices.ContainsFunc(m.strays, func(stray *syntax.Node) bool {
		meant := at.Type.Field(nearestField(at, stray))
		return meant != nil && !to.needed && fits(stray, meant.Type) && conforms(stray, meant.Type) ||
			to.adjoins(first) && to.mayBeSwallowedBy(stray)
	})
}

// mayEndMapAbove reports whether more indentation alone would make a stray the last entry of
// a map that takes any key, as data does, and so give it a home other than the chosen one.
func (s *homeSearch) mayEndMapAbove(stray *syntax.Node, chosen home) bool {
	place := slices.Index(stray.Parent.Items, stray)
	if place < 1 {
		return false
	}
	above := stray.Parent.Items[place-1]
	t := s.types[stray.Parent].Child(above.Key)
	for t != nil && above != chosen.base {
		if t.Shape == schema.Map && (above.Kind == syntax.Mapping || above.Kind == syntax.Null) {
			return fits(stray, t.Elem)
		}
		if len(above.Items) == 0 {
			break
		}
		above = above.Items[len(above.Items)-1]
		if t.Shape == schema.List {
			t = t.Elem
		} else {
			t = t.Child(above.Key)
		}
	}
	return false
}

// isContested reports whether the place of the strays fails to decide among homes that cost about the same.
func (m *move) isContested() bool {
	first := m.strays[0]
	if m.home.aside || !encloses(m.home.base, first) && !m.home.adjoins(first) {
		return true
	}
	return slices.ContainsFunc(m.others, func(other home) bool {
		return !encloses(other.base, first) && len(other.create) == 0 && other.occupant(first.Key) == nil
	})
}

// mayBeSecondOfKind reports whether a stray that its home has already could have lost the
// key of a mapping beside that one, as a liveness probe often repeats a readiness probe.
func (m *move) mayBeSecondOfKind() bool {
	return slices.ContainsFunc(m.others, func(other home) bool {
		return other.fields == m.home.fields && other.occupant(m.strays[0].Key) == nil
	})
}

// adjoins reports whether the home ends just above the entry, so that more indentation alone would put it there.
func (h home) adjoins(entry *syntax.Node) bool {
	place := slices.Index(entry.Parent.Items, entry)
	if len(h.create) > 0 || place < 1 {
		return false
	}
	above := entry.Parent.Items[place-1]
	for above != h.base && len(above.Items) > 0 {
		above = above.Items[len(above.Items)-1]
	}
	return above == h.base
}

// mayBeSwallowedBy reports whether the home's later entries may have become part of a
// stray's value, as they do when the stray loses its indentation and they keep theirs.
func (h home) mayBeSwallowedBy(stray *syntax.Node) bool {
	if stray.Style == syntax.Literal || stray.Style == syntax.Folded {
		_, later, _ := strings.Cut(stray.Text, "\n")
		for line := range strings.Lines(later) {
			if key, _, found := strings.Cut(line, ": "); found && !strings.ContainsAny(key, " \t") {
				return true
			}
		}
	}
	entries := stray.Entries()
	if len(entries) < 2 || stray.Style != syntax.Block {
		return false
	}
	last := entries[len(entries)-1]
	field := h.fields.Field(last.Key)
	return field != nil && h.occupant(last.Key) == nil && fits(last, field.Type)
}

// groupOf returns the strays with the entries among and after them that may have lost the
// same indentation, and are unreported only since their keys are valid at both levels, as
// resources is in a pod and in a container. It returns nil if there are none. They are
// likely to belong with the strays if a stray follows, or if they do not suit their place.
func (s *homeSearch) groupOf(m *move) (group []*syntax.Node, likely bool) {
	to, mapping := m.home, m.strays[0].Parent
	here := s.types[mapping]
	couldGo := func(entry *syntax.Node) bool {
		own, there := here.Field(entry.Key), to.fields.Field(entry.Key)
		return own != nil && there != nil && !s.needs(home{base: mapping}, here, own) && to.occupant(entry.Key) == nil &&
			fits(entry, there.Type) && conforms(entry, there.Type)
	}
	start := slices.Index(mapping.Items, m.strays[0])
	for start > 0 && couldGo(mapping.Items[start-1]) {
		start--
	}
	if !to.adjoins(mapping.Items[start]) {
		return nil, false
	}
	strays := m.strays
	for _, entry := range mapping.Items[start:] {
		if len(strays) > 0 && entry == strays[0] {
			strays = strays[1:]
		} else if !couldGo(entry) {
			break
		} else if own := here.Child(entry.Key); len(strays) > 0 || !fits(entry, own) || !conforms(entry, own) {
			likely = true
		}
		group = append(group, entry)
	}
	group = append(group, strays...)
	if len(group) == len(m.strays) {
		return nil, false
	}
	return group, likely
}
