package expect

import (
	"strings"

	netutils "k8s.io/utils/net"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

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

// NoBlanks demands that no item of a list is empty.
func NoBlanks(p *rules.Pass, list *syntax.Node) { Strings(p, list, func(*rules.Pass, *syntax.Node) {}) }

// EachOneOf demands that each item of a list is one of the values.
func EachOneOf(p *rules.Pass, list *syntax.Node, values ...string) {
	Strings(p, list, func(p *rules.Pass, item *syntax.Node) { OneOf(p, item, values...) })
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

// Alone demands that a list which holds the wildcard holds nothing else.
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

// DualStack demands that a list of addresses or ranges has at most one of each IP family.
func DualStack(p *rules.Pass, list *syntax.Node) {
	seen := map[netutils.IPFamily]*syntax.Node{}
	for _, item := range list.Elements() {
		text, _ := item.Str()
		address, _, _ := strings.Cut(text, "/")
		family := netutils.IPFamilyOfString(address)
		if first := seen[family]; first != nil && family != netutils.IPFamilyUnknown {
			p.Report(InvalidAddress, item, "%s takes one IPv4 and one IPv6 item at most, but has two of IPv%s", p.Name(list), family).
				See(first, "the other one")
			return
		}
		seen[family] = item
	}
}
