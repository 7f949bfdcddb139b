package structure

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkSplitItems finds the dash that cuts one item of a list in two: neither
// half repeats a key of the other, and one has what the other requires.
func checkSplitItems(p *rules.Pass, list *syntax.Node, t *schema.Type) {
	if t == nil || t.Shape != schema.Object || list.Style != syntax.Block || p.Object.Origin == rules.Patch {
		return
	}
	for i := 1; i < len(list.Items); i++ {
		first, second := list.Items[i-1], list.Items[i]
		if !mayBeOneItem(first, second, t) {
			continue
		}
		lacking, other, side := second, first, "above"
		name := requiredFrom(first, t)
		if name == "" {
			lacking, other, side, name = first, second, "below", requiredFrom(second, t)
		}
		edits := removeDash(second)
		if name == "" || edits == nil || !lacking.Get(name).Absent() {
			continue
		}
		if !linesUp(first, second) {
			edits = nil
		}
		p.Missing(lacking, name, `%s needs %q, which the item %s has; if they are one item, remove the "-" between them`,
			p.Describe(lacking), name, side).
			See(other.Entry(name), "set here").Suggest("Join the two items", edits)
		first.Mark(syntax.Invalid)
		second.Mark(syntax.Invalid)
	}
}

// mayBeOneItem reports whether two mappings have only fields of the type, and none in common.
func mayBeOneItem(first, second *syntax.Node, t *schema.Type) bool {
	if first.Kind != syntax.Mapping || second.Kind != syntax.Mapping || first.Style != syntax.Block {
		return false
	}
	isInFirst := func(entry *syntax.Node) bool { return first.Entry(entry.Key) != nil }
	return first.Present() && second.Present() && len(second.Items) <= len(t.Fields) &&
		!slices.ContainsFunc(second.Items, isInFirst) && conforms(first, t) && conforms(second, t)
}

// requiredFrom returns a required field that the item has, or "".
func requiredFrom(item *syntax.Node, t *schema.Type) string {
	for _, entry := range item.Items {
		if field := t.Field(entry.Key); field != nil && field.Required {
			return entry.Key
		}
	}
	return ""
}

// removeDash blanks the dash before a block mapping, which leaves its keys in their column.
func removeDash(item *syntax.Node) []syntax.Edit {
	if item.Kind != syntax.Mapping || item.Style != syntax.Block || item.Extra != nil || item.Span.Source == nil {
		return nil
	}
	before := strings.TrimRight(item.Span.Source.Text[:item.Span.Start], " ")
	if !strings.HasSuffix(before, "-") {
		return nil
	}
	return []syntax.Edit{item.Span.Source.Span(len(before)-1, len(before)).Replace(" ")}
}

// linesUp reports whether two block mappings have their keys in one column, as those of one mapping must.
func linesUp(a, b *syntax.Node) bool {
	source := a.Span.Source
	return source == b.Span.Source && syntax.Column(source.Text, a.Span.Start) == syntax.Column(source.Text, b.Span.Start)
}

// removeDashes turns a list of mappings into one mapping, unless a key would repeat.
func removeDashes(list *syntax.Node) (edits []syntax.Edit) {
	seen := map[string]bool{}
	for _, item := range list.Items {
		dash := removeDash(item)
		if dash == nil || !linesUp(list.Items[0], item) {
			return nil
		}
		for _, entry := range item.Items {
			if seen[entry.Key] {
				return nil
			}
			seen[entry.Key] = true
		}
		edits = append(edits, dash...)
	}
	return edits
}
