package template

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// finish turns the drafts into trees, with a choice wherever a condition has a say.
func (m *merger) finish() {
	slices.SortStableFunc(m.documents, func(a, b *value) int { return a.items[0].at - b.items[0].at })
	for i, document := range m.documents {
		first := m.outline.branchAt(document.items[0].at)
		given, last := first, m.outline.branchAt(document.items[len(document.items)-1].at)
		for !given.holds(last) {
			given = given.parent
		}
		// Two blocks may each print the head of one document.
		if document.follows && given != first && i > 0 {
			loosenEnd(m.documents[i-1].node)
		}
		m.result.Roots = append(m.result.Roots, m.build(document, given))
	}
}

// build gives a value its items. Whenever the value is printed, so is the branch given.
func (m *merger) build(v *value, given *branch) *syntax.Node {
	n := v.node
	var keys map[string]*slot
	// optional holds the conditional items since the last certain one.
	var optional []*syntax.Node
	for _, item := range v.items {
		own := m.outline.branchAt(item.at)
		certain := own.holds(given)
		// Text that outlasts its parent's only branch has another parent whenever that is not printed.
		outlasts := certain && own != given && len(given.block.branches) == 1 && item.at > given.end
		if outlasts || m.parents[item.at] == parentVaries && (!certain || own == given) {
			n.Mark(syntax.Open)
			m.result.Unplaced = append(m.result.Unplaced, item.values[0].node)
			continue
		}
		within := own
		if certain {
			within = given
		}
		built := m.alternatives(item, within)
		// What follows an item's block belongs to an earlier item whenever that block is not printed.
		if !certain && built.Span.End > own.end {
			for _, earlier := range optional {
				loosenEnd(earlier)
			}
			optional = nil
		}
		if certain {
			optional = optional[:0]
		} else {
			optional = append(optional, built)
			built = choiceOf(built)
		}
		if n.Kind != syntax.Mapping {
			n.Add(built)
		} else if earlier := keys[built.Key]; earlier != nil {
			m.repeat(n, earlier, built, own)
		} else {
			if keys == nil {
				keys = make(map[string]*slot, len(v.items))
			}
			keys[built.Key] = &slot{len(n.Items), own, built.KeySpan}
			n.Add(built)
		}
	}
	return n
}

// slot is where a mapping holds a key, with the branch and place that last set it.
type slot struct {
	position int
	branch   *branch
	key      syntax.Span
}

// repeat makes a later entry an alternative to the earlier ones of its key.
func (m *merger) repeat(mapping *syntax.Node, earlier *slot, entry *syntax.Node, own *branch) {
	if earlier.branch == own && (!mapping.Is(syntax.Open) || m.outline.keepsShape(earlier.key.End, entry.KeySpan.Start)) {
		m.result.Problems = append(m.result.Problems, syntax.Problem{
			Fault: syntax.DuplicateKey, Span: entry.KeySpan, Other: earlier.key,
			Message: syntax.Quote(entry.Key) + " is set twice in this mapping; only this one counts, and stricter readers refuse it",
		})
	}
	choice := choiceOf(mapping.Items[earlier.position])
	for _, alternative := range choiceOf(entry).Items {
		choice.Add(alternative)
	}
	choice.Span.End, choice.Parent = entry.Span.End, mapping
	mapping.Items[earlier.position], earlier.branch, earlier.key = choice, own, entry.KeySpan
}

// keepsShape reports whether the actions between two offsets only print values within their lines.
func (o *outline) keepsShape(from, to int) bool {
	for i := o.nextAction(from); i < len(o.actions) && o.actions[i].start < to; i++ {
		if a := &o.actions[i]; a.role != prints || a.leads || a.isFragment() {
			return false
		}
	}
	return true
}

// alternatives returns the one value of a draft, or the choice among them.
func (m *merger) alternatives(d *draft, given *branch) (node *syntax.Node) {
	values := d.values
	if len(values) > 1 {
		// A key is bare in the renderings that print nothing under it, which a choice allows for.
		values = slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return v.node.Kind == syntax.Null && v.node.Style == syntax.Implied })
	}
	if len(values) == 0 {
		values = d.values[:1]
	}
	for _, v := range values {
		within := given
		if own := m.outline.branchAt(v.node.Span.Start); v.node.Style != syntax.Block && v.node.Style != syntax.Implied && !own.holds(given) {
			within = own
		}
		switch built := m.build(v, within); {
		case node != nil:
			node = choiceOf(node)
			node.Add(built)
			node.Span.Start, node.Span.End = min(node.Span.Start, built.Span.Start), max(node.Span.End, built.Span.End)
		case within != given:
			node = choiceOf(built)
		default:
			node = built
		}
	}
	return node
}

// choiceOf returns a choice that takes the node's place, unless it is one already.
func choiceOf(n *syntax.Node) *syntax.Node {
	if n.Kind == syntax.Choice {
		return n
	}
	choice := &syntax.Node{Kind: syntax.Choice, Flags: n.Flags & syntax.ConvertedKey, Span: n.Span, Key: n.Key, KeySpan: n.KeySpan}
	choice.Add(n)
	return choice
}

// loosenEnd loosens all that later lines could continue.
func loosenEnd(n *syntax.Node) {
	for loosen(n); len(n.Items) > 0; loosen(n) {
		n = n.Items[len(n.Items)-1]
	}
}
