package devices

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The checks here are for devices that are partitioned, shared or bound late.
// Before 1.36 their fields are behind feature gates, and so read as unknown.

const (
	maxCounterSets       = 8
	maxConsumptions      = 2
	maxTaints            = 16
	maxBindingConditions = 4
	maxValidValues       = 10
)

func checkPartitions(p *rules.Pass, spec *syntax.Node) {
	expect.AtMostOne(p, spec, "devices", "sharedCounters")
	checkCounterSets(p, spec.Get("sharedCounters"), "name", maxCounterSets)
	perDevice := spec.Get("perDeviceNodeSelection")
	for device := range expect.Items(spec, "devices") {
		checkCounterSets(p, device.Get("consumesCounters"), "counterSet", maxConsumptions)
		expect.AtMostItems(p, device.Get("taints"), maxTaints)
		checkBindingConditions(p, device)
		if perDevice.True() {
			checkNodeChoice(p, device, "nodeName", "nodeSelector", "allNodes")
		} else if perDevice.Absent() {
			for _, field := range []string{"nodeName", "nodeSelector", "allNodes"} {
				expect.Unset(p, expect.ForbiddenField, device.Get(field), "on a device unless the slice sets perDeviceNodeSelection")
			}
		}
		for _, capacity := range device.Get("capacity").Entries() {
			if device.Get("allowMultipleAllocations").NotTrue() {
				expect.Forbidden(p, capacity.Get("requestPolicy"), "unless the device sets allowMultipleAllocations")
			} else {
				checkRequestPolicy(p, capacity.Get("requestPolicy"), capacity.Get("value"))
			}
		}
	}
}

func checkCounterSets(p *rules.Pass, sets *syntax.Node, nameField string, limit int) {
	expect.AtMostItems(p, sets, limit)
	expect.Unique(p, nameField, sets)
	for _, set := range sets.Elements() {
		expect.Required(p, set, nameField)
		expect.DNSLabel(p, set.Get(nameField))
		counters := set.Get("counters")
		if counters.Empty() {
			p.Missing(set, "counters", "%s needs at least one entry in counters", p.Describe(set))
		} else if count := expect.Count(counters); count > maxItems {
			p.ReportKey(rules.OutOfRange, counters, "there are %d counters; the limit is %d", count, maxItems)
		}
		for _, counter := range counters.Entries() {
			expect.ValidKey(p, expect.InvalidName, counter, expect.DNSLabelProblem)
		}
	}
}

func checkBindingConditions(p *rules.Pass, device *syntax.Node) {
	ready, failed := device.Get("bindingConditions"), device.Get("bindingFailureConditions")
	if ready.Filled() || failed.Filled() {
		expect.Required(p, device, "bindingConditions", "bindingFailureConditions")
	}
	for _, conditions := range []*syntax.Node{ready, failed} {
		expect.AtMostItems(p, conditions, maxBindingConditions)
		expect.Strings(p, conditions, expect.QualifiedName)
	}
	expect.Unique(p, "", ready, failed)
}

func checkRequestPolicy(p *rules.Pass, policy, capacity *syntax.Node) {
	values, span, fallback := policy.Get("validValues"), policy.Get("validRange"), policy.Get("default")
	expect.AtMostOne(p, policy, "validValues", "validRange")
	expect.AtMostItems(p, values, maxValidValues)
	expect.Required(p, span, "min")
	if values.Filled() || span.Present() {
		expect.Required(p, policy, "default")
	}
	checkAscending(p, span.Get("min"), fallback, span.Get("max"))
	checkAscending(p, span.Get("max"), capacity)
	checkAscending(p, append(slices.Clone(values.Elements()), capacity)...)
	wanted, ok := expect.Quantity(fallback)
	listed := func(value *syntax.Node) bool {
		amount, known := expect.Quantity(value)
		return !known || amount.Equal(wanted)
	}
	if ok && values.Filled() && values.Complete() && !slices.ContainsFunc(values.Elements(), listed) {
		p.Report(rules.InvalidValue, fallback, "default %s must be one of %s", fallback.Show(), p.Name(values))
	}
}

// checkAscending reports the first of the known quantities that exceeds the next.
func checkAscending(p *rules.Pass, nodes ...*syntax.Node) {
	for i := 1; i < len(nodes); i++ {
		lower, hasLower := expect.Quantity(nodes[i-1])
		if higher, ok := expect.Quantity(nodes[i]); ok && hasLower && lower.Cmp(higher) > 0 {
			p.Report(rules.OutOfRange, nodes[i-1], "%s %s cannot be above %s %s",
				p.Name(nodes[i-1]), nodes[i-1].Show(), p.Name(nodes[i]), nodes[i].Show())
			return
		}
	}
}
