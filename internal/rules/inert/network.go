package inert

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkPolicyTypes(p *rules.Pass, policy *syntax.Node) {
	listed := policy.At("spec", "policyTypes")
	if !listed.Filled() || !listed.Settled() {
		return
	}
	for _, direction := range [...]string{"Ingress", "Egress"} {
		written := policy.At("spec", strings.ToLower(direction))
		// A rule that allows everything does the same whether it applies or not.
		restricts := slices.ContainsFunc(written.Elements(), (*syntax.Node).Filled) &&
			!slices.ContainsFunc(written.Elements(), (*syntax.Node).Empty)
		if restricts && !slices.ContainsFunc(listed.Elements(), func(item *syntax.Node) bool { return item.Equals(direction) }) {
			p.ReportKey(policyTypeMissing, written, "%s does not list %s, so these rules are ignored", p.Name(listed), direction).
				Suggest("Add "+direction, listed.Dialect().Append(listed, direction))
		}
	}
}
