package yaml

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// An alias becomes a copy of its anchor's node. The copies are made once the
// document has been read and is known to stay within the limits, so that a
// small hostile file is refused before it costs any memory.

type anchor struct {
	node         *syntax.Node
	size, height int
}

// pending is an alias to fill in from target or, with no target, a mapping with merge keys.
type pending struct{ node, target *syntax.Node }

func (p *parser) define(own properties, node *syntax.Node) {
	if p.anchors == nil {
		p.anchors = map[string]anchor{}
	}
	name := p.span(own.anchorStart, own.anchorEnd)
	node.Extend().Anchor = name
	p.openAnchors = p.openAnchors[:max(len(p.openAnchors)-1, 0)]
	p.anchors[name.Text()] = anchor{node, max(p.nodes-own.nodes, 1), p.deepest - p.depth}
	p.deepest = max(p.deepest, own.deepest)
}

// alias reads "*name", and reports whether that is what stands at pos.
func (p *parser) alias(read *syntax.Node) bool {
	start, end := p.pos, p.nameEnd(p.pos+1)
	if end == start+1 {
		return false
	}
	p.pos, p.lastEnd = end, end
	node := p.newNode()
	node.Span = p.span(start, end)
	node.Extend().Alias = node.Span
	*read = syntax.Node{Kind: indirect, Parent: node, Span: node.Span}

	target, defined := p.anchors[p.text[start+1:end]]
	if !defined {
		if slices.Contains(p.openAnchors, p.text[start+1:end]) {
			p.note(syntax.Malformed, node.Span, "this alias stands inside its own anchor, and a value cannot hold itself")
		} else if !p.damaged {
			p.note(syntax.Malformed, node.Span, "no anchor of this name stands above in this document; if it is not an alias, quote it")
		}
		return true
	}
	// A key needs its text at once.
	if target.node.Scalar() {
		node.Kind, node.Text = target.node.Kind, target.node.Text
	}
	p.pending = append(p.pending, pending{node, target.node})
	p.nodes += target.size
	p.copies += target.size
	p.deepest = max(p.deepest, p.depth+target.height)
	if p.nodes > syntax.MaxNodes && p.copies > syntax.MaxNodes/2 {
		p.exceed(start, "aliases expand this document beyond the limit of %d nodes", syntax.MaxNodes)
	} else if p.deepest > syntax.MaxDepth {
		p.exceed(start, "aliases nest this document deeper than the limit of %d levels", syntax.MaxDepth)
	}
	return true
}

// expand fills in aliases and merges. They are in order of completion, so each target is whole.
func (p *parser) expand() {
	// A file of many documents, each just within the limit, must not cost minutes.
	// kubectl too gives up where aliases outweigh the text a hundredfold.
	const alwaysAfforded, perWritten = 10_000, 100
	affordable := p.copies <= alwaysAfforded+perWritten*(p.nodes-p.copies)
	for _, next := range p.pending {
		if next.target == nil {
			p.merge(next.node)
		} else {
			markAliased(next.target)
		}
		if next.target == nil || !affordable {
			continue
		}
		node, filled := next.node, next.target.Clone()
		node.Kind, node.Style, node.Span, node.Text, node.Items = filled.Kind, filled.Style, filled.Span, filled.Text, filled.Items
		node.Flags |= filled.Flags & syntax.Open
		for _, item := range node.Items {
			item.Parent = node
		}
	}
	p.pending = nil
}

func markAliased(node *syntax.Node) {
	if node.Is(syntax.Aliased) {
		return
	}
	node.Flags |= syntax.Aliased
	for _, item := range node.Items {
		markAliased(item)
	}
}

func isMergeKey(entry *syntax.Node) bool { return entry.Key == "<<" && entry.KeySpan.Text() == "<<" }

// merge replaces a mapping's "<<" entries by what they bring in. As in kubectl,
// whatever comes later wins, except that the first of a list of mappings does.
func (p *parser) merge(mapping *syntax.Node) {
	var entries []*syntax.Node
	places := map[string]int{}
	put := func(entry *syntax.Node) {
		entry.Parent = mapping
		place, taken := places[entry.Key]
		if !taken {
			places[entry.Key] = len(entries)
			entries = append(entries, entry)
			return
		}
		if earlier := entries[place]; !earlier.Is(syntax.Merged) && !syntax.Equal(earlier, entry) {
			p.note(syntax.MergeClash, earlier.KeySpan, `kubectl lets the "<<" below override %s, while kustomize keeps this value; put "<<" first`, syntax.Quote(entry.Key))
		}
		entries[place] = entry
	}
	for _, entry := range mapping.Items {
		if !isMergeKey(entry) {
			put(entry)
			continue
		}
		sources := []*syntax.Node{entry}
		if entry.Kind == syntax.List {
			sources = entry.Items
		}
		for i := len(sources) - 1; i >= 0; i-- {
			source := sources[i]
			if source.Kind != syntax.Mapping || source.Is(syntax.Open) {
				mapping.Flags |= syntax.Open
			}
			if source.Kind != syntax.Mapping && source.Known() && !p.damaged {
				p.note(syntax.Malformed, entry.KeySpan, `"<<" needs a mapping or a list of mappings`)
			}
			for _, merged := range source.Entries() {
				merged.Flags |= syntax.Merged
				if source.IsAlias() {
					merged.Extend().Alias = source.Extra.Alias
				}
				put(merged)
			}
		}
	}
	mapping.Items = entries
}
