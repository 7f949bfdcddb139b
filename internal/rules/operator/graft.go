package operator

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// graft returns the edits that add what a mapping lacks of wanted, going into
// the mappings and named list items that exist, joined with any other edits.
// It returns nil unless all can be added.
func graft(mapping *syntax.Node, wanted syntax.Pairs, others ...syntax.Edit) []syntax.Edit {
	g := grafter{edits: others}
	g.mapping(mapping, wanted)
	if g.failed {
		return nil
	}
	return joinAdjacent(g.edits)
}

// joinAdjacent keeps the order of edits that fall on one spot, as those of nested blocks may, where the inner must come first.
func joinAdjacent(edits []syntax.Edit) (joined []syntax.Edit) {
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return a.Start - b.Start })
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].Path == edit.Path && joined[last].End == edit.Start {
			joined[last].End, joined[last].Text = edit.End, joined[last].Text+edit.Text
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

type grafter struct {
	edits  []syntax.Edit
	failed bool
}

func (g *grafter) add(edits []syntax.Edit) {
	g.edits, g.failed = append(g.edits, edits...), g.failed || len(edits) == 0
}

func (g *grafter) mapping(mapping *syntax.Node, wanted syntax.Pairs) {
	if mapping == nil || !mapping.Complete() {
		g.failed = true
		return
	}
	var missing syntax.Pairs
	for _, pair := range wanted {
		entry := mapping.Entry(pair.Key)
		if entry == nil {
			missing = append(missing, pair)
			continue
		}
		switch value := pair.Value.(type) {
		case syntax.Pairs:
			g.mapping(entry, value)
		case []any:
			g.list(entry, value)
		default:
			if entry.Value() != value {
				g.add(entry.Set(value))
			}
		}
	}
	if len(missing) > 0 {
		g.add(mapping.Dialect().Insert(mapping, missing))
	}
}

// list takes items whose first entry is their name.
func (g *grafter) list(list *syntax.Node, wanted []any) {
	for _, item := range wanted {
		pairs, _ := item.(syntax.Pairs)
		name, _ := pairs[0].Value.(string)
		if existing := named(list, name); existing != nil {
			g.mapping(existing, pairs)
		} else {
			g.add(list.Dialect().Append(list, item))
		}
	}
}
