// Package custom says what the API server would say about a custom resource
// beyond its structure, and about the CustomResourceDefinition itself.
//
// It knows nothing of particular custom kinds, nor of where their schemas come from.
package custom

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

var (
	patternMismatch = refused("pattern-mismatch")
	ruleFailed      = refused("validation-rule")

	invalidDefinition = refused("invalid-crd")
	invalidSchema     = refused("invalid-crd-schema")
	invalidDefault    = refused("invalid-crd-default")
	invalidRule       = refused("invalid-crd-rule")
)

//go:embed pages
var pages embed.FS

// Set holds the checks of custom resources and their definitions.
var Set = rules.Set{
	Rules: []*rules.Rule{patternMismatch, ruleFailed, invalidDefinition, invalidSchema, invalidDefault, invalidRule},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: rules.AnyKind, Run: checkResource},
		{Kind: "apiextensions.k8s.io/CustomResourceDefinition", Run: checkDefinition},
	},
}

func refused(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.APIServer, Severity: rules.Error}
}
