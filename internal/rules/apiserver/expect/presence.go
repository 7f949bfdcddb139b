package expect

import (
	"iter"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// NotBlank demands that optional fields are not written as "". It is for the
// fields in which the server tells "" from absence.
func NotBlank(p *rules.Pass, parent *syntax.Node, fields ...string) {
	for _, field := range fields {
		if value := parent.Get(field); value.Equals("") {
			p.Report(rules.InvalidValue, value, "%s cannot be empty; give it a value or leave it out", p.Name(value)).
				Suggest("Remove "+p.Name(value), parent.Dialect().Remove(value))
		}
	}
}

// Strings demands that no item of a list is empty or null, and that each meets demand.
func Strings(p *rules.Pass, list *syntax.Node, demand func(*rules.Pass, *syntax.Node)) {
	for _, item := range list.Elements() {
		if item.Empty() {
			p.Report(rules.InvalidValue, item, "%s cannot have an empty item", p.Name(list)).
				Suggest("Remove the item", list.Dialect().Remove(item))
			continue
		}
		demand(p, item)
	}
}

// AtMostItems demands that a list is no longer than limit.
func AtMostItems(p *rules.Pass, list *syntax.Node, limit int) {
	if count := Count(list); count > limit {
		p.ReportKey(rules.OutOfRange, list, "%s has %d items; the limit is %d", p.Name(list), count, limit)
	}
}

// Unset demands that a field is not even "" or []; why completes "… cannot be set ".
func Unset(p *rules.Pass, rule *rules.Rule, node *syntax.Node, why string) {
	if node.Present() {
		p.ReportKey(rule, node, "%s cannot be set %s", p.Name(node), why).
			Suggest("Remove "+p.Name(node), node.Remove())
	}
}

// NonNegative demands that each integer field of parent is 0 or more.
func NonNegative(p *rules.Pass, parent *syntax.Node, fields ...string) {
	for _, field := range fields {
		AtLeast(p, parent.Get(field), 0)
	}
}

// Items yields the visible items of the lists under the given fields of parent.
func Items(parent *syntax.Node, fields ...string) iter.Seq[*syntax.Node] {
	return func(yield func(*syntax.Node) bool) {
		for _, field := range fields {
			for _, item := range parent.Get(field).Elements() {
				if !yield(item) {
					return
				}
			}
		}
	}
}
