package yaml

import (
	"pulumi-k8s-lsp/internal/syntax"
)

// flowInBlock reads a flow collection, and recovers if it is not closed.
func (p *parser) flowInBlock(parent int) *syntax.Node {
	start, lineStart, known, pending := p.pos, p.lineStart, len(p.problems), len(p.pending)
	node, closed := p.flow(parent)
	if closed || p.overLimit {
		return node
	}
	// Running into the next block entry means that the bracket was never closed.
	if p.atEnd() || p.lineStart != lineStart && spacesEnd(p.text, p.lineStart)-p.lineStart <= parent {
		p.problems = p.problems[:known]
		p.fail(p.span(start, start+1), "this %q is never closed", p.text[start:start+1])
	} else {
		p.fail(p.span(p.pos, p.pos+1), `unexpected %q: separate entries with ",", and quote a value that holds punctuation`, rune(p.text[p.pos]))
	}
	if parent >= 0 && p.mistakes < maxMistakes {
		node.Forget()
		node.Span = p.restOfLine(start)
		p.pending = p.pending[:pending]
		p.pos, p.lineStart = start, lineStart
	}
	p.skipDeeper(parent)
	if c := p.at(p.pos); c == ']' || c == '}' {
		p.skipDeeper(parent)
	}
	return node
}

// flow reads a bracketed collection. If it is not closed, pos is at the obstacle.
func (p *parser) flow(parent int) (node *syntax.Node, closed bool) {
	kind, closer := syntax.List, byte(']')
	if p.text[p.pos] == '{' {
		kind, closer = syntax.Mapping, '}'
	}
	node, mark := p.open(kind, syntax.Flow, p.pos)
	p.flowDepth++
	p.pos = min(p.pos+1, len(p.text))
	p.fresh = false
	for {
		if p.skip(); p.atEnd() {
			break
		}
		if p.text[p.pos] == closer {
			p.pos++
			p.lastEnd, p.fresh, closed = p.pos, false, true
			break
		}
		if !p.flowEntry(kind, parent) {
			break
		}
		p.skip()
		if c := p.at(p.pos); c == ',' {
			p.pos++
		} else if (c == '"' || c == '{') && p.fresh && p.column() > parent {
			problem := p.fail(p.span(p.lastEnd-1, p.lastEnd), `a "," is missing after this entry`)
			problem.FixTitle, problem.Fix = "Insert a comma", []syntax.Edit{p.span(p.lastEnd, p.lastEnd).Replace(",")}
		} else if c != closer {
			break
		}
	}
	p.flowDepth--
	return p.close(node, mark), closed
}

// flowEntry reads an entry or item, and reports whether it could.
func (p *parser) flowEntry(kind syntax.Kind, parent int) bool {
	start := p.pos
	explicit := p.text[p.pos] == '?'
	if explicit {
		p.pos++
	}
	// A key that is left out stands here.
	p.lastEnd = p.pos
	p.skip()
	var first syntax.Node
	own, ok := p.flowNode(&first, parent)
	if p.pos == start {
		return false
	}
	end := p.lastEnd
	if ok {
		p.skip()
	}
	hasValue := ok && p.at(p.pos) == ':'
	if kind == syntax.List && !hasValue && !explicit {
		item := p.apply(own, p.adopt(&first))
		p.stack = append(p.stack, item)
		return ok
	}
	if !ok {
		return false
	}
	p.asKey(&first, own)

	var pair *syntax.Node
	var mark int
	if kind == syntax.List {
		pair, mark = p.open(syntax.Mapping, syntax.Flow, start)
	}
	if hasValue {
		p.pos = min(p.pos+1, len(p.text))
		p.lastEnd = p.pos
		p.skip()
		var value syntax.Node
		own, ok = p.flowNode(&value, parent)
		p.addEntry(&first, p.apply(own, p.adopt(&value)))
	} else {
		p.addEntry(&first, p.impliedNull(end))
	}
	if pair != nil {
		p.close(pair, mark)
		p.stack = append(p.stack, pair)
	}
	return ok
}

// flowNode reads a node inside brackets. Where there is none it yields a null.
func (p *parser) flowNode(node *syntax.Node, parent int) (own properties, ok bool) {
	if own = p.properties(); own.present() {
		p.skip()
	}
	switch c := p.at(p.pos); {
	case p.atEnd() || c == ',' || c == ']' || c == '}' || c == ':':
		node.Kind, node.Style, node.Span = syntax.Null, syntax.Implied, p.span(p.lastEnd, p.lastEnd)
	case c == '{' && p.at(p.pos+1) == '{':
		p.templateValue(node)
	case c == '[' || c == '{':
		collection, closed := p.flow(parent)
		*node = syntax.Node{Kind: indirect, Parent: collection, Span: collection.Span}
		return own, closed
	case c == '"' || c == '\'':
		if !p.quoted(node) {
			p.openQuote(node)
		}
	case c == '*' && p.alias(node):
	case classes[c]&(indicator|flowMark) != 0 || p.atIndicator('-'):
		node.Span = p.span(p.pos, p.pos)
		return own, false
	default:
		p.flowPlain(node)
	}
	p.fresh = false
	return own, true
}
