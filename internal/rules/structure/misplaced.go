package structure

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxSearches bounds the work on an object that is mostly strays; the rest are plain unknown fields.
const maxSearches = 100

// homeSearch reports the strays of one object.
type homeSearch struct {
	pass     *rules.Pass
	types    map[*syntax.Node]*schema.Type
	lookup   syntax.Lookup
	searches int
	// strays have been reported; deprived are the mappings that they were meant for, and that now lack them.
	strays   map[*syntax.Node]bool
	deprived []*syntax.Node
	// mistyped are the scalars of the wrong type in maps. They are searched last, as few are strays.
	mistyped []*syntax.Node
}

// move is strays that go to one home together.
type move struct {
	home   home
	strays []*syntax.Node
	// rival is an equally likely home, if there is one.
	rival *home
	// doubtful means that another home is about as likely.
	doubtful bool
	// others are the first stray's other homes.
	others []home
}

func newHomeSearch(p *rules.Pass, mappings []rules.Typed) *homeSearch {
	s := &homeSearch{pass: p, types: make(map[*syntax.Node]*schema.Type, len(mappings)), strays: map[*syntax.Node]bool{}}
	for _, at := range mappings {
		s.types[at.Node] = at.Type
	}
	return s
}

// report explains the strays of one mapping.
func (s *homeSearch) report(at rules.Typed, strays []*syntax.Node) {
	strays = slices.DeleteFunc(strays, func(stray *syntax.Node) bool {
		isMistyped := at.Type.Elem != nil && holdsScalar(at.Type.Elem) && !stray.Kind.IsCollection()
		if isMistyped {
			s.mistyped = append(s.mistyped, stray)
		}
		return isMistyped
	})
	homes, searchesLeft := make([][]home, len(strays)), maxSearches-s.searches
	for i, stray := range strays {
		s.searches++
		if s.searches <= maxSearches {
			homes[i] = s.homesOf(at, stray)
		}
	}
	shareMapHome(at, strays, homes)
	var moves []*move
	for i, stray := range strays {
		next := bestMove(homes[i], homes[:min(len(homes), maxSearches)])
		if next == nil || s.isLikelierTypo(at, stray, next.home) {
			s.reportHomeless(at, stray, i < searchesLeft)
			continue
		}
		s.deprived = append(s.deprived, next.home.base)
		company := slices.IndexFunc(moves, func(m *move) bool {
			return m.home.same(next.home) && m.home.occupant(m.strays[0].Key) == nil && m.home.occupant(stray.Key) == nil
		})
		if company >= 0 {
			moves[company].home.guessed = moves[company].home.guessed || next.home.guessed
			next = moves[company]
		} else {
			moves = append(moves, next)
		}
		next.strays = append(next.strays, stray)
	}
	for _, m := range moves {
		s.reportMove(at.Node, m)
	}
	for _, stray := range strays {
		s.strays[stray] = true
	}
}

// isInStray reports whether a node lies in a reported entry, and so was paired with the wrong type.
func (s *homeSearch) isInStray(node *syntax.Node) bool {
	for node != nil && !s.strays[node] {
		node = node.Parent
	}
	return node != nil
}

// bestMove picks the cheapest of a stray's homes, given the homes of all the strays beside it.
func bestMove(homes []home, all [][]home) *move {
	var best *move
	for _, h := range homes {
		for _, others := range all {
			if slices.ContainsFunc(others, func(other home) bool { return h.same(other) && (!other.clashes || len(all) == 1) }) {
				h.cost -= sharedHomeBonus
			}
		}
		if best == nil || h.cost < best.home.cost {
			best = &move{home: h, doubtful: best != nil && best.home.cost-h.cost <= levelCost}
			continue
		}
		if h.cost == best.home.cost && best.rival == nil {
			best.rival = &h
		}
		best.doubtful = best.doubtful || h.cost-best.home.cost <= levelCost
	}
	if best != nil {
		best.others = slices.DeleteFunc(slices.Clone(homes), best.home.same)
	}
	return best
}

// isLikelierTypo reports whether a misspelling or another release explains a stray better than its home does.
func (s *homeSearch) isLikelierTypo(at rules.Typed, stray *syntax.Node, h home) bool {
	if _, _, ok := schema.FieldReleases(at.Type.Name, stray.Key); ok {
		return true
	}
	meant := nearestField(at, stray)
	if meant == "" {
		// A home that holds another value already is less likely than a field such as secretName.
		occupant, like := h.occupant(stray.Key), at.Type.Field(containingField(at, stray))
		return occupant != nil && !syntax.Equal(occupant, stray) && like != nil && stray.Key == "name"
	}
	if h.needed && !sameLetters(meant, stray.Key) {
		return false
	}
	return sameLetters(meant, stray.Key) || len(h.create) > 1 || h.aside ||
		(len(h.create) > 0 || h.occupant(stray.Key) != nil) && fits(stray, at.Type.Field(meant).Type)
}

func (s *homeSearch) reportHomeless(at rules.Typed, stray *syntax.Node, wasSearched bool) {
	switch {
	case !fits(stray, at.Type.Elem):
		reportWrongType(s.pass, stray, at.Type.Elem)
	case !wasSearched:
		s.pass.ReportKey(UnknownField, stray, "%s has no field %s", s.pass.Name(at.Node), syntax.Quote(stray.Key))
	default:
		reportUnknownField(s.pass, at, stray)
	}
	s.deprived = append(s.deprived, at.Node)
}

func (s *homeSearch) reportMove(mapping *syntax.Node, m *move) {
	p, first := s.pass, m.strays[0]
	target, route := describeRoute(p, mapping, m)
	verb := "belongs"
	if len(m.strays) > 1 {
		verb = "belong"
	}
	message := fmt.Sprintf("%s %s %s", listKeys(m.strays), verb, route)

	var finding *rules.Finding
	dialect, occupant := mapping.Dialect(), m.home.occupant(first.Key)
	switch {
	case occupant != nil && syntax.Equal(occupant, first):
		finding = p.ReportKey(MisplacedField, first, "%s; it is already set there, to the same value", message).
			See(occupant, "already set here")
		if m.doubtful || m.home.guessed || m.mayBeSecondOfKind() {
			finding.Suggest("Remove this "+p.Name(first), dialect.Remove(first))
		} else {
			finding.Fix("Remove this "+p.Name(first), dialect.Remove(first))
		}
	case occupant != nil:
		finding = p.ReportKey(MisplacedField, first, "%s; it is already set there, to %s", message, describeOther(occupant)).
			See(occupant, "already set here")
		areOneLine := occupant.Scalar() && first.Scalar() && !strings.Contains(first.Span.Text()+occupant.Span.Text(), "\n")
		if removal := dialect.Remove(first); removal != nil && areOneLine && occupant.Extra == nil {
			finding.Suggest("Use this value in "+target, append(removal, occupant.Span.Replace(first.Span.Text())))
		}
		finding.Suggest("Remove this "+p.Name(first), dialect.Remove(first))
	default:
		finding = p.ReportKey(MisplacedField, first, "%s", message).SeeAt(m.home.base.Heading().Location(), "it belongs here")
		for _, other := range m.strays[1:] {
			finding.SeeAt(other.KeySpan.Location(), "%s is misplaced too", p.Name(other))
		}
		s.offerMoves(finding, m, target)
	}
	// A later release may well take the same word in one more place, so only wrong indentation is sure to be a mistake.
	if h := m.home; h.guessed || h.aside || h.anyKey != nil || h.clashes || len(h.create) > 1 {
		finding.NotListed()
	}
}

// suppressFollowOnErrors keeps later checks from reporting what the strays already explain.
func (s *homeSearch) suppressFollowOnErrors() {
	for stray := range s.strays {
		stray.Mark(syntax.Invalid)
	}
	// Checks take every key of a map for one of the user's own.
	for mapping, t := range s.types {
		if t.Shape == schema.Map && slices.ContainsFunc(mapping.Items, isInvalidCollection) {
			mapping.Items = slices.DeleteFunc(mapping.Items, isInvalidCollection)
			mapping.Mark(syntax.Open)
		}
	}
	for _, mapping := range s.deprived {
		mapping.Mark(syntax.Open)
		if mapping.Kind == syntax.Null {
			mapping.Forget()
		}
	}
}

func isInvalidCollection(node *syntax.Node) bool {
	return node.Is(syntax.Invalid) && node.Kind.IsCollection()
}
