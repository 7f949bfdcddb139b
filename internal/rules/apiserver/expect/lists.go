package expect

import (
	"iter"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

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

// Count returns how many items or entries a collection certainly has.
func Count(node *syntax.Node) int {
	count := 0
	for i := range len(node.Elements()) + len(node.Entries()) {
		if node.Items[i].Kind != syntax.Choice {
			count++
		}
	}
	return count
}

// AtMostItems requires that a list is no longer than limit.
func AtMostItems(p *rules.Pass, list *syntax.Node, limit int) {
	if count := Count(list); count > limit {
		p.ReportKey(rules.OutOfRange, list, "%s has %d items; the limit is %d", p.Name(list), count, limit)
	}
}

// Strings requires that no item of a list is empty or null, and runs check on each.
func Strings(p *rules.Pass, list *syntax.Node, check func(*rules.Pass, *syntax.Node)) {
	for _, item := range list.Elements() {
		if item.Empty() {
			p.Report(rules.InvalidValue, item, "%s cannot have an empty item", p.Name(list)).
				Suggest("Remove the item", list.Dialect().Remove(item))
			continue
		}
		check(p, item)
	}
}

// NoBlanks requires that no item of a list is empty.
func NoBlanks(p *rules.Pass, list *syntax.Node) { Strings(p, list, func(*rules.Pass, *syntax.Node) {}) }

// EachOneOf requires that each item of a list is one of the values.
func EachOneOf(p *rules.Pass, list *syntax.Node, values ...string) {
	Strings(p, list, func(p *rules.Pass, item *syntax.Node) { OneOf(p, item, values...) })
}

// Unique requires that the items of the lists differ in a non-empty scalar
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

// UniqueOrBlank is Unique for a list in which the empty value counts too, and so may appear once.
func UniqueOrBlank(p *rules.Pass, field string, list *syntax.Node) {
	Unique(p, field, list)
	var first *syntax.Node
	for _, item := range list.Elements() {
		value, what := item, "are empty"
		if field != "" {
			value, what = item.Get(field), "have no "+p.Spell(item, field)
		}
		if !value.Empty() {
			continue
		}
		if first != nil {
			p.ReportKey(DuplicateEntry, item, "two items of %s %s; each must differ", p.Name(list), what).See(first, "the other one")
			return
		}
		first = item
	}
}

// Alone requires that a list which holds the wildcard holds nothing else.
func Alone(p *rules.Pass, list *syntax.Node, wildcard string) {
	if Count(list) < 2 {
		return
	}
	for _, item := range list.Elements() {
		if item.Equals(wildcard) {
			p.Report(RedundantWildcard, item, "%q covers everything, so it must be the only item of %s", wildcard, p.Name(list))
			return
		}
	}
}
