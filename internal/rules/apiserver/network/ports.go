package network

import (
	"cmp"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkServicePort(p *rules.Pass, port *syntax.Node) {
	checkPort(p, port)
	// A target of 0 or "" stands for the port itself.
	if target := port.Get("targetPort"); target.Scalar() && (target.Text != "0" || target.Kind == syntax.String) {
		expect.PortNumber(p, target)
		expect.PortName(p, target)
	}
}

// checkPort checks what the ports of a Service and of Endpoints have in common.
func checkPort(p *rules.Pass, port *syntax.Node) {
	expect.Required(p, port, "port")
	expect.PortNumber(p, port.Get("port"))
	expect.DNSLabel(p, port.Get("name"))
	expect.NotBlank(p, port, "appProtocol")
	expect.QualifiedName(p, port.Get("appProtocol"))
}

func checkPortsNamed(p *rules.Pass, ports *syntax.Node) {
	if expect.Count(ports) < 2 {
		return
	}
	for _, port := range ports.Elements() {
		if name := port.Get("name"); port.Filled() && name.Empty() {
			finding := p.ReportKey(unnamedPort, port, "each port needs a name when there are several")
			if number, ok := port.Get("port").Int(); ok && name == nil {
				protocol, _ := port.Get("protocol").StrOr("TCP")
				chosen := strings.ToLower(cmp.Or(protocol, "port")) + "-" + strconv.FormatInt(number, 10)
				finding.Suggest("Name it "+chosen, port.Dialect().Insert(port, syntax.Pairs{{Key: "name", Value: chosen}}))
			}
		}
	}
}

// checkPortsDiffer requires that no two ports share a protocol and the number in field.
func checkPortsDiffer(p *rules.Pass, ports *syntax.Node, field string) {
	if len(ports.Elements()) < 2 {
		return
	}
	type socket struct {
		protocol string
		number   int64
	}
	seen := map[socket]*syntax.Node{}
	for _, port := range ports.Elements() {
		protocol, known := port.Get("protocol").StrOr("TCP")
		number, _ := port.Get(field).Int()
		if !known || number == 0 {
			continue
		}
		if first := seen[socket{protocol, number}]; first != nil {
			p.Report(expect.DuplicateEntry, port.Get(field), "%s %d/%s appears twice; each must differ", p.Name(first), number, protocol).
				See(first, "first used here")
			continue
		}
		seen[socket{protocol, number}] = port.Get(field)
	}
}
