package workspace

import (
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func TestOnlyAFileThatParsedCanBeNewlyBroken(t *testing.T) {
	with := func(rule *rules.Rule) *engine.Run {
		finding := &rules.Finding{Rule: rule, Group: rule.Group, Location: syntax.Location{Path: "/a.yaml"}}
		return &engine.Run{Findings: []*rules.Finding{finding}, Texts: map[string]*engine.Text{"/a.yaml": {Name: "a.yaml"}}}
	}
	broken, whole := with(rules.SyntaxError), with(rules.MissingField)
	if newlyBroken(whole, broken) != "a.yaml" || newlyBroken(broken, broken) != "" || newlyBroken(whole, whole) != "" {
		t.Error("the wrong runs count as broken by a fix")
	}
}
