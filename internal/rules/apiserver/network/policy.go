package network

import (
	"net"

	netutils "k8s.io/utils/net"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkPolicy(p *rules.Pass, spec *syntax.Node) {
	expect.AtMostItems(p, spec.Get("policyTypes"), 2)
	expect.EachOneOf(p, spec.Get("policyTypes"), "Ingress", "Egress")
}

func checkPolicyPort(p *rules.Pass, entry *syntax.Node) {
	expect.NotBlank(p, entry, "protocol", "port")
	port, end := entry.Get("port"), entry.Get("endPort")
	expect.PortNumber(p, port)
	expect.PortName(p, port)
	expect.PortNumber(p, end)
	if _, named := port.Str(); named || port.Absent() {
		expect.Forbidden(p, end, "unless port is a number")
	}
	first, _ := port.Int()
	if last, ok := end.Int(); ok && last < first {
		p.Report(rules.OutOfRange, end, "%s %s is below port %s, where the range starts", p.Name(end), end.Show(), port.Show())
	}
}

func checkPeer(p *rules.Pass, peer *syntax.Node) {
	expect.AtLeastOne(p, peer, "podSelector", "namespaceSelector", "ipBlock")
	if peer.Get("podSelector").Present() {
		expect.AtMostOne(p, peer, "podSelector", "ipBlock")
	} else {
		expect.AtMostOne(p, peer, "namespaceSelector", "ipBlock")
	}
}

func checkIPBlock(p *rules.Pass, block *syntax.Node) {
	expect.Required(p, block, "cidr")
	whole := block.Get("cidr")
	expect.CIDR(p, whole)
	expect.Strings(p, block.Get("except"), func(p *rules.Pass, part *syntax.Node) {
		if outer, inner := parseRange(whole), parseRange(part); outer != nil && inner != nil {
			outerBits, _ := outer.Mask.Size()
			if innerBits, _ := inner.Mask.Size(); !outer.Contains(inner.IP) || innerBits <= outerBits {
				p.Report(expect.InvalidAddress, part, "exception %s must be a smaller range inside %s", part.Show(), whole.Show())
			}
		}
		expect.CIDR(p, part)
	})
}

func parseRange(node *syntax.Node) *net.IPNet {
	text, _ := node.Str()
	_, network, _ := netutils.ParseCIDRSloppy(text)
	return network
}
