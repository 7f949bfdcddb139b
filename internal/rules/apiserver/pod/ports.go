package pod

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkPort(p *rules.Pass, port *syntax.Node) {
	expect.Required(p, port, "containerPort")
	expect.PortNumber(p, port.Get("containerPort"))
	expect.PortName(p, port.Get("name"))
	hostPort, known := port.Get("hostPort").IntOr(0)
	if hostPort != 0 {
		expect.PortNumber(p, port.Get("hostPort"))
	} else if address := port.Get("hostIP"); known && address.Filled() && specOf(port).Get("hostNetwork").NotTrue() {
		p.ReportKey(ineffectiveSetting, address, "%s does nothing without hostPort", p.Name(address)).As(rules.Info)
	}
}

// binding is what the server knows of a port once its defaults are in.
type binding struct {
	protocol, hostIP string
	container, host  int64
}

func bindingOf(port *syntax.Node) (b binding, known bool) {
	var protocol, hostIP, container, host bool
	b.protocol, protocol = port.Get("protocol").StrOr("TCP")
	b.hostIP, hostIP = port.Get("hostIP").StrOr("")
	b.container, container = port.Get("containerPort").Int()
	b.host, host = port.Get("hostPort").IntOr(0)
	return b, protocol && hostIP && container && host
}

func checkPorts(p *rules.Pass, spec *syntax.Node) {
	taken := map[binding]*syntax.Node{}
	for container := range expect.Items(spec, "containers") {
		checkHostPorts(p, spec, container, taken)
	}
	// Init containers run one at a time, so each has the node's ports to itself.
	for container := range expect.Items(spec, "initContainers") {
		checkHostPorts(p, spec, container, map[binding]*syntax.Node{})
	}
	warnOfRepeatedPorts(p, spec)
}

func checkHostPorts(p *rules.Pass, spec, container *syntax.Node, taken map[binding]*syntax.Node) {
	hostNetwork := spec.Get("hostNetwork")
	for port := range expect.Items(container, "ports") {
		b, known := bindingOf(port)
		at := port.Get("hostPort")
		switch {
		case !known:
			continue
		case !hostNetwork.True():
		case b.host == 0 && isPod(p):
			b.host, at = b.container, port.Get("containerPort")
		case b.host != 0 && b.host != b.container && !isInit(container):
			p.Report(hostPortConflict, at, "with hostNetwork, hostPort must equal containerPort %d, but is %s", b.container, at.Show()).
				Suggest("Remove "+p.Name(at), at.Remove()).See(hostNetwork, "hostNetwork is set here")
			continue
		}
		b.container = 0
		if first := taken[b]; first != nil {
			p.Report(hostPortConflict, at, "the pod already takes %s port %s of its node", b.protocol, at.Show()).
				See(first, "first taken here")
		} else if b.host != 0 {
			taken[b] = at
		}
	}
}

func warnOfRepeatedPorts(p *rules.Pass, spec *syntax.Node) {
	numbers, names := map[binding]*syntax.Node{}, map[string]*syntax.Node{}
	for container := range containers(spec) {
		for port := range expect.Items(container, "ports") {
			b, known := bindingOf(port)
			if !known {
				continue
			}
			key, number := binding{protocol: b.protocol, container: b.container}, port.Get("containerPort")
			name, _ := port.Get("name").Str()
			if first := numbers[key]; first != nil && overlaps(b, first) {
				p.Report(duplicatePort, number, "the pod lists %s port %s twice, though its containers share one network",
					b.protocol, number.Show()).
					See(first.Get("containerPort"), "first listed here")
			} else if first := names[name]; first != nil {
				p.Report(duplicatePort, port.Get("name"),
					"another container has a port named %s, and Services that use the name reach only the first", port.Get("name").Show()).
					See(first, "first named here")
			}
			if numbers[key] == nil {
				numbers[key] = port
			}
			if name != "" && names[name] == nil {
				names[name] = port.Get("name")
			}
		}
	}
}

// overlaps reports whether two entries for one container port fail to differ in where they publish it.
func overlaps(b binding, other *syntax.Node) bool {
	a, _ := bindingOf(other)
	return a.host == 0 || b.host == 0 || a.host == b.host && (a.hostIP == b.hostIP || a.hostIP == "" || b.hostIP == "")
}
