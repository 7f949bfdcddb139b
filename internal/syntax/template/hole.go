package template

import (
	"math"
	"sort"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

const unbounded = math.MaxInt

// hole is a place in a rendering where an action prints any number of lines.
type hole struct {
	at int
	// The lines may add to a collection at any column from shallowest to deepest.
	shallowest, deepest int
	// orphansBeyond is the column beyond which the next lines belong to the hole's own.
	orphansBeyond int
	// indented means that the action says how far its lines are indented.
	indented bool
	// named means that the lines are a named template's, which may be anything.
	named bool
	// joined means that its first line continues the line above.
	joined bool
}

func holeOf(a *action, at int) hole {
	function, width := a.indentation()
	h := hole{at: at, shallowest: width, deepest: unbounded, orphansBeyond: width, indented: function != ""}
	h.named = strings.Contains(a.code, "include")
	if function != "nindent" {
		h.joined = a.trimBefore
		if !h.joined || !h.indented {
			h.orphansBeyond += a.column
		}
	}
	// Encoded data starts at its margin, while a named template may bring an indentation of its own.
	if h.indented && !h.joined && strings.Contains(a.code, "toYaml") && !h.named {
		h.deepest = h.orphansBeyond
	}
	return h
}

// loosen opens each collection that the hole may add to, and forgets the value that it may continue.
func (h hole) loosen(n *syntax.Node) {
	column := -1
	for n.Kind.IsCollection() {
		if n.Style == syntax.Flow {
			if h.at > n.Span.Start && h.at < n.Span.End {
				n.Visit(loosen)
			}
			return
		}
		text := n.Span.Source.Text
		column = syntax.Column(text, n.Span.Start)
		after := sort.Search(len(n.Items), func(i int) bool { return entryStart(n.Items[i]) >= h.at })
		if column >= h.shallowest && (column <= h.deepest || after == 0) {
			n.Mark(syntax.Open)
		}
		if after == 0 {
			return
		}
		n = n.Items[after-1]
	}
	switch {
	case n.Style == syntax.Implied && h.deepest >= column,
		(n.Style == syntax.Literal || n.Style == syntax.Folded) && h.deepest > column,
		h.joined || h.shallowest > column || h.at < n.Span.End:
		n.Forget()
	}
}

// entryStart returns where an entry's key, or an item's dash or value, begins.
func entryStart(n *syntax.Node) int {
	switch {
	case n.KeySpan.Source != nil:
		return n.KeySpan.Start
	case n.Parent == nil || n.Parent.Style != syntax.Block:
		return n.Span.Start
	}
	return max(strings.LastIndexByte(n.Span.Source.Text[:n.Span.Start], '-'), 0)
}
