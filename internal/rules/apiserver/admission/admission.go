// Package admission holds the API server's rules for webhook configurations,
// admission policies and their bindings.
//
// It compiles their expressions, and knows nothing of what they would decide.
package admission

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var invalidWebhookTarget = expect.ErrorRule("invalid-webhook-target")

//go:embed pages
var pages embed.FS

const group = "admissionregistration.k8s.io/"

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{invalidWebhookTarget},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: group + "ValidatingWebhookConfiguration", Run: checkConfiguration},
		{Kind: group + "MutatingWebhookConfiguration", Run: checkConfiguration},
		{Type: "admissionregistration/*.ValidatingWebhook", Run: checkWebhook},
		{Type: "admissionregistration/*.MutatingWebhook", Run: checkWebhook},
		{Type: "admissionregistration/*.WebhookClientConfig", Run: checkTarget},
		{Type: "apiextensions/*.WebhookClientConfig", Run: checkTarget},
		{Type: "admissionregistration/*.RuleWithOperations", Run: checkRule},
		{Type: "admissionregistration/*.NamedRuleWithOperations", Run: checkRule},
		{Kind: group + "ValidatingAdmissionPolicy", Run: checkValidatingPolicy},
		{Kind: group + "MutatingAdmissionPolicy", Run: checkMutatingPolicy},
		{Kind: group + "ValidatingAdmissionPolicyBinding", Run: checkValidatingBinding},
		{Kind: group + "MutatingAdmissionPolicyBinding", Run: checkMutatingBinding},
	},
}
