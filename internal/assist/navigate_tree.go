package assist

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/syntax"
)

// anchorAt finds the YAML anchor or alias under the cursor.
func (p *parsed) anchorAt(offset int) *symbol {
	if len(p.objects) == 0 {
		return nil
	}
	var anchors, aliases []syntax.Span
	for _, root := range p.roots {
		root.Visit(func(n *syntax.Node) {
			if n.Extra == nil {
				return
			}
			if anchor := n.Extra.Anchor; anchor.Source != nil {
				anchors = append(anchors, anchor)
			}
			if alias := n.Extra.Alias; alias.Source != nil {
				aliases = append(aliases, alias.Source.Span(alias.Start+1, alias.End))
			}
		})
	}
	slices.SortFunc(anchors, func(a, b syntax.Span) int { return b.Start - a.Start })
	// An alias means the last anchor of its name above it.
	anchorOf := func(name syntax.Span) int {
		return slices.IndexFunc(anchors, func(anchor syntax.Span) bool {
			return anchor.Start <= name.Start && anchor.Text() == name.Text()
		})
	}
	all := slices.Concat(anchors, aliases)
	under := slices.IndexFunc(all, func(name syntax.Span) bool {
		return p.covers(name.Location(), offset) || p.covers(name.Location(), offset+1)
	})
	if under < 0 || anchorOf(all[under]) < 0 {
		return nil
	}
	anchor := anchorOf(all[under])
	found := &symbol{name: anchors[anchor].Text(), definitions: []occurrence{bareName(anchors[anchor])}, problem: plainNameProblem}
	for _, alias := range aliases {
		if alias.Text() == found.name && anchorOf(alias) == anchor {
			found.uses = append(found.uses, bareName(alias))
		}
	}
	return found
}

// bareName returns an occurrence that is renamed by replacing its text, with no quoting.
func bareName(span syntax.Span) occurrence {
	return occurrence{span.Location(), func(name string) []syntax.Edit { return []syntax.Edit{span.Replace(name)} }}
}

func plainNameProblem(name string) string {
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return `use only letters, digits, "-" and "_"`
	}
	return ""
}

// podNameAt finds the volume or container port under the cursor.
func (p *parsed) podNameAt(offset int) *symbol {
	at := p.at(offset)
	name, isString := at.node.Str()
	if at.object == nil || at.onKey || !isString {
		return nil
	}
	volumes, ports := volumeNames(at.object, at.node), portNames(at.node)
	switch {
	case isVolumeUse(at.node) || slices.Contains(volumes, at.node):
		return treeSymbol(name, volumes, podOf(at.object, at.node), isVolumeUse, validation.IsDNS1123Label)
	case isPortUse(at.node) || slices.Contains(ports, at.node):
		found := treeSymbol(name, ports, containerOf(at.node), isPortUse, validation.IsValidPortName)
		if workload := p.summaryOf(at.object.Root); workload != nil && workload.Pod != nil {
			found.uses = append(found.uses, p.targetPorts(workload, name)...)
		}
		return found
	}
	return nil
}

func treeSymbol(
	name string, declared []*syntax.Node, scope *syntax.Node, isUse func(*syntax.Node) bool, validate func(string) []string,
) *symbol {
	found := &symbol{name: name}
	found.problem = func(next string) string {
		if next != name && slices.ContainsFunc(declared, func(n *syntax.Node) bool { return n.Text == next }) {
			return "that name is taken"
		}
		return firstProblem(validate)(next)
	}
	for _, node := range declared {
		if node.Text == name {
			found.definitions = append(found.definitions, scalarName(node))
		}
	}
	scope.Visit(func(node *syntax.Node) {
		if node.Equals(name) && isUse(node) {
			found.uses = append(found.uses, scalarName(node))
		}
	})
	return found
}

func scalarName(node *syntax.Node) occurrence {
	return occurrence{node.Span.Location(), func(name string) []syntax.Edit {
		if node.Style == syntax.SingleQuoted || node.Style == syntax.DoubleQuoted {
			quote := node.Span.Text()[:1]
			return []syntax.Edit{node.Span.Replace(quote + name + quote)}
		}
		return node.Set(name)
	}}
}
