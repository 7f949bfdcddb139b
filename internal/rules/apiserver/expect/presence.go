package expect

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Required requires that each field of parent is there and is not "" or [].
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

// NotBlank requires that optional fields are not written as "". It is for the
// fields in which the server tells "" from absence.
func NotBlank(p *rules.Pass, parent *syntax.Node, fields ...string) {
	for _, field := range fields {
		if value := parent.Get(field); value.Equals("") {
			p.Report(rules.InvalidValue, value, "%s cannot be empty; give it a value or leave it out", p.Name(value)).
				Suggest("Remove "+p.Name(value), parent.Dialect().Remove(value))
		}
	}
}

// Forbidden requires that a field is unset; why completes "… cannot be set ".
// A field that holds "" or [] counts as unset.
func Forbidden(p *rules.Pass, node *syntax.Node, why string) {
	if IsSet(node) {
		Unset(p, ForbiddenField, node, why)
	}
}

// Unset requires that a field is not even "" or []; why completes "… cannot be set ".
func Unset(p *rules.Pass, rule *rules.Rule, node *syntax.Node, why string) {
	if node.Present() {
		p.ReportKey(rule, node, "%s cannot be set %s", p.Name(node), why).
			Suggest("Remove "+p.Name(node), node.Remove())
	}
}

// IsSet reports whether the server certainly sees a value: "" and [] are unset, {} is set.
func IsSet(node *syntax.Node) bool {
	return node.Filled() || node.Present() && node.Kind == syntax.Mapping
}

// AtMostOne requires that no two of the fields are set.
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

// AtLeastOne requires that one of the fields is set. It does nothing if parent is absent.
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

// ExactlyOne requires that one of the fields is set, and no other.
func ExactlyOne(p *rules.Pass, parent *syntax.Node, fields ...string) {
	AtLeastOne(p, parent, fields...)
	AtMostOne(p, parent, fields...)
}
