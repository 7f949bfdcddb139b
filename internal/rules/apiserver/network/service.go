package network

import (
	"net/netip"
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
	if addresses := spec.Get("externalIPs"); p.Release >= externalIPsDeprecated && len(addresses.Elements()) > 0 {
		p.ReportKey(expect.Deprecated, addresses, "%s is deprecated since Kubernetes %s; use type LoadBalancer, or a Gateway",
			p.Name(addresses), externalIPsDeprecated)
	}
	expect.NotBlank(p, spec, "internalTrafficPolicy", "ipFamilyPolicy", "loadBalancerClass", "trafficDistribution")
	if spec.Get("sessionAffinity").Equals("ClientIP") {
		expect.Between(p, spec.At("sessionAffinityConfig", "clientIP", "timeoutSeconds"), 1, secondsPerDay)
	}
	// The server only warns of this one, in every release.
	expect.Valid(p, expect.AmbiguousAddress, spec.Get("loadBalancerIP"), func(text string) string {
		if address, err := netip.ParseAddr(text); err != nil || address.Is4In6() {
			return "is not an IP address in its standard form, such as 192.0.2.1"
		}
		return ""
	})
	checkTrafficDistribution(p, spec.Get("trafficDistribution"))
	checkTopologyAnnotations(p, annotations)
}

// checkServiceType checks the fields that depend on the Service's type.
func checkServiceType(p *rules.Pass, spec, annotations *syntax.Node, serviceType string) {
	refuse := func(node *syntax.Node, needs string) {
		if expect.IsSet(node) && node.Text != "0" {
			p.ReportKey(serviceTypeConflict, node, "%s needs %s, but this Service has type %s", p.Name(node), needs, serviceType).
				See(spec.Entry("type"), "the type is set here").
				Suggest("Remove "+p.Name(node), node.Remove())
			node.Mark(syntax.Invalid)
		}
	}
	if serviceType == "LoadBalancer" {
		checkLoadBalancer(p, spec, annotations)
	} else {
		for _, field := range []string{
			"loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts", "healthCheckNodePort",
		} {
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
			p.Report(serviceTypeConflict, address, "a Service of type %s cannot be headless; remove clusterIP, or use type ClusterIP",
				serviceType).
				See(spec.Entry("type"), "the type is set here")
		}
		for _, port := range spec.Get("ports").Elements() {
			checkNodePort(p, port.Get("nodePort"))
		}
	}
	checkClusterIPs(p, spec)
	address, known := spec.Get("clusterIP").StrOr("")
	if name := spec.Get("externalName"); !known || address == "None" || !spec.Get("ports").Empty() {
		expect.Ignored(p, name, "unless the Service has type ExternalName")
	} else if name.Filled() {
		// With no ports, it is the type that was forgotten.
		p.ReportKey(serviceTypeConflict, name, "%s needs type ExternalName, but this Service has type %s", p.Name(name), serviceType)
	} else {
		expect.Required(p, spec, "ports")
	}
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

func checkTrafficDistribution(p *rules.Pass, node *syntax.Node) {
	if p.Release < sameNodeTraffic && (node.Equals("PreferSameZone") || node.Equals("PreferSameNode")) {
		p.Report(rules.InvalidEnum, node, "%s %s needs Kubernetes %s; %s has only PreferClose",
			p.Name(node), node.Show(), sameNodeTraffic, p.Release)
	}
	expect.OneOf(p, node, "PreferClose", "PreferSameZone", "PreferSameNode")
}

func checkTopologyAnnotations(p *rules.Pass, annotations *syntax.Node) {
	hints, mode := annotations.Get(topologyHintsAnnotation), annotations.Get(topologyModeAnnotation)
	if hints.Scalar() && mode.Scalar() && hints.Text != mode.Text {
		p.Report(rules.InvalidValue, hints, "this annotation must equal %s, which replaces it", topologyModeAnnotation).
			See(mode, "the newer annotation")
	}
	expect.Superseded(p, hints, topologyModeAnnotation)
}

const externalIPsDeprecated schema.Release = 36
