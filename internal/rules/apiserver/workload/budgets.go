package workload

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkBudget(p *rules.Pass, spec *syntax.Node) {
	checkPart(p, spec.Get("minAvailable"), 0)
	checkPart(p, spec.Get("maxUnavailable"), 0)
	expect.AtMostOne(p, spec, "minAvailable", "maxUnavailable")
	expect.NotBlank(p, spec, "unhealthyPodEvictionPolicy")
}
