package network

import (
	"strings"

	netutils "k8s.io/utils/net"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxEndpoints  = 1000
	maxAddresses  = 100
	maxSlicePorts = 20000
	maxHints      = 8
	// canonicalSliceIPs is the release from which an EndpointSlice takes only the usual spelling of an IPv6 address.
	canonicalSliceIPs schema.Release = 33
)

func checkSubset(p *rules.Pass, subset *syntax.Node) {
	expect.AtLeastOne(p, subset, "addresses", "notReadyAddresses")
	checkPortsNamed(p, subset.Get("ports"))
}

func checkEndpointAddress(p *rules.Pass, address *syntax.Node) {
	expect.Required(p, address, "ip")
	endpointIP(p, address.Get("ip"))
	expect.DNSLabel(p, address.Get("hostname"))
	expect.NotBlank(p, address, "nodeName")
	expect.DNSSubdomain(p, address.Get("nodeName"))
}

// endpointIP requires an address to which traffic can be sent from another machine.
func endpointIP(p *rules.Pass, node *syntax.Node) {
	expect.Valid(p, expect.InvalidAddress, node, func(text string) string {
		switch ip := netutils.ParseIPSloppy(text); {
		case ip.IsUnspecified():
			return "names no machine, so traffic cannot be sent to it"
		case ip.IsLoopback():
			return "is a loopback address, which other machines cannot reach"
		case ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast():
			return "is a link-local address, which other networks cannot reach"
		}
		return ""
	})
	expect.IP(p, node)
}

func checkEndpointSlice(p *rules.Pass, slice *syntax.Node) {
	expect.Required(p, slice, "addressType")
	expect.AtMostItems(p, slice.Get("endpoints"), maxEndpoints)
	expect.AtMostItems(p, slice.Get("ports"), maxSlicePorts)
	expect.UniqueOrBlank(p, "name", slice.Get("ports"))
	if addressType := slice.Get("addressType"); addressType.Equals("FQDN") {
		p.Report(expect.Deprecated, addressType,
			"%s FQDN is deprecated, and kube-proxy ignores such endpoints; use a Service of type ExternalName", p.Name(addressType))
	}
}

func checkSliceEndpoint(p *rules.Pass, endpoint *syntax.Node) {
	expect.Required(p, endpoint, "addresses")
	expect.AtMostItems(p, endpoint.Get("addresses"), maxAddresses)
	expect.Strings(p, endpoint.Get("addresses"), sliceAddress)
	expect.NotBlank(p, endpoint, "nodeName", "hostname")
	expect.DNSSubdomain(p, endpoint.Get("nodeName"))
	expect.DNSLabel(p, endpoint.Get("hostname"))
	zones, nodes := endpoint.At("hints", "forZones"), endpoint.At("hints", "forNodes")
	for _, zone := range zones.Elements() {
		expect.LabelValue(p, zone.Get("name"))
	}
	for _, node := range nodes.Elements() {
		expect.Required(p, node, "name")
		expect.DNSSubdomain(p, node.Get("name"))
	}
	for _, hints := range []*syntax.Node{zones, nodes} {
		expect.AtMostItems(p, hints, maxHints)
		expect.UniqueOrBlank(p, "name", hints)
	}
}

func sliceAddress(p *rules.Pass, address *syntax.Node) {
	addressType := p.Object.Root.Get("addressType")
	if addressType.Equals("FQDN") {
		expect.Name(p, address, domainProblem)
		return
	}
	if !addressType.Filled() {
		return
	}
	if text, _ := address.Str(); familyOf(text) != "" && familyOf(text) != addressType.Text {
		p.Report(ipFamilyMismatch, address, "%s is an %s address, but %s is %s",
			address.Show(), familyOf(text), p.Name(addressType), addressType.Show()).
			See(addressType, "the type is set here")
	} else if ip := netutils.ParseIPSloppy(text); ip != nil && addressType.Equals("IPv6") && p.Release >= canonicalSliceIPs {
		canonical(p, address, ip.String())
	}
	endpointIP(p, address)
}

func domainProblem(text string) string {
	text = strings.TrimSuffix(text, ".")
	if wrong := expect.DNSSubdomainProblem(text); wrong != "" {
		return wrong
	}
	return expect.DomainProblem(text)
}

func checkSlicePort(p *rules.Pass, port *syntax.Node) {
	expect.DNSLabel(p, port.Get("name"))
	expect.NotBlank(p, port, "protocol", "appProtocol")
	expect.QualifiedName(p, port.Get("appProtocol"))
}
