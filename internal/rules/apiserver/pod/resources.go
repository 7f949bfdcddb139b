package pod

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const hugePages = "hugepages-"

const (
	// The server writes 1.2Gi back as 1288490188800m, so amounts of millibytes from here up are deliberate.
	deliberateMillibytes = 1_000_000
	mebibyte             = 1 << 20
)

func checkResources(p *rules.Pass, resources *syntax.Node) {
	problem := ContainerResourceProblem
	if isPodLevel(resources) {
		problem = podResourceProblem
	}
	limits, requests := resources.Get("limits"), resources.Get("requests")
	for _, request := range requests.Entries()[:min(len(requests.Entries()), maxCompared)] {
		if problem(request.Key) == "" {
			checkRequest(p, request, limits.Get(request.Key))
		}
	}
	checkResourceList(p, limits, problem)
	checkResourceList(p, requests, problem)
	if !inheritsRequests(p, resources) {
		checkHugePagesAlone(p, requests, limits)
	}
}

func isPodLevel(resources *syntax.Node) bool { return resources.Container().Name() == "spec" }

// ContainerResourceProblem validates the name of a container's resource.
func ContainerResourceProblem(name string) string {
	switch {
	case name == "cpu", name == "memory", name == "ephemeral-storage":
		return ""
	case !strings.Contains(name, "/") && !strings.HasPrefix(name, hugePages):
		return "is not cpu, memory, ephemeral-storage or hugepages-SIZE, so it needs a vendor's domain, as in nvidia.com/gpu"
	case isExtended(name) && strings.HasPrefix(name, "requests."):
		return `cannot start with "requests.", which is for quotas`
	}
	return expect.QualifiedNameProblem(name)
}

func podResourceProblem(name string) string {
	if name != "cpu" && name != "memory" && !strings.HasPrefix(name, hugePages) {
		return "cannot be set for a whole pod, which takes only cpu, memory and hugepages-SIZE"
	}
	return expect.QualifiedNameProblem(name)
}

func isBytes(name string) bool { return name == "memory" || name == "ephemeral-storage" }

// isExtended reports whether a resource is a vendor's, and so comes in whole units.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

// Overcommits reports whether a container may request less of a resource than its limit.
func Overcommits(name string) bool { return !isExtended(name) && !strings.HasPrefix(name, hugePages) }

// AmountOf returns an entry's quantity as the server keeps it: null is zero, and the finest unit is a thousandth.
func AmountOf(entry *syntax.Node) (resource.Quantity, bool) {
	if entry != nil && entry.Absent() {
		return resource.Quantity{}, true
	}
	amount, ok := expect.Quantity(entry)
	amount.RoundUp(resource.Milli)
	return amount, ok
}

// CheckOverhead checks the resources that a RuntimeClass adds to each pod.
func CheckOverhead(p *rules.Pass, resources *syntax.Node) {
	checkResourceList(p, resources, ContainerResourceProblem)
	checkHugePagesAlone(p, resources)
}

func checkResourceList(p *rules.Pass, list *syntax.Node, problem expect.Problem) {
	for _, entry := range list.Entries() {
		if wrong := problem(entry.Key); wrong != "" {
			reportResourceName(p, entry, wrong, problem)
			continue
		}
		amount, ok := AmountOf(entry)
		switch {
		case !ok:
		case amount.Sign() < 0:
			p.Report(rules.OutOfRange, entry, "%s cannot be negative, but is %s", p.Name(entry), entry.Show())
		case entry.Key == "cpu":
			warnOfByteUnit(p, entry, amount)
		case isBytes(entry.Key):
			warnOfFraction(p, entry, amount)
		case isExtended(entry.Key) && isFractional(amount):
			p.Report(invalidResource, entry, "%s comes in whole units, but is %s", p.Name(entry), entry.Show())
		case strings.HasPrefix(entry.Key, hugePages):
			checkPageMultiple(p, entry, amount)
		}
	}
}

func reportResourceName(p *rules.Pass, entry *syntax.Node, wrong string, problem expect.Problem) {
	nearest := rules.Nearest(entry.Key, []string{"cpu", "memory", "ephemeral-storage"})
	if nearest == "" || problem(nearest) != "" || strings.EqualFold(entry.Key, "gpu") {
		p.ReportKey(invalidResource, entry, "resource %s %s", syntax.Quote(entry.Key), wrong)
		return
	}
	finding := p.ReportKey(invalidResource, entry, "there is no resource %s; did you mean %q?", syntax.Quote(entry.Key), nearest)
	if list := entry.Container(); len(list.Entries()) <= maxCompared && list.Get(nearest) == nil {
		finding.Suggest("Change to "+nearest, list.Dialect().Rename(entry, nearest))
	}
}

func isFractional(amount resource.Quantity) bool { return !amount.RoundUp(0) }

func checkPageMultiple(p *rules.Pass, entry *syntax.Node, amount resource.Quantity) {
	written := strings.TrimPrefix(entry.Key, hugePages)
	size, ok := expect.Quantity(&syntax.Node{Kind: syntax.String, Text: written})
	if !ok || size.Value() <= 0 || isFractional(size) {
		p.ReportKey(invalidResource, entry, "%s must end in a page size, as in hugepages-2Mi", p.Name(entry))
	} else if amount.Value()%size.Value() != 0 {
		p.Report(invalidResource, entry, "%s must be a multiple of %s, but is %s", p.Name(entry), written, entry.Show())
	}
}

func withoutByteUnit(entry *syntax.Node) (digits string, found bool) {
	digits = strings.TrimRight(entry.Text, "kKMGTPi")
	return digits, digits != entry.Text
}

func warnOfByteUnit(p *rules.Pass, entry *syntax.Node, amount resource.Quantity) {
	digits, found := withoutByteUnit(entry)
	if !found || amount.IsZero() {
		return
	}
	p.Report(cpuInBytes, entry, "cpu %s means %d cores, so no node can supply it; thousandths of a core are written \"m\"",
		entry.Show(), amount.Value()).
		Suggest("Change to "+digits+"m", entry.Set(digits+"m"))
}

// WarnOfFractionalBytes warns of a size that is not a whole number of bytes.
func WarnOfFractionalBytes(p *rules.Pass, size *syntax.Node) {
	if amount, ok := expect.Quantity(size); ok {
		warnOfFraction(p, size, amount)
	}
}

func warnOfFraction(p *rules.Pass, entry *syntax.Node, amount resource.Quantity) {
	if digits, milli := strings.CutSuffix(entry.Text, "m"); milli {
		if count, err := strconv.ParseFloat(digits, 64); err == nil && count > 0 && count < deliberateMillibytes {
			p.Report(millibyteMemory, entry, "%s %s is %g bytes; \"m\" means thousandths", p.Name(entry), entry.Show(), count/1000).
				Suggest("Change to "+digits+"Mi", entry.Set(digits+"Mi"))
		}
		return
	}
	if !isFractional(amount) {
		return
	}
	finding := p.Report(FractionalBytes, entry, "%s %s is not a whole number of bytes, so Kubernetes warns and stores it as %s",
		p.Name(entry), entry.Show(), amount.String())
	if bytes := amount.Value(); bytes > mebibyte {
		rounded := strconv.FormatInt((bytes-1)/mebibyte+1, 10) + "Mi"
		finding.Suggest("Change to "+rounded, entry.Set(rounded))
	}
}

func checkRequest(p *rules.Pass, request, limit *syntax.Node) {
	isExact := !Overcommits(request.Key)
	if limit == nil && isExact && request.Known() {
		p.ReportKey(invalidResource, request, "%s cannot be overcommitted, so it needs an equal entry in limits", p.Name(request))
		return
	}
	requested, requestKnown := AmountOf(request)
	allowed, limitKnown := AmountOf(limit)
	switch order := requested.Cmp(allowed); {
	case !requestKnown || !limitKnown || requested.Sign() < 0 || allowed.Sign() < 0:
	case isExact && order != 0:
		p.Report(invalidResource, request, "%s cannot be overcommitted, so its request %s must equal its limit %s",
			p.Name(request), request.Show(), limit.Show()).
			See(limit, "the limit")
	case order > 0:
		reportAboveLimit(p, request, limit)
	}
}

// reportAboveLimit reports a request above its limit. If a mistyped unit is the cause, that gets no warning of its own.
func reportAboveLimit(p *rules.Pass, request, limit *syntax.Node) {
	const message = "%s request %s is above its limit %s; %s"
	name, requested, allowed := p.Name(request), request.Show(), limit.Show()
	if digits, mistyped := withoutByteUnit(request); mistyped && request.Key == "cpu" {
		p.Report(requestAboveLimit, request, message, name, requested, allowed, `thousandths of a core are written "m"`).
			Suggest("Change to "+digits+"m", request.Set(digits+"m")).See(limit, "the limit")
	} else if digits, mistyped := strings.CutSuffix(limit.Text, "m"); mistyped &&
		isBytes(limit.Key) && !strings.HasSuffix(request.Text, "m") {
		p.Report(requestAboveLimit, limit, message, name, requested, allowed, `"m" means thousandths of a byte`).
			Suggest("Change to "+digits+"Mi", limit.Set(digits+"Mi")).See(request, "the request")
	} else {
		p.Report(requestAboveLimit, request, message, name, requested, allowed, "lower the request or raise the limit").
			See(limit, "the limit")
	}
}

// inheritsRequests reports whether a Pod's own resources may be completed from those of its containers.
func inheritsRequests(p *rules.Pass, resources *syntax.Node) bool {
	if isPodLevel(resources) && isPod(p) {
		for container := range containers(resources.Container()) {
			if !container.Get("resources").Empty() {
				return true
			}
		}
	}
	return false
}

func checkHugePagesAlone(p *rules.Pass, lists ...*syntax.Node) {
	var pages *syntax.Node
	for _, list := range lists {
		if list.Get("cpu") != nil || list.Get("memory") != nil {
			return
		}
		for _, entry := range list.Entries() {
			if strings.HasPrefix(entry.Key, hugePages) && entry.Known() {
				pages = entry
			}
		}
	}
	if pages != nil {
		p.ReportKey(invalidResource, pages, "%s needs an amount of cpu or memory beside it", p.Name(pages))
	}
}
