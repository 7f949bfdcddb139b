package interpolation

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Locator maps many ranges of one string node's value to its source, in time
// linear in the string if they come in ascending order.
type Locator struct {
	node *syntax.Node
	// value and written are offsets of the same place in the value and in the node's span.
	value, written int
}

// NewLocator returns a locator for a string node.
func NewLocator(n *syntax.Node) *Locator { return &Locator{node: n} }

// Span returns where a range of the value stands in its source. Where quoting or
// folding hides that, it returns the string's first line. The range should start with "$".
func (l *Locator) Span(start, end int) syntax.Span {
	n, written := l.node, l.node.Span.Text()
	if start >= end || end > len(n.Text) {
		return n.Span.FirstLine()
	}
	if start < l.value || n.Text[start] != '$' {
		l.value, l.written = 0, 0
	}
	if l.written == 0 && (n.Style == syntax.Literal || n.Style == syntax.Folded) {
		l.written = strings.IndexByte(written, '\n') + 1
	}
	// The nth occurrence of the first byte in the value is its nth in the source.
	first := n.Text[start]
	for skip := strings.Count(n.Text[l.value:start], n.Text[start:start+1]); ; skip-- {
		found := strings.IndexByte(written[l.written:], first)
		if found < 0 {
			l.value, l.written = start, len(written)
			return n.Span.FirstLine()
		}
		l.written += found
		if skip == 0 {
			break
		}
		l.written++
	}
	l.value = start
	at := l.written
	if first != '$' {
		l.value, l.written = 0, 0
	}
	for _, spelling := range []string{n.Text[start:end], strings.ReplaceAll(n.Text[start:end], `"`, `\"`)} {
		if strings.HasPrefix(written[at:], spelling) {
			return n.Span.Source.Span(n.Span.Start+at, n.Span.Start+at+len(spelling))
		}
	}
	return n.Span.FirstLine()
}
