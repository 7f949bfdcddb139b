// Package expect is the vocabulary of the API server's rules: each function
// states one demand on a node, reports if it is certainly not met, and is
// silent on absent or unknown values unless it says otherwise.
package expect

import (
	"math"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// LastKnownGates is the last release whose default feature gates are known.
// After it, what a gate might allow is accepted.
const LastKnownGates schema.Release = 37

// Required demands that each field of parent is there and is not "" or [].
// An empty mapping passes. It does nothing if parent is absent.
func Required(p *rules.Pass, parent *syntax.Node, fields ...string) {
	if !parent.Present() {
		return
	}
	for _, field := range fields {
		switch value := parent.Get(field); {
		case value == nil:
			p.Missing(parent, field, "%s needs %q", p.Describe(parent), p.Spell(parent, field))
		case value.Empty() && value.Kind != syntax.Mapping:
			p.Missing(parent, field, "%q must not be empty", p.Spell(parent, field))
		}
	}
}

// OneOf demands that a non-empty string is one of the values.
func OneOf(p *rules.Pass, node *syntax.Node, values ...string) {
	if text, ok := node.Str(); ok && text != "" && !slices.Contains(values, text) {
		p.NotOneOf(node, values)
	}
}

// Between demands that an integer lies in a range, both ends included.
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

// AtLeast demands that an integer is low or more.
func AtLeast(p *rules.Pass, node *syntax.Node, low int64) { Between(p, node, low, math.MaxInt64) }

// Forbidden demands that a field is unset; why completes "… cannot be set ".
// A field that holds "" or [] counts as unset.
func Forbidden(p *rules.Pass, node *syntax.Node, why string) {
	if IsSet(node) {
		Unset(p, ForbiddenField, node, why)
	}
}

// IsSet reports whether the server certainly sees a value: "" and [] are unset, {} is set.
func IsSet(node *syntax.Node) bool {
	return node.Filled() || node.Present() && node.Kind == syntax.Mapping
}

// AtMostOne demands that no two of the fields are set.
func AtMostOne(p *rules.Pass, parent *syntax.Node, fields ...string) {
	var first *syntax.Node
	for _, entry := range parent.Entries() {
		switch {
		case !IsSet(entry) || !slices.Contains(fields, entry.Key):
		case first == nil:
			first = entry
		default:
			p.ReportKey(ExclusiveFields, entry, "%s cannot have both %q and %q; keep one",
				p.Describe(parent), p.Name(first), p.Name(entry)).See(first, "%s is set here", p.Name(first))
			return
		}
	}
}

// AtLeastOne demands that one of the fields is set. It does nothing if parent is absent.
func AtLeastOne(p *rules.Pass, parent *syntax.Node, fields ...string) {
	if !parent.Present() {
		return
	}
	for _, field := range fields {
		if value := parent.Get(field); !value.Empty() || IsSet(value) {
			return
		}
	}
	spelt := make([]string, len(fields))
	for i, field := range fields {
		spelt[i] = p.Spell(parent, field)
	}
	p.Missing(parent, fields[0], "%s needs one of %s", p.Describe(parent), strings.Join(spelt, ", "))
}

// ExactlyOne demands that one of the fields is set, and no other.
func ExactlyOne(p *rules.Pass, parent *syntax.Node, fields ...string) {
	AtLeastOne(p, parent, fields...)
	AtMostOne(p, parent, fields...)
}

// Unique demands that the items of the lists differ in a non-empty scalar
// field, or with field "" that the items themselves differ.
func Unique(p *rules.Pass, field string, lists ...*syntax.Node) {
	count := 0
	for _, list := range lists {
		count += len(list.Elements())
	}
	if count < 2 {
		return
	}
	seen := map[string]*syntax.Node{}
	for _, list := range lists {
		for _, value := range list.Elements() {
			if field != "" {
				value = value.Get(field)
			}
			if !value.Scalar() || value.Text == "" {
				continue
			}
			if first := seen[value.Text]; first != nil {
				where := "twice in " + p.Name(list)
				if home := lists[0]; home != list && first.Container().Container() == home {
					where = "in both " + p.Name(home) + " and " + p.Name(list)
				}
				p.Report(DuplicateEntry, value, "%s appears %s; each must differ", value.Show(), where).See(first, "first used here")
				continue
			}
			seen[value.Text] = value
		}
	}
}
