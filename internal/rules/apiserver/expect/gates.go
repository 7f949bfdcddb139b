package expect

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// lastKnownGates is the last release whose default feature gates are known.
const lastKnownGates schema.Release = 37

// WhileGated runs a check that holds while a feature gate is closed, as it last was.
// In a later release the gate may have opened, so the check only warns.
func WhileGated(p *rules.Pass, check func()) {
	if p.Release <= lastKnownGates {
		check()
	} else {
		p.Downgrade("so it is in Kubernetes "+lastKnownGates.String()+"; a feature gate may allow it in "+p.Release.String(), check)
	}
}

// OneOfOrGated is OneOf for a field that takes further values behind a feature gate.
func OneOfOrGated(p *rules.Pass, node *syntax.Node, values, gated []string) {
	if text, _ := node.Str(); slices.Contains(gated, text) {
		WhileGated(p, func() { OneOf(p, node, values...) })
	} else {
		OneOf(p, node, values...)
	}
}
