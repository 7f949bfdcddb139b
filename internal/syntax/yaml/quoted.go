package yaml

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// quoted reads a string in quotes. If it is never closed, nothing is consumed.
func (p *parser) quoted(node *syntax.Node) (closed bool) {
	start, mark := p.pos, p.text[p.pos]
	end, simple, lineStart := start+1, true, p.lineStart
	for ; ; end++ {
		if end >= len(p.text) {
			return false
		}
		switch c := p.text[end]; {
		case c == '\'' && mark == '\'' && p.at(end+1) == '\'', c == '\\' && mark == '"' && classes[p.at(end+1)]&lineBreak == 0:
			end++
			simple = false
			continue
		case classes[c]&lineBreak != 0:
			simple, lineStart = false, end+1
			continue
		case c != mark:
			continue
		}
		break
	}
	node.Kind, node.Style, node.Span, node.Text = syntax.String, syntax.DoubleQuoted, p.span(start, end+1), p.text[start+1:end]
	if mark == '\'' {
		node.Style = syntax.SingleQuoted
	}
	// A string that closes on a later line before more text was probably left
	// open, and its caller reads it again; its escapes are no mistakes then.
	if !simple && (lineStart == p.lineStart || p.flowDepth > 0 || p.endsLine(end+1)) {
		p.unescape(node, mark)
	}
	p.pos, p.lastEnd, p.lineStart = end+1, end+1, lineStart
	return true
}

// openQuote reports the quote at pos, and reads the rest of its line as unknown.
func (p *parser) openQuote(node *syntax.Node) {
	start := p.pos
	*node = syntax.Node{Span: p.restOfLine(start)}
	p.pos, p.lastEnd = node.Span.End, node.Span.End
	problem := p.fail(p.span(start, start+1), "this quote is never closed")
	if p.flowDepth == 0 && !hasComment(node.Span.Text()) {
		problem.FixTitle = "Close the quote"
		problem.Fix = []syntax.Edit{p.span(node.Span.End, node.Span.End).Replace(p.text[start : start+1])}
	}
}

func (p *parser) unescape(node *syntax.Node, mark byte) {
	var text strings.Builder
	text.Grow(len(node.Text))
	for i, end := node.Span.Start+1, node.Span.End-1; i < end; {
		switch c := p.text[i]; {
		case classes[c]&blank != 0:
			next, _, breaks := p.nextLine(i)
			if fold(&text, breaks); breaks == 0 {
				text.WriteString(p.text[i:next])
			}
			i = next
		case c == '\'' && mark == '\'':
			text.WriteByte(c)
			i += 2
		case c == '\\' && mark == '"' && classes[p.at(i+1)]&lineBreak != 0:
			next, _, breaks := p.nextLine(i + 1)
			text.WriteString(strings.Repeat("\n", breaks-1))
			i = next
		case c == '\\' && mark == '"':
			r, size := escape(p.text[i:end])
			// kubectl's YAML reader lacks this escape, though its JSON reader has it.
			if r == '/' && size == 2 && p.options.Kubectl && !DialectOf(p.text).JSON {
				problem := p.note(syntax.Malformed, p.span(i, i+2), `kubectl refuses the escape \/ in YAML; write the slash alone`)
				problem.FixTitle, problem.Fix = "Remove the backslash", []syntax.Edit{p.span(i, i+2).Replace("/")}
			}
			if size == 0 {
				p.note(syntax.Malformed, p.span(i, i+1), "unknown escape in double quotes; double the backslash, or use single quotes")
				node.Kind = syntax.Unknown
				return
			}
			text.WriteRune(r)
			i += size
		default:
			text.WriteByte(c)
			i++
		}
	}
	node.Text = text.String()
}

// escape decodes the escape that text starts with. Its size is 0 if there is none.
func escape(text string) (r rune, size int) {
	if len(text) < 2 {
		return 0, 0
	}
	const letters = "0abt\tnvfre \"'/\\N_LP"
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return [...]rune{0, 7, 8, 9, 9, 10, 11, 12, 13, 27, ' ', '"', '\'', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029}[i], 2
	}
	i := strings.IndexByte("xuU", text[1])
	if size = 2 + 2<<max(i, 0); i < 0 || len(text) < size {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:size], 16, 32)
	if err != nil || code > utf8.MaxRune {
		return 0, 0
	}
	// JSON spells characters beyond the first plane as two escapes.
	if rest := text[size:]; utf16.IsSurrogate(rune(code)) && len(rest) >= 6 && strings.HasPrefix(rest, `\u`) {
		if low, err := strconv.ParseUint(rest[2:6], 16, 16); err == nil {
			return utf16.DecodeRune(rune(code), rune(low)), size + 6
		}
	}
	return rune(code), size
}
