package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/secrecy"
)

// maxShown bounds how much of a user's value a message repeats.
const maxShown = 80

// Show renders the value for a message: quoted, shortened, and hidden if sensitive.
func (n *Node) Show() string {
	switch {
	case n == nil:
		return "nothing"
	case n.Is(Sensitive):
		return "the value"
	case n.Kind == String:
		return Quote(n.Text)
	case n.Kind == Bool || n.Kind == Int || n.Kind == Float:
		if written := n.Span.Text(); written != "" && len(written) <= maxShown && !strings.ContainsAny(written, "\n{") {
			return written
		}
		return n.Text
	}
	return n.Kind.String()
}

// Quote renders a user's text for a message, on one line and shortened.
func Quote(text string) string {
	// Once shortened, a URL might no longer show where its password ends.
	text = secrecy.Redact(text)
	if len(text) > maxShown {
		cut := maxShown
		for cut > 0 && !utf8.RuneStart(text[cut]) {
			cut--
		}
		text = text[:cut] + "…"
	}
	return strconv.Quote(text)
}

// Container returns the mapping or list that holds the node, passing over choices.
func (n *Node) Container() *Node {
	if n == nil {
		return nil
	}
	parent := n.Parent
	for parent != nil && parent.Kind == Choice {
		parent = parent.Parent
	}
	return parent
}

// Slot returns the outermost choice that the node is an alternative of, or the
// node itself. That is the node which carries the key.
func (n *Node) Slot() *Node {
	for n.Parent != nil && n.Parent.Kind == Choice {
		n = n.Parent
	}
	return n
}

// Name returns the key that the node stands under; for a list item, its list's.
func (n *Node) Name() string {
	for ; n != nil; n = n.Parent {
		if n.Parent != nil && n.Parent.Kind == Mapping {
			return n.Key
		}
	}
	return ""
}

// PathFrom returns the way from root to the node, such as spec.containers[0].name.
func (n *Node) PathFrom(root *Node) string {
	var steps []string
	for ; n != nil && n != root && n.Parent != nil; n = n.Parent {
		switch n.Parent.Kind {
		case Mapping:
			steps = append(steps, "."+n.Key)
		case List:
			steps = append(steps, "["+strconv.Itoa(n.position())+"]")
		}
	}
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

// position finds the node among its siblings. They are nearly always in source
// order, which keeps many findings in one long list from being quadratic.
func (n *Node) position() int {
	siblings := n.Parent.Items
	guess, found := slices.BinarySearchFunc(siblings, n.Span.Start, func(item *Node, start int) int {
		return item.Span.Start - start
	})
	if found && siblings[guess] == n {
		return guess
	}
	return slices.Index(siblings, n)
}

// Mention returns the smallest span that points the node out: a one-line
// scalar's own text, otherwise its key, otherwise its first key or line.
func (n *Node) Mention() Span {
	if n.Kind != Mapping && n.Kind != List && n.Span.End > n.Span.Start && !strings.Contains(n.Span.Text(), "\n") {
		return n.Span
	}
	return n.Heading()
}

// Heading returns the node's key, or for a list item or root its first key or line.
func (n *Node) Heading() Span {
	switch slot := n.Slot(); {
	case n.KeySpan.Source != nil:
		return n.KeySpan
	case slot.KeySpan.Source != nil:
		return slot.KeySpan
	case n.Kind == Mapping && len(n.Items) > 0 && n.Span.Holds(n.Items[0].KeySpan):
		return n.Items[0].KeySpan
	case n.Span.End == n.Span.Start && n.Parent != nil:
		return n.Parent.Heading()
	}
	return n.Span.FirstLine()
}
