package devices

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkTaint(p *rules.Pass, taint *syntax.Node) {
	expect.Required(p, taint, "key", "effect")
	expect.LabelKey(p, taint.Get("key"))
	expect.LabelValue(p, taint.Get("value"))
	checkEffect(p, taint.Get("effect"))
}

func checkToleration(p *rules.Pass, toleration *syntax.Node) {
	expect.LabelKey(p, toleration.Get("key"))
	expect.OneOf(p, toleration.Get("operator"), "Equal", "Exists")
	checkEffect(p, toleration.Get("effect"))
	if toleration.Get("operator").Equals("Exists") {
		expect.Forbidden(p, toleration.Get("value"), "when operator is Exists")
	} else {
		expect.LabelValue(p, toleration.Get("value"))
	}
}

func checkEffect(p *rules.Pass, effect *syntax.Node) {
	const noEffect schema.Release = 35
	if effect.Equals("None") && p.Release < noEffect {
		p.Report(rules.InvalidEnum, effect, "effect None needs Kubernetes %s", noEffect)
	}
	expect.OneOf(p, effect, "NoSchedule", "NoExecute", "None")
}

func checkTaintSelector(p *rules.Pass, selector *syntax.Node) {
	expect.NotBlank(p, selector, "driver", "pool", "device")
	expect.DriverName(p, selector.Get("driver"))
	expect.Name(p, selector.Get("pool"), poolNameProblem)
	expect.DNSLabel(p, selector.Get("device"))
}
