package config

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

// The places in bounds.
const (
	minimum = iota
	defaultRequest
	defaultLimit
	maximum
)

// bounds are the fields of a limit, in the order that their amounts must rise.
var bounds = [...]string{minimum: "min", defaultRequest: "defaultRequest", defaultLimit: "default", maximum: "max"}

func checkLimitRange(p *rules.Pass, spec *syntax.Node) { expect.Unique(p, "type", spec.Get("limits")) }

func checkLimits(p *rules.Pass, limit *syntax.Node) {
	expect.Required(p, limit, "type")
	typeNode := limit.Get("type")
	if text, _ := typeNode.Str(); strings.Contains(text, "/") {
		expect.QualifiedName(p, typeNode)
	} else {
		expect.OneOf(p, typeNode, "Container", "Pod", "PersistentVolumeClaim")
	}
	problem := limitedResourceProblem
	switch limitType, _ := typeNode.Str(); limitType {
	case "Pod":
		for _, field := range []string{"default", "defaultRequest"} {
			if defaults := limit.Get(field); defaults.Filled() {
				expect.Forbidden(p, defaults, "for type Pod; only containers take defaults")
				defaults.Mark(syntax.Invalid)
			}
		}
		problem = pod.ContainerResourceProblem
	case "Container":
		problem = pod.ContainerResourceProblem
	case "PersistentVolumeClaim":
		if limit.At("min", "storage") == nil && limit.At("max", "storage") == nil {
			p.Missing(limit, "max", "a limit of type PersistentVolumeClaim needs min.storage or max.storage")
		}
	}
	amounts := map[string]*[len(bounds)]*syntax.Node{}
	var names []string
	for i, field := range bounds {
		for _, entry := range limit.Get(field).Entries() {
			expect.ValidKey(p, expect.InvalidName, entry, problem)
			if amounts[entry.Key] == nil {
				amounts[entry.Key] = new([len(bounds)]*syntax.Node)
				names = append(names, entry.Key)
			}
			amounts[entry.Key][i] = entry
		}
	}
	settled := limit.Settled()
	for _, name := range names {
		if checkRising(p, amounts[name][:]) && !pod.Overcommits(name) && settled {
			checkNoOvercommit(p, typeNode, amounts[name])
		}
	}
	for _, ratio := range limit.Get("maxLimitRequestRatio").Entries() {
		expect.ValidKey(p, expect.InvalidName, ratio, problem)
		checkRatio(p, ratio, amounts[ratio.Key])
	}
}

func limitedResourceProblem(name string) string {
	if name != "storage" && !strings.Contains(name, "/") && !isQuotaResource(name) {
		return "is not a resource that Kubernetes knows; others need a domain, as in example.com/gpu"
	}
	return expect.QualifiedNameProblem(name)
}

// checkRising reports the first amount that exceeds a later one, and returns whether there is none.
func checkRising(p *rules.Pass, amounts []*syntax.Node) bool {
	var lower *syntax.Node
	var least resource.Quantity
	for _, entry := range amounts {
		amount, ok := pod.AmountOf(entry)
		if !ok {
			continue
		}
		if lower != nil && least.Cmp(amount) > 0 {
			p.Report(limitRangeConflict, lower, "%s %s %s is above %s %s",
				p.Name(lower.Container()), p.Name(lower), lower.Show(), p.Name(entry.Container()), entry.Show()).
				See(entry, "%s is set here", p.Name(entry.Container()))
			return false
		}
		lower, least = entry, amount
	}
	return true
}

func checkNoOvercommit(p *rules.Pass, limitType *syntax.Node, amounts *[len(bounds)]*syntax.Node) {
	request, limit := amounts[defaultRequest], amounts[defaultLimit]
	if limitType.Equals("Container") {
		limit = cmp.Or(limit, amounts[maximum])
	}
	requested, hasRequest := pod.AmountOf(request)
	if allowed, ok := pod.AmountOf(limit); ok && hasRequest && !requested.Equal(allowed) {
		p.Report(limitRangeConflict, request, "%s cannot be overcommitted, so its default request %s must equal its default limit %s",
			p.Name(request), request.Show(), limit.Show()).
			See(limit, "the limit is set here")
	}
}

func checkRatio(p *rules.Pass, entry *syntax.Node, amounts *[len(bounds)]*syntax.Node) {
	ratio, ok := pod.AmountOf(entry)
	if ok && ratio.CmpInt64(1) < 0 {
		p.Report(rules.OutOfRange, entry, "the ratio of limit to request must be at least 1, but is %s", entry.Show())
		return
	}
	if !ok || amounts == nil {
		return
	}
	least, hasMin := pod.AmountOf(amounts[minimum])
	most, hasMax := pod.AmountOf(amounts[maximum])
	// The margin keeps rounding from raising an error at the very bound.
	const margin = 1 + 1e-9
	if hasMin && hasMax && least.Sign() != 0 &&
		ratio.AsApproximateFloat64() > most.AsApproximateFloat64()/least.AsApproximateFloat64()*margin {
		p.Report(limitRangeConflict, entry, "ratio %s is above that of max %s to min %s, so no pod could reach it",
			entry.Show(), amounts[maximum].Show(), amounts[minimum].Show())
	}
}
