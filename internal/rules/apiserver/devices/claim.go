package devices

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	// maxItems bounds requests, constraints, configurations and selectors alike.
	maxItems        = 32
	maxAlternatives = 8
	maxOpaqueSize   = 10 << 10
)

func checkClass(p *rules.Pass, spec *syntax.Node) {
	expect.AtMostItems(p, spec.Get("selectors"), maxItems)
	checkConfigs(p, spec.Get("config"))
	expect.NotBlank(p, spec, "extendedResourceName")
	expect.Name(p, spec.Get("extendedResourceName"), func(name string) string {
		if !strings.Contains(name, "/") || strings.Contains(name, "kubernetes.io/") {
			return "needs a domain of your own, as in example.com/gpu"
		}
		return pod.ContainerResourceProblem(name)
	})
}

func checkConfigs(p *rules.Pass, configs *syntax.Node) {
	expect.AtMostItems(p, configs, maxItems)
	for _, config := range configs.Elements() {
		expect.Required(p, config, "opaque")
	}
}

func checkOpaque(p *rules.Pass, opaque *syntax.Node) {
	expect.Required(p, opaque, "driver", "parameters")
	expect.DriverName(p, opaque.Get("driver"))
	parameters := opaque.Get("parameters")
	if parameters.Present() && parameters.Kind != syntax.Mapping {
		p.Report(rules.InvalidValue, parameters, "parameters must be a mapping, but is %s", parameters.Kind)
		return
	}
	// The text of keys and scalars is the least that their JSON can take.
	size := 0
	for _, entry := range parameters.Entries() {
		entry.Visit(func(n *syntax.Node) { size += len(n.Key) + len(n.Text) })
	}
	if size > maxOpaqueSize && parameters.Settled() {
		p.ReportKey(rules.OutOfRange, parameters, "parameters hold over %d bytes; the limit is %d", size, maxOpaqueSize)
	}
}

func checkClaim(p *rules.Pass, claim *syntax.Node) {
	requests, constraints := claim.Get("requests"), claim.Get("constraints")
	expect.AtMostItems(p, requests, maxItems)
	expect.AtMostItems(p, constraints, maxItems)
	checkConfigs(p, claim.Get("config"))
	for _, constraint := range constraints.Elements() {
		expect.NotBlank(p, constraint, "matchAttribute")
		if constraint.Get("distinctAttribute").Absent() {
			expect.Required(p, constraint, "matchAttribute")
		}
		expect.Name(p, cmp.Or(constraint.Get("matchAttribute"), constraint.Get("distinctAttribute")), func(name string) string {
			if !strings.Contains(name, "/") {
				return "needs its domain, as in example.com/model"
			}
			return attributeNameProblem(name)
		})
	}
	expect.Unique(p, "name", requests)
	names, complete := requestNames(requests)
	for _, user := range slices.Concat(constraints.Elements(), claim.Get("config").Elements()) {
		expect.AtMostItems(p, user.Get("requests"), maxItems)
		expect.Unique(p, "", user.Get("requests"))
		expect.Strings(p, user.Get("requests"), func(p *rules.Pass, reference *syntax.Node) {
			if name, ok := reference.Str(); ok && complete && !slices.Contains(names, name) {
				finding := p.Report(undefinedRequest, reference, "this claim has no request %s", reference.Show())
				if meant := rules.Nearest(name, names); meant != "" {
					finding.Message += fmt.Sprintf("; did you mean %q?", meant)
					finding.SuggestValue(reference, meant)
				}
			}
		})
	}
}

// requestNames lists the names by which requests and their alternatives are referred to.
func requestNames(requests *syntax.Node) (names []string, complete bool) {
	complete = requests.Complete() && len(requests.Elements()) <= maxItems
	for _, request := range requests.Elements() {
		name, ok := request.Get("name").Str()
		alternatives := request.Get("firstAvailable")
		complete = complete && ok && alternatives.Complete() && len(alternatives.Elements()) <= maxAlternatives
		names = append(names, name)
		for _, alternative := range alternatives.Elements() {
			inner, ok := alternative.Get("name").Str()
			complete = complete && ok
			names = append(names, name+"/"+inner)
		}
	}
	return names, complete
}

func checkRequest(p *rules.Pass, request *syntax.Node) {
	expect.ExactlyOne(p, request, "exactly", "firstAvailable")
	alternatives := request.Get("firstAvailable")
	expect.AtMostItems(p, alternatives, maxAlternatives)
	expect.Unique(p, "name", alternatives)
	for _, named := range append([]*syntax.Node{request}, alternatives.Elements()...) {
		expect.Required(p, named, "name")
		expect.DNSLabel(p, named.Get("name"))
	}
}

// checkRequestedDevices checks the devices that a request, or one of its alternatives, asks for.
func checkRequestedDevices(p *rules.Pass, request *syntax.Node) {
	expect.Required(p, request, "deviceClassName")
	expect.DNSSubdomain(p, request.Get("deviceClassName"))
	expect.AtMostItems(p, request.Get("selectors"), maxItems)
	expect.OneOf(p, request.Get("allocationMode"), "ExactCount", "All")
	count := request.Get("count")
	if number, _ := count.Int(); number != 0 && request.Get("allocationMode").Equals("All") {
		expect.Forbidden(p, count, "when allocationMode is All")
	} else if number != 0 {
		expect.AtLeast(p, count, 1)
	}
}
