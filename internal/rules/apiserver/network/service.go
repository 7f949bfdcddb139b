package network

import (
	"cmp"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	sourceRangesAnnotation  = "service.beta.kubernetes.io/load-balancer-source-ranges"
	topologyHintsAnnotation = "service.kubernetes.io/topology-aware-hints"
	topologyModeAnnotation  = "service.kubernetes.io/topology-mode"

	// sameNodeTraffic is the release that adds PreferSameZone and PreferSameNode.
	sameNodeTraffic schema.Release = 34

	// The node ports of a cluster that does not set its own range.
	firstNodePort, lastNodePort = 30000, 32767
	secondsPerDay               = 86400
)

func checkService(p *rules.Pass, service *syntax.Node) {
	expect.Required(p, service, "spec")
	spec, annotations := service.Get("spec"), service.At("metadata", "annotations")
	if serviceType, ok := spec.Get("type").StrOr("ClusterIP"); ok && spec.Present() {
		checkServiceType(p, spec, annotations, serviceType)
	}
	ports := spec.Get("ports")
	checkPortsNamed(p, ports)
	expect.Unique(p, "name", ports)
	checkPortsDiffer(p, ports, "port")
	checkPortsDiffer(p, ports, "nodePort")
	expect.Labels(p, spec.Get("selector"))
	expect.Strings(p, spec.Get("externalIPs"), endpointIP)
	expect.NotBlank(p, spec, "internalTrafficPolicy", "ipFamilyPolicy", "loadBalancerClass", "trafficDistribution")
	if spec.Get("sessionAffinity").Equals("ClientIP") {
		expect.Between(p, spec.At("sessionAffinityConfig", "clientIP", "timeoutSeconds"), 1, secondsPerDay)
	}
	// The server only warns of this one, in every release.
	if address := spec.Get("loadBalancerIP"); address.Filled() && familyOf(address.Text) == "" {
		p.Report(expect.AmbiguousAddress, address, "%s %s is not an IP address, so no load balancer can take it", p.Name(address), address.Show())
	}
	checkTrafficDistribution(p, spec.Get("trafficDistribution"))
	checkTopologyAnnotations(p, annotations)
}

// checkServiceType holds the fields that depend on the Service's type to it.
func checkServiceType(p *rules.Pass, spec, annotations *syntax.Node, serviceType string) {
	refuse := func(node *syntax.Node, needs string) {
		if expect.IsSet(node) && node.Text != "0" {
			p.ReportKey(serviceTypeConflict, node, "%s needs %s, but this Service has type %s", p.Name(node), needs, serviceType).
				See(spec.Entry("type"), "the type is set here").
				Suggest("Remove "+p.Name(node), node.Container().Dialect().Remove(node))
			node.Mark(syntax.Invalid)
		}
	}
	if serviceType == "LoadBalancer" {
		checkLoadBalancer(p, spec, annotations)
	} else {
		for _, field := range []string{"loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts", "healthCheckNodePort"} {
			refuse(spec.Get(field), "type LoadBalancer")
		}
		if ranges := annotations.Get(sourceRangesAnnotation); ranges.Present() {
			p.ReportKey(serviceTypeConflict, ranges, "this annotation needs type LoadBalancer, but this Service has type %s", serviceType)
		}
	}
	switch serviceType {
	case "ExternalName":
		for _, field := range []string{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"} {
			refuse(spec.Get(field), "a Service with an address of its own")
		}
		refuse(spec.Get("externalTrafficPolicy"), "type NodePort or LoadBalancer")
		expect.Required(p, spec, "externalName")
		expect.Name(p, spec.Get("externalName"), func(name string) string {
			return expect.DNSSubdomainProblem(strings.TrimSuffix(name, "."))
		})
		expect.Ignored(p, spec.Get("externalIPs"), "on a Service of type ExternalName")
		return
	case "ClusterIP":
		for _, port := range spec.Get("ports").Elements() {
			refuse(port.Get("nodePort"), "type NodePort or LoadBalancer")
		}
		if spec.Get("externalIPs").Empty() {
			refuse(spec.Get("externalTrafficPolicy"), "type NodePort or LoadBalancer, or externalIPs")
		}
		checkHeadless(p, spec)
	default:
		if address := spec.Get("clusterIP"); address.Equals("None") {
			p.Report(serviceTypeConflict, address, "a Service of type %s cannot be headless; remove clusterIP, or use type ClusterIP", serviceType).
				See(spec.Entry("type"), "the type is set here")
		}
		for _, port := range spec.Get("ports").Elements() {
			checkNodePort(p, port.Get("nodePort"))
		}
	}
	if address, ok := spec.Get("clusterIP").StrOr(""); ok && address != "None" {
		expect.Required(p, spec, "ports")
	}
	expect.Ignored(p, spec.Get("externalName"), "unless the Service has type ExternalName")
	checkClusterIPs(p, spec)
}

func checkLoadBalancer(p *rules.Pass, spec, annotations *syntax.Node) {
	expect.QualifiedName(p, spec.Get("loadBalancerClass"))
	healthPort := spec.Get("healthCheckNodePort")
	policy, known := spec.Get("externalTrafficPolicy").StrOr("Cluster")
	if number, _ := healthPort.Int(); number != 0 && policy == "Local" {
		expect.PortNumber(p, healthPort)
		checkNodePort(p, healthPort)
	} else if number != 0 && known {
		expect.Forbidden(p, healthPort, "unless externalTrafficPolicy is Local")
	}
	ranges := spec.Get("loadBalancerSourceRanges")
	expect.Strings(p, ranges, func(p *rules.Pass, item *syntax.Node) {
		// The server trims these, and these alone.
		if text, _ := item.Str(); text == strings.TrimSpace(text) || !isCIDR(strings.TrimSpace(text)) {
			expect.CIDR(p, item)
		}
	})
	if ranges.Empty() {
		expect.Valid(p, expect.InvalidAddress, annotations.Get(sourceRangesAnnotation), rangeListProblem)
	}
}

func rangeListProblem(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	for item := range strings.SplitSeq(text, ",") {
		if !isCIDR(strings.TrimSpace(item)) {
			return "must list address ranges, such as 10.0.0.0/24, 192.0.2.0/24"
		}
	}
	return ""
}

func checkHeadless(p *rules.Pass, spec *syntax.Node) {
	if !spec.Get("clusterIP").Equals("None") {
		return
	}
	const why = "on a headless Service"
	expect.Ignored(p, spec.Get("loadBalancerIP"), why)
	expect.Ignored(p, spec.Get("externalIPs"), why)
	if affinity := spec.Get("sessionAffinity"); affinity.Equals("ClientIP") {
		expect.Ignored(p, affinity, why)
	}
}

// checkNodePort only warns: the range is the cluster's to choose, and a dry run does not look at it.
func checkNodePort(p *rules.Pass, port *syntax.Node) {
	if number, _ := port.Int(); number != 0 && (number < firstNodePort || number > lastNodePort) {
		p.Report(unusualNodePort, port, "%s %s is outside %d to %d, the range that a cluster allows by default",
			p.Name(port), port.Show(), firstNodePort, lastNodePort)
	}
}

func checkClusterIPs(p *rules.Pass, spec *syntax.Node) {
	first, all, families := spec.Get("clusterIP"), spec.Get("clusterIPs"), spec.Get("ipFamilies")
	expect.NoBlanks(p, families)
	expect.Unique(p, "", families)
	if !first.Equals("None") && !all.Filled() {
		expect.IP(p, first)
	}
	addresses := []*syntax.Node{first}
	if all.Filled() {
		addresses = all.Elements()
		if first.Empty() {
			p.Missing(spec, "clusterIP", "clusterIPs needs %q as well, set to its first item", p.Spell(spec, "clusterIP"))
			return
		}
		if !first.Known() || !all.Settled() {
			return
		}
		if !addresses[0].Equals(first.Text) {
			p.Report(expect.InvalidValue, addresses[0], "the first item of %s must equal %s, %s", p.Name(all), p.Name(first), first.Show())
			return
		}
		if first.Equals("None") && len(addresses) > 1 {
			p.Report(expect.InvalidValue, addresses[1], "%s cannot hold anything beside None", p.Name(all))
			return
		}
		if !first.Equals("None") {
			expect.Strings(p, all, expect.IP)
		}
		expect.DualStack(p, all)
	}
	if !families.Settled() {
		return
	}
	for i, family := range families.Elements()[:min(len(families.Elements()), len(addresses))] {
		if text, _ := addresses[i].Str(); familyOf(text) != "" && familyOf(text) != family.Text {
			p.Report(ipFamilyMismatch, addresses[i], "%s is an %s address, but %s asks for %s", addresses[i].Show(), familyOf(text), p.Name(families), family.Show()).
				See(family, "the family is set here")
			return
		}
	}
	checkSingleStack(p, spec, all, families)
}

func checkSingleStack(p *rules.Pass, spec *syntax.Node, lists ...*syntax.Node) {
	policy := spec.Get("ipFamilyPolicy")
	// Only a headless Service with no selector is dual-stack by default.
	address, known := spec.Get("clusterIP").StrOr("")
	if !policy.Equals("SingleStack") && (!policy.Absent() || !spec.Get("selector").Filled() && (!known || address == "None")) {
		return
	}
	for _, list := range lists {
		if list.Settled() && len(list.Elements()) == 2 {
			p.ReportKey(ipFamilyMismatch, list, "two %s need %s PreferDualStack or RequireDualStack", p.Name(list), p.Spell(spec, "ipFamilyPolicy")).
				See(policy, "the policy is set here")
			return
		}
	}
}

func checkTrafficDistribution(p *rules.Pass, node *syntax.Node) {
	if p.Release < sameNodeTraffic && (node.Equals("PreferSameZone") || node.Equals("PreferSameNode")) {
		p.Report(expect.InvalidEnum, node, "%s %s needs Kubernetes %s; %s has only PreferClose", p.Name(node), node.Show(), sameNodeTraffic, p.Release)
	}
	expect.OneOf(p, node, "PreferClose", "PreferSameZone", "PreferSameNode")
}

func checkTopologyAnnotations(p *rules.Pass, annotations *syntax.Node) {
	hints, mode := annotations.Get(topologyHintsAnnotation), annotations.Get(topologyModeAnnotation)
	if hints.Scalar() && mode.Scalar() && hints.Text != mode.Text {
		p.Report(expect.InvalidValue, hints, "this annotation must equal %s, which replaces it", topologyModeAnnotation).
			See(mode, "the newer annotation")
	}
	expect.Superseded(p, hints, topologyModeAnnotation)
}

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

// checkPortsDiffer demands that no two ports share a protocol and the number in field.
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
