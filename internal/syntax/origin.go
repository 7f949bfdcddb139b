package syntax

import "slices"

// Origin is a place that a value passed through between the text where it is written, which is
// its node's span, and the object that it ends up in: a template's action, say, or a replacement.
type Origin struct {
	At Span
	// Note says what happened there, as the message of a related place.
	Note string
	// Layer is that of the text at At. See Node.Layer.
	Layer uint16
}

// AddOrigin records a further place that the node passed through.
func (n *Node) AddOrigin(origin Origin) {
	extra := n.Extend()
	// Copies of a node share the list, so it must not grow in place.
	extra.Origins = append(slices.Clip(extra.Origins), origin)
}

// Origins returns the places that the node passed through, earliest first. A node
// that has none of its own came with the nearest collection above it that has some.
func (n *Node) Origins() []Origin {
	if n == nil {
		return nil
	}
	source := n.Span.Source
	for ; n != nil && n.Span.Source == source; n = n.Parent {
		if n.Extra != nil && len(n.Extra.Origins) > 0 {
			return n.Extra.Origins
		}
	}
	return nil
}
