package yaml

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Kinds that a node has only while it is being read.
const (
	// unresolved is a plain scalar that awaits its tag and its later lines.
	unresolved syntax.Kind = 100 + iota
	// indirect stands for the node in Parent, which is already allocated.
	indirect
)

// inline reads a node that may turn out to be a key: a flow collection, an
// alias, a quoted scalar, or the first line of a plain one. It reports whether
// a colon follows, and then leaves pos there. Keys are read into the caller's
// variable, since most need no node of their own.
func (p *parser) inline(node *syntax.Node, own properties, parent int) (isKey bool) {
	start, line := p.pos, p.lineStart
	switch c := p.at(start); {
	case classes[c]&(indicator|lineBreak) == 0 && (c != ':' || !p.blankAt(start+1)):
		end, _ := p.plainLine(start)
		node.Kind, node.Span, node.Text = unresolved, p.span(start, end), p.text[start:end]
		p.pos, p.lastEnd = end, end
	case c == '"' || c == '\'':
		if !p.quoted(node) || p.lineStart != line && !p.endsLine(p.pos) {
			p.pos, p.lineStart = start, line
			p.openQuote(node)
			p.skipDeeperUnlessKey(parent)
			return false
		}
	case c == '{' && p.at(start+1) == '{':
		p.noteTemplate(start)
		node.Span = p.restOfLine(start)
		node.Text = node.Span.Text()
		p.skipDeeper(parent)
		return false
	case c == '[' || c == '{':
		collection := p.flowInBlock(parent)
		*node = syntax.Node{Kind: indirect, Parent: collection, Span: collection.Span}
	case c == '*' && p.alias(node):
	case own.present() && (c == ':' || classes[c]&lineBreak != 0):
		node.Kind, node.Style, node.Span = syntax.Null, syntax.Implied, p.span(start, start)
	default:
		*node = *p.abandon(parent, p.span(start, min(start+1, len(p.text))), "a value cannot start with %q; put it in quotes", rune(c))
		return false
	}
	if p.lineStart != line {
		return false
	}
	p.fresh = false
	p.skipSpaces()
	return p.atIndicator(':')
}

// skipDeeperUnlessKey passes the lines that a broken string may have run on to.
func (p *parser) skipDeeperUnlessKey(parent int) {
	if p.skip(); !p.atEnd() && p.column() > parent {
		p.skipDeeper(parent)
	}
}

// endsLine reports whether only blanks or a comment follow i on its line.
func (p *parser) endsLine(i int) bool {
	for p.at(i) == ' ' || p.at(i) == '\t' {
		i++
	}
	return p.at(i) == '#' || classes[p.at(i)]&lineBreak != 0
}

// plainLine returns where the plain text at start ends on its line, and whether a key's colon ends it.
func (p *parser) plainLine(start int) (end int, isKey bool) {
	text := p.text
	for end = start; end < len(text); end++ {
		c := text[end]
		if classes[c]&endsPlain == 0 {
			continue
		}
		if isKey = c == ':' && p.blankAt(end+1); isKey || classes[c]&lineBreak != 0 || c == '#' && end > start && p.blankAt(end-1) {
			break
		}
	}
	for end > start && classes[text[end-1]]&blank != 0 {
		end--
	}
	return end, isKey
}

// nextLine looks past the blanks at from. It returns the next character, where
// its line starts, and how many line breaks lie between.
func (p *parser) nextLine(from int) (next, lineStart, breaks int) {
	for next, lineStart = from, p.lineStart; next < len(p.text) && classes[p.text[next]]&blank != 0; {
		if classes[p.text[next]]&lineBreak == 0 {
			next++
			continue
		}
		lineStart = p.afterBreak(next)
		next = spacesEnd(p.text, lineStart)
		breaks++
	}
	return next, lineStart, breaks
}

// fold writes what line breaks inside a scalar stand for.
func fold(text *strings.Builder, breaks int) {
	if breaks == 1 {
		text.WriteByte(' ')
	}
	for ; breaks > 1; breaks-- {
		text.WriteByte('\n')
	}
}

// continuePlain adds a plain scalar's later lines. It stops before a line that
// holds a key, and returns that key's column if it directly follows the first line, or -1.
func (p *parser) continuePlain(node *syntax.Node, parent int) (keyColumn int) {
	var text strings.Builder
	keyColumn = -1
	for {
		next, lineStart, breaks := p.nextLine(node.Span.End)
		if breaks == 0 || next >= len(p.text) || next-lineStart <= parent || p.text[next] == '#' || next == lineStart && p.documentEndAt(next) {
			break
		}
		if tab := strings.IndexByte(p.text[lineStart:next], '\t'); tab >= 0 && tab <= parent {
			break
		}
		end, isKey := p.plainLine(next)
		if isKey {
			if text.Len() == 0 {
				keyColumn = next - lineStart
			}
			break
		}
		if text.Len() == 0 {
			text.WriteString(node.Text)
		}
		fold(&text, breaks)
		text.WriteString(p.text[next:end])
		node.Span.End, node.Text = end, text.String()
		p.pos, p.lastEnd, p.lineStart = end, end, lineStart
	}
	return keyColumn
}

// flowPlain reads a plain scalar inside brackets.
func (p *parser) flowPlain(node *syntax.Node) {
	start, end := p.pos, p.flowPlainLine(p.pos)
	node.Kind, node.Text = unresolved, p.text[start:end]
	var text strings.Builder
	for {
		next, lineStart, breaks := p.nextLine(end)
		if breaks == 0 || next >= len(p.text) || p.text[next] == '#' || next == lineStart && p.documentEndAt(next) {
			break
		}
		lineEnd := p.flowPlainLine(next)
		if lineEnd == next {
			break
		}
		if text.Len() == 0 {
			text.WriteString(node.Text)
		}
		fold(&text, breaks)
		text.WriteString(p.text[next:lineEnd])
		node.Text, end, p.lineStart = text.String(), lineEnd, lineStart
	}
	node.Span, p.pos, p.lastEnd = p.span(start, end), end, end
}

func (p *parser) flowPlainLine(start int) (end int) {
	for end = start; end < len(p.text); end++ {
		c := p.text[end]
		if c == '$' && p.at(end+1) == '{' {
			// A variable is substituted before any YAML reader sees its braces.
			if length := strings.IndexAny(p.text[end+2:], "{}\n"); length >= 0 && p.text[end+2+length] == '}' {
				end += 2 + length
			}
		} else if classes[c]&(flowMark|lineBreak) != 0 || c == ':' && p.blankAt(end+1) || c == '#' && end > start && p.blankAt(end-1) {
			break
		}
	}
	for end > start && p.blankAt(end-1) {
		end--
	}
	return end
}

// templateValue reads "{{ … }}" inside brackets as an unknown value.
func (p *parser) templateValue(node *syntax.Node) {
	start := p.pos
	p.noteTemplate(start)
	for p.pos < len(p.text) && classes[p.text[p.pos]]&lineBreak == 0 && !strings.HasSuffix(p.text[start:p.pos], "}}") {
		p.pos++
	}
	p.pos = p.flowPlainLine(p.pos)
	node.Span, node.Text, p.lastEnd = p.span(start, p.pos), p.text[start:p.pos], p.pos
}

// adopt gives a node read by inline or flowNode its place in the tree.
func (p *parser) adopt(read *syntax.Node) *syntax.Node {
	if read.Kind == indirect {
		return read.Parent
	}
	node := p.newNode()
	node.Kind, node.Style, node.Span, node.Text = read.Kind, read.Style, read.Span, read.Text
	return node
}

func hasComment(line string) bool {
	return strings.Contains(line, " #") || strings.Contains(line, "\t#")
}
