package pulumi

import (
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// each visits what may stand under keys, looking into the arms of conditionals.
func each(n *syntax.Node, visit func(*syntax.Node), keys ...string) {
	switch {
	case n == nil:
	case n.Kind == syntax.Choice:
		for _, alternative := range n.Items {
			each(alternative, visit, keys...)
		}
	case len(keys) == 0:
		visit(n)
	default:
		each(n.Entry(keys[0]), visit, keys[1:]...)
	}
}

// eachItem visits the items of the lists that may stand under keys.
func eachItem(n *syntax.Node, visit func(*syntax.Node), keys ...string) {
	each(n, func(list *syntax.Node) {
		for _, item := range list.Elements() {
			each(item, visit)
		}
	}, keys...)
}

// placeOf returns the expression that stands in a node's place, rather than the literal that it leads to.
func placeOf(n *syntax.Node) syntax.Span {
	at := n.Span
	if origin := script.OriginOf(n); origin != nil && n.Slot() == n && origin.Written().Source != nil {
		return origin.Written().FirstLine()
	} else if n.Extra != nil && n.Extra.Written.Source != nil {
		at = n.Extra.Written
	}
	if key := n.Slot().KeySpan; key.Source != nil && at != at.FirstLine() {
		return key
	}
	return at.FirstLine()
}

// isSet reports whether a field certainly has a value, be it known or not.
func isSet(n *syntax.Node) bool {
	if n == nil || n.Is(syntax.Invalid) {
		return false
	}
	if origin := script.OriginOf(n); origin != nil {
		return origin.Core().Defined()
	}
	return n.Present() || n.Extra != nil && n.Extra.Type != syntax.Unknown
}

// openAll allows, at every level, for fields that come from elsewhere.
func openAll(root *syntax.Node) {
	root.Visit(func(n *syntax.Node) {
		switch n.Kind {
		case syntax.Mapping, syntax.List:
			n.Mark(syntax.Open)
		case syntax.Null:
			n.Forget()
		}
	})
}
