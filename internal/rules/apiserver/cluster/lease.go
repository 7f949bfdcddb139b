package cluster

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkLease(p *rules.Pass, spec *syntax.Node) {
	expect.AtLeast(p, spec.Get("leaseDurationSeconds"), 1)
	expect.AtLeast(p, spec.Get("leaseTransitions"), 0)
	expect.NotBlank(p, spec, "strategy")
	strategy := spec.Get("strategy")
	if text, _ := strategy.Str(); strings.Contains(text, "/") {
		expect.QualifiedName(p, strategy)
	} else {
		expect.OneOf(p, strategy, "OldestEmulationVersion")
	}
	if strategy.Absent() {
		expect.Forbidden(p, spec.Get("preferredHolder"), "without a strategy")
	}
}
