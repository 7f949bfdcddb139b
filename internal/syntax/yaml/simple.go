package yaml

import "pulumi-k8s-lsp/internal/syntax"

// Nearly every line of a manifest is "word:" or "word: plain text". These
// functions read such lines without the general path's questions about
// anchors, tags and recovery, and give the same tree.

// simpleKeyEnd returns the colon of a key at pos that is one word, or -1.
func (p *parser) simpleKeyEnd() int {
	text, end := p.text, p.pos
	for end < len(text) && classes[text[end]]&inWord != 0 {
		end++
	}
	if end == p.pos || end+1 >= len(text) || text[end] != ':' || classes[text[end+1]]&blank == 0 {
		return -1
	}
	return end
}

// simpleEntry reads the entry at pos if its key is a one-word string, and reports whether it was.
func (p *parser) simpleEntry(indent int) bool {
	start, colon := p.pos, p.simpleKeyEnd()
	if colon < 0 {
		return false
	}
	kind, key := p.options.Resolve(p.text[start:colon])
	if kind != syntax.String {
		return false
	}
	p.pos, p.lastEnd, p.fresh = colon+1, colon, false
	value := p.simpleValue(indent)
	if value == nil {
		value = p.blockValue(indent, inValue)
	}
	value.Key, value.KeySpan = key, p.span(start, colon)
	p.stack = append(p.stack, value)
	return true
}

// simpleValue reads a plain scalar that starts one space after pos, or returns nil.
func (p *parser) simpleValue(parent int) *syntax.Node {
	text, start := p.text, p.pos+1
	if start >= len(text) || text[p.pos] != ' ' || classes[text[start]]&inWord == 0 || text[start] == '-' {
		return nil
	}
	end, isKey := p.plainLine(start)
	if isKey {
		return nil
	}
	node := p.newNode()
	node.Kind, node.Span, node.Text = unresolved, p.span(start, end), text[start:end]
	p.pos, p.lastEnd = end, end
	if next := spacesEnd(text, end+1); next < len(text) && text[end] == '\n' && next-end-1 <= parent && classes[text[next]]&blank == 0 {
		p.pos, p.lineStart, p.fresh = next, end+1, true
	} else {
		p.skipSpaces()
		p.continuePlain(node, parent)
	}
	return p.apply(properties{}, node)
}
