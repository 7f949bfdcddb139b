package yaml

import (
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// place says which indicator precedes a block value.
type place uint8

const (
	// inValue follows "key:". A collection must start on a later line, and a
	// list may be indented no further than the key.
	inValue place = iota
	// inItem follows "-" or the start of a document.
	inItem
	// inExplicit follows "?" or the ":" that answers it, and allows both.
	inExplicit
)

// blockValue reads the value that follows an indicator in a collection indented by parent.
func (p *parser) blockValue(parent int, place place) *syntax.Node {
	var outer properties // those on a line of their own
	for {
		emptyAt := p.pos
		if p.skip(); p.atEnd() || p.fresh && !p.startsValue(parent, place) {
			return p.apply(outer, p.impliedNull(emptyAt))
		}
		start, column := p.pos, p.column()
		mayNest := p.fresh || place != inValue
		if mayNest && p.simpleKeyEnd() >= 0 {
			return p.apply(outer, p.blockMapping(column, start, nil))
		}
		own := p.properties()
		if own.present() && (p.at(p.pos) == '#' || classes[p.at(p.pos)]&lineBreak != 0) {
			outer = outer.with(own)
			p.pos = p.lastEnd
			continue
		}

		switch c := p.at(p.pos); {
		case c == '-' && p.blankAt(p.pos+1):
			if !mayNest || own.present() {
				return p.abandon(parent, p.span(p.pos, p.pos+1), `a list cannot start here; put "-" on a line of its own, or quote the value`)
			}
			return p.apply(outer, p.blockList(column, parent))
		case c == '?' && p.blankAt(p.pos+1) && mayNest && !own.present():
			return p.apply(outer, p.blockMapping(column, start, nil))
		case c == '|' || c == '>':
			return p.apply(outer.with(own), p.blockScalar(parent))
		}

		var first syntax.Node
		isKey := p.inline(&first, own, parent)
		switch {
		case isKey && mayNest:
			p.asKey(&first, own)
			return p.apply(outer, p.blockMapping(column, start, &first))
		case isKey:
			return p.colonInValue(parent, first.Span.Start)
		case first.Kind == unresolved && p.continuePlain(&first, parent) == column && mayNest && !own.present() && !p.followsScalarItem(column):
			// A word above a key in the same column is a key being typed.
			p.fail(first.Span, `this key has no ":"`)
			p.skip()
			return p.apply(outer, p.blockMapping(column, start, nil))
		}
		return p.apply(outer.with(own), p.adopt(&first))
	}
}

// startsValue reports whether the first token of a line belongs to the pending value.
func (p *parser) startsValue(parent int, place place) bool {
	if column := p.column(); column != parent {
		return column > parent
	}
	c := p.at(p.pos)
	return place != inItem && p.atIndicator('-') || c == '|' || c == '>'
}

func (p *parser) impliedNull(at int) *syntax.Node {
	node := p.newNode()
	node.Kind, node.Style, node.Span = syntax.Null, syntax.Implied, p.span(at, at)
	p.lastEnd = at
	return node
}

// abandon reports a mistake, and makes the rest of the entry an unknown value.
func (p *parser) abandon(parent int, at syntax.Span, format string, args ...any) *syntax.Node {
	node := p.newNode()
	node.Span = p.restOfLine(at.Start)
	p.fail(at, format, args...)
	p.skipDeeper(parent)
	return node
}

func (p *parser) colonInValue(parent, start int) *syntax.Node {
	known := len(p.problems)
	node := p.abandon(parent, p.span(p.pos, p.pos+1), `a value that holds ": " must be quoted; a nested key needs a line of its own`)
	node.Span = p.restOfLine(start)
	if first, _ := utf8.DecodeRuneInString(p.text[start:]); len(p.problems) > known && strings.ContainsRune(openingQuotes, first) {
		p.problems[known].Message = `this value holds ": ", and its typographic quotes do not protect it; use straight ones`
	} else if len(p.problems) > known && classes[p.text[start]]&indicator == 0 && !hasComment(node.Span.Text()) {
		problem := &p.problems[known]
		problem.FixTitle, problem.Fix = "Quote the value", []syntax.Edit{node.Span.Replace(quote(node.Span.Text()))}
	}
	return node
}

// blockMapping reads entries at indent. If key is set, it has been read and pos is at its colon.
func (p *parser) blockMapping(indent, start int, key *syntax.Node) *syntax.Node {
	node, mark := p.open(syntax.Mapping, syntax.Block, start)
	if key != nil {
		p.blockEntry(indent, key)
	}
	for p.nextEntry(indent) {
		if p.simpleEntry(indent) {
			continue
		}
		if p.atIndicator('?') {
			p.explicitEntry(indent)
			continue
		}
		if p.atIndicator('-') {
			if !p.lostFirstDash(indent) {
				p.fail(p.span(p.pos, p.pos+1), "a list item cannot stand among keys; indent it under its key")
				if last := p.above(1, indent); last != nil && !last.Scalar() {
					last.Mark(syntax.Invalid)
				}
			}
			for p.skipDeeper(indent); !p.atEnd() && p.column() == indent && p.atIndicator('-'); {
				p.skipDeeper(indent)
			}
			continue
		}
		var key syntax.Node
		own, mistakes := p.properties(), p.mistakes
		if p.inline(&key, own, indent) {
			p.asKey(&key, own)
			p.blockEntry(indent, &key)
		} else if p.mistakes == mistakes {
			p.missingColon(&key)
			p.skipDeeper(indent)
		}
	}
	return p.close(node, mark)
}

func (p *parser) missingColon(key *syntax.Node) {
	for i, c := range []byte(key.Span.Text()) {
		if at := key.Span.Start + i + 1; c == ':' && key.Kind == unresolved {
			problem := p.fail(p.span(at-1, at), `a key needs a space after its ":"`)
			problem.FixTitle, problem.Fix = "Insert a space", []syntax.Edit{p.span(at, at).Replace(" ")}
			return
		}
	}
	p.fail(key.Span.FirstLine(), `this key has no ":"`)
}

func (p *parser) blockEntry(indent int, key *syntax.Node) {
	p.pos = min(p.pos+1, len(p.text))
	p.fresh = false
	p.addEntry(key, p.blockValue(indent, inValue))
}

func (p *parser) explicitEntry(indent int) {
	p.pos++
	p.fresh = false
	key := p.blockValue(indent, inExplicit)
	end := p.lastEnd
	if p.skip(); !p.atEnd() && p.column() == indent && p.atIndicator(':') {
		p.pos++
		p.fresh = false
		p.addEntry(key, p.blockValue(indent, inExplicit))
		return
	}
	p.addEntry(key, p.impliedNull(end))
}

// blockList reads items at indent, which may equal that of the mapping around it.
func (p *parser) blockList(indent, parent int) *syntax.Node {
	node, mark := p.open(syntax.List, syntax.Block, p.pos)
	for more := p.pos < len(p.text); more; more = p.nextEntry(indent) {
		if !p.atIndicator('-') {
			if indent == parent {
				break
			}
			p.fail(p.keyOrLine(), `this line is level with the dashes of a list; indent it into the item above, move it out of the list, or add "- "`)
			for p.skipDeeper(indent); !p.atEnd() && p.column() == indent && !p.atIndicator('-'); {
				p.skipDeeper(indent)
			}
			continue
		}
		p.pos++
		p.fresh = false
		item := p.blockValue(indent, inItem)
		p.stack = append(p.stack, item)
	}
	return p.close(node, mark)
}

// nextEntry moves to the next line at indent, and reports whether there is one.
func (p *parser) nextEntry(indent int) bool {
	if c := p.at(p.pos); p.fresh && classes[c]&inWord != 0 && c != '.' && p.column() <= indent {
		return p.column() == indent
	}
	for {
		switch p.skip(); {
		case p.atEnd():
			return false
		case !p.fresh && p.column() != indent:
			p.fail(p.restOfLine(p.pos), "unexpected text after the value; quote all of it, or start a new line")
			if last := len(p.stack) - 1; last >= 0 && p.stack[last].Style == syntax.Flow && p.stack[last].Span.End == p.lastEnd {
				p.stack[last].Mark(syntax.Invalid)
			}
		case p.column() <= indent:
			return p.column() == indent
		default:
			p.badIndentation(indent)
			continue
		}
		p.skipDeeper(indent)
	}
}
