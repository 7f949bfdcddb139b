package custom

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// allowForWebhook makes a warning of a missing field if the workspace has a webhook that changes objects of the kind.
// The server calls it before it validates, and operators fill in their defaults there.
func allowForWebhook(p *rules.Pass, _ *syntax.Node) {
	kind := p.Object.Schema
	if !kind.Custom || kind.Pinned {
		return
	}
	missing := p.MissingFields()
	if len(missing) == 0 || p.Index() == nil {
		return
	}
	const maxWebhooks = 100
	for _, webhook := range p.Index().OfType(index.MutatingWebhook, "", p.Source.Path, maxWebhooks) {
		if webhook.Key(kind.Plural+"."+kind.Group) == nil {
			continue
		}
		for _, finding := range missing {
			finding.Message += " (unless its webhook fills this in)"
			finding.As(rules.Warning).SeeAt(webhook.Locate(webhook.NameAt), "the webhook")
		}
		return
	}
}
