package yaml

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// maxLookAround bounds the search for a line's ends, so that many edits on one
// very long line stay linear. Edits that need whole lines give up beyond it.
const maxLookAround = 4096

// newline returns the line ending that the text uses.
func newline(text string) string {
	if i := strings.IndexByte(text[:min(len(text), maxLookAround)], '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// withEndings gives lines the line ending that text uses.
func withEndings(lines, text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(lines, "\r\n", "\n"), "\n", newline(text))
}

func lineStart(text string, at int) int {
	from := max(at-maxLookAround, 0)
	return from + strings.LastIndexByte(text[from:at], '\n') + 1
}

// nextLineStart returns the offset after the line break at or after at.
func nextLineStart(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func columnOf(text string, at int) int { return at - lineStart(text, at) }

// leadsLine reports whether only indentation precedes at on its line.
func leadsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// written returns the span of the value as it stands in its place: for an alias, the alias.
func written(node *syntax.Node) syntax.Span {
	if node.IsAlias() {
		return node.Extra.Alias
	}
	return node.Span
}

func writtenEnd(node *syntax.Node) int { return max(written(node).End, node.KeySpan.End) }

// editable reports whether the node stands where the tree has it, rather than
// being brought there by an alias or a merge.
func editable(node *syntax.Node) bool {
	if node == nil || node.Span.Source == nil || node.Is(syntax.Merged) {
		return false
	}
	if !plainlyWritten(node) {
		return false
	}
	for above := node.Parent; above != nil; above = above.Parent {
		if above.Is(syntax.Merged) || written(above) != above.Span {
			return false
		}
	}
	return true
}

// plainlyWritten is false in the rare layouts that edits do not handle: a key with
// an anchor, tag or "?" in front, and lines that end in a lone carriage return.
func plainlyWritten(node *syntax.Node) bool {
	text, whole := node.Span.Source.Text, written(node)
	if key := node.KeySpan; key.Source == node.Span.Source {
		lead := strings.TrimRight(text[lineStart(text, key.Start):key.Start], " \t")
		if strings.Trim(lead, " -") != "" && !strings.HasSuffix(lead, ",") && !strings.HasSuffix(lead, "{") {
			return false
		}
	}
	near := func(at int) string { return text[max(at-maxLookAround/8, 0):min(at+maxLookAround/8, len(text))] }
	for _, stretch := range []string{near(whole.Start), near(whole.End)} {
		if strings.Count(strings.TrimSuffix(stretch, "\r"), "\r") != strings.Count(stretch, "\r\n") {
			return false
		}
	}
	return true
}

// commentsAbove returns where the comment lines directly above the line at start begin.
func commentsAbove(text string, start int) int {
	column := len(text[start:]) - len(strings.TrimLeft(text[start:], " "))
	for start > 0 {
		above := lineStart(text, start-1)
		line := text[above:start]
		if content := strings.TrimLeft(line, " "); !strings.HasPrefix(content, "#") || len(line)-len(content) != column {
			break
		}
		start = above
	}
	return start
}

// reindent moves every non-empty line by delta columns.
func reindent(lines string, delta int) string {
	var moved strings.Builder
	for line := range strings.Lines(lines) {
		if strings.TrimRight(line, "\r\n") != "" {
			spaces := len(line) - len(strings.TrimLeft(line, " "))
			moved.WriteString(strings.Repeat(" ", max(spaces+delta, 0)))
			line = line[spaces:]
		}
		moved.WriteString(line)
	}
	return moved.String()
}

// indentStep returns how far the document indents a mapping under a key.
func indentStep(node *syntax.Node) int {
	for ; node != nil; node = node.Parent {
		if node.Kind == syntax.Mapping && node.Style == syntax.Block && node.KeySpan.Source != nil && editable(node) && written(node) == node.Span {
			text := node.Span.Source.Text
			if step := columnOf(text, node.Span.Start) - columnOf(text, node.KeySpan.Start); step > 0 {
				return step
			}
		}
	}
	return 2
}
