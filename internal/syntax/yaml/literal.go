package yaml

import (
	"bytes"

	"pulumi-k8s-lsp/internal/syntax"
)

// blockScalar reads a "|" or ">" string in a collection indented by parent.
func (p *parser) blockScalar(parent int) *syntax.Node {
	start := p.pos
	indent, chomp := 0, byte(0)
	for p.pos++; p.pos <= start+2; p.pos++ {
		if c := p.at(p.pos); (c == '+' || c == '-') && chomp == 0 {
			chomp = c
		} else if c >= '1' && c <= '9' && indent == 0 {
			indent = max(parent, 0) + int(c-'0')
		} else {
			break
		}
	}
	if !p.endsLine(p.pos) {
		return p.abandon(parent, p.span(start, start+1), "text after %q must start on the next line; or quote the value", rune(p.text[start]))
	}
	node := p.newNode()
	node.Kind, node.Style, node.Span = syntax.String, syntax.Literal, p.span(start, p.pos)
	if p.text[start] == '>' {
		node.Style = syntax.Folded
	}
	p.skipLine()
	if indent == 0 {
		indent = max(p.firstIndent(p.afterBreak(p.pos)), parent+1, 1)
	}

	text := &p.scratch
	text.Reset()
	breaks, started, wasIndented := 0, false, false
	for p.pos < len(p.text) {
		lineStart := p.afterBreak(p.pos)
		content := min(spacesEnd(p.text, lineStart), lineStart+indent)
		end := p.lineEnd(content)
		if content < end && content < lineStart+indent {
			break
		}
		p.pos, p.lineStart = end, lineStart
		if content < end {
			indented := p.blankAt(content)
			if node.Style == syntax.Folded && started && !indented && !wasIndented {
				if breaks--; breaks == 0 {
					text.WriteByte(' ')
				}
			}
			writeBreaks(text, breaks)
			text.WriteString(p.text[content:end])
			breaks, started, wasIndented, node.Span.End = 0, true, indented, end
		}
		if end < len(p.text) {
			breaks++
		}
	}
	if chomp == '+' {
		writeBreaks(text, breaks)
	} else if chomp == 0 && started {
		writeBreaks(text, min(breaks, 1))
	}
	node.Text, p.lastEnd, p.fresh = text.String(), node.Span.End, false
	return node
}

// firstIndent returns the deepest indentation up to the first line with text.
func (p *parser) firstIndent(lineStart int) (indent int) {
	for i := lineStart; i < len(p.text); i++ {
		if classes[p.text[i]]&lineBreak != 0 {
			lineStart = i + 1
		} else if p.text[i] == ' ' {
			indent = max(indent, i+1-lineStart)
		} else {
			break
		}
	}
	return indent
}

func writeBreaks(text *bytes.Buffer, count int) {
	for ; count > 0; count-- {
		text.WriteByte('\n')
	}
}
