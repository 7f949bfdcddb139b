// Package custom says what the API server would say about a custom resource
// beyond its structure, and about the CustomResourceDefinition itself.
//
// It knows nothing of particular custom kinds, nor of where their schemas come from.
package custom

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
)

var (
	patternMismatch = expect.ErrorRule("pattern-mismatch")
	ruleFailed      = &rules.Rule{ID: "validation-rule", Group: patternMismatch.Group, Severity: rules.Error, Enforces: schema.RuleKeywords}

	invalidDefinition = expect.ErrorRule("invalid-crd")
	invalidSchema     = expect.ErrorRule("invalid-crd-schema")
	invalidDefault    = expect.ErrorRule("invalid-crd-default")
	invalidRule       = expect.ErrorRule("invalid-crd-rule")
)

//go:embed pages
var pages embed.FS

// Set holds the checks of custom resources and their definitions.
var Set = rules.Set{
	Rules: []*rules.Rule{patternMismatch, ruleFailed, invalidDefinition, invalidSchema, invalidDefault, invalidRule},
	Pages: pages,
	Admit: []func(*rules.Pass){checkTransitions},
	Checks: []rules.Check{
		{Kind: rules.AnyKind, Run: checkResource},
		{Kind: rules.AnyKind, Run: allowForWebhook},
		{Kind: "apiextensions.k8s.io/CustomResourceDefinition", Run: checkDefinition},
	},
}
