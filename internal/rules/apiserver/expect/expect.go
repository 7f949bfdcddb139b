// Package expect holds the assertions that the API server's rules share: each function
// states one requirement on a node, reports if it is certainly not met, and is
// silent on absent or unknown values unless it says otherwise.
package expect

import (
	"math"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// OneOf requires that a non-empty string is one of the values.
func OneOf(p *rules.Pass, node *syntax.Node, values ...string) {
	if text, ok := node.Str(); ok && text != "" && !slices.Contains(values, text) {
		p.NotOneOf(node, values)
	}
}

// Between requires that an integer lies in a range, both ends included.
func Between(p *rules.Pass, node *syntax.Node, low, high int64) {
	value, ok := node.Int()
	switch {
	case !ok || low <= value && value <= high:
	case high == math.MaxInt64:
		p.Report(rules.OutOfRange, node, "%s must be at least %d, but is %s", p.Name(node), low, node.Show())
	default:
		p.Report(rules.OutOfRange, node, "%s must be from %d to %d, but is %s", p.Name(node), low, high, node.Show())
	}
}

// AtLeast requires that an integer is low or more.
func AtLeast(p *rules.Pass, node *syntax.Node, low int64) { Between(p, node, low, math.MaxInt64) }

// NonNegative requires that each integer field of parent is 0 or more.
func NonNegative(p *rules.Pass, parent *syntax.Node, fields ...string) {
	for _, field := range fields {
		AtLeast(p, parent.Get(field), 0)
	}
}

// AtMostBytes requires that a string is no longer than limit.
func AtMostBytes(p *rules.Pass, node *syntax.Node, limit int) {
	if text, _ := node.Str(); len(text) > limit {
		p.Report(rules.OutOfRange, node, "%s %s", p.Name(node), TooLong(text, limit))
	}
}
