package expect

import (
	"net/netip"
	"strings"

	netutils "k8s.io/utils/net"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// strictAddresses is the release that refuses ambiguous addresses in the fields that once took them.
const strictAddresses schema.Release = 36

// IP requires an IP address. An ambiguous one, such as 010.0.0.1, gets a
// warning until the release that refuses it.
func IP(p *rules.Pass, node *syntax.Node) {
	text, _ := node.Str()
	if text == "" {
		return
	}
	if address, err := netip.ParseAddr(text); err == nil && !address.Is4In6() && address.Zone() == "" {
		if address.Is6() {
			warnOfSpelling(p, node, address.String())
		}
		return
	}
	if meant := netutils.ParseIPSloppy(text); meant != nil {
		ambiguous(p, node, meant.String())
		return
	}
	p.Report(InvalidAddress, node, "%s is not an IP address, such as 10.0.0.1 or 2001:db8::1", subject(p, node))
}

// CIDR requires an address range. An ambiguous one, such as 10.0.0.1/8, gets a
// warning until the release that refuses it.
func CIDR(p *rules.Pass, node *syntax.Node) {
	text, _ := node.Str()
	if text == "" {
		return
	}
	if prefix, err := netip.ParsePrefix(text); err == nil && !prefix.Addr().Is4In6() && prefix == prefix.Masked() {
		if prefix.Addr().Is6() {
			warnOfSpelling(p, node, prefix.String())
		}
		return
	}
	if _, meant, err := netutils.ParseCIDRSloppy(text); err == nil {
		ambiguous(p, node, meant.String())
		return
	}
	finding := p.Report(InvalidAddress, node, "%s is not an address range, such as 10.0.0.0/24 or 2001:db8::/64", subject(p, node))
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" && !node.Is(syntax.Sensitive) {
		single := netip.PrefixFrom(address, address.BitLen()).String()
		finding.Suggest("Change to "+single, node.Set(single))
	}
}

// DualStack requires that a list of addresses or ranges has at most one of each IP family.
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

func ambiguous(p *rules.Pass, node *syntax.Node, meant string) {
	rule := AmbiguousAddress
	if p.Release >= strictAddresses {
		rule = InvalidAddress
	}
	if node.Is(syntax.Sensitive) {
		p.Report(rule, node, "%s is an ambiguous address, which Kubernetes refuses from %s", p.Name(node), strictAddresses)
		return
	}
	p.Report(rule, node, "%s is ambiguous, and Kubernetes refuses it from %s; write %s", subject(p, node), strictAddresses, meant).
		SuggestValue(node, meant)
}

func warnOfSpelling(p *rules.Pass, node *syntax.Node, usual string) {
	if node.Text != usual && !node.Is(syntax.Sensitive) {
		p.Report(AmbiguousAddress, node, "Kubernetes warns of %s, since controllers compare addresses as text; write %s",
			node.Show(), usual).
			Fix("Change to "+usual, node.Set(usual))
	}
}
