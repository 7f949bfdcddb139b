package network

import (
	netutils "k8s.io/utils/net"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkServiceCIDR(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	expect.Required(p, object.Get("spec"), "cidrs")
	ranges := object.At("spec", "cidrs")
	expect.Strings(p, ranges, func(p *rules.Pass, item *syntax.Node) {
		text, _ := item.Str()
		if _, network, err := netutils.ParseCIDRSloppy(text); err == nil {
			canonical(p, item, network.String())
		}
		expect.CIDR(p, item)
	})
	expect.DualStack(p, ranges)
}

func checkIPAddress(p *rules.Pass, object *syntax.Node) {
	for _, name := range []*syntax.Node{object.At("metadata", "name"), object.At("metadata", "generateName")} {
		if text, _ := name.Str(); familyOf(text) != "" {
			canonical(p, name, netutils.ParseIPSloppy(text).String())
		}
		expect.IP(p, name)
	}
	expect.Required(p, object, "spec")
	expect.Required(p, object.Get("spec"), "parentRef")
	parent := object.At("spec", "parentRef")
	expect.Required(p, parent, "resource", "name")
	expect.DNSSubdomain(p, parent.Get("group"))
	for _, field := range []string{"resource", "name", "namespace"} {
		expect.Name(p, parent.Get(field), expect.PathSegmentProblem)
	}
}

// canonical requires that an address is written in its usual spelling.
func canonical(p *rules.Pass, node *syntax.Node, usual string) {
	if !node.Equals(usual) && !node.Is(syntax.Sensitive) {
		edits := node.Set(usual)
		p.Report(expect.InvalidAddress, node, "%s must be written as %s here", node.Show(), usual).Suggest("Change to "+usual, edits)
	}
}

// familyOf returns IPv4 or IPv6, or "" for text that is no address.
func familyOf(address string) string {
	switch ip := netutils.ParseIPSloppy(address); {
	case ip == nil:
		return ""
	case ip.To4() != nil:
		return "IPv4"
	}
	return "IPv6"
}

func isCIDR(text string) bool {
	_, _, err := netutils.ParseCIDRSloppy(text)
	return err == nil
}
