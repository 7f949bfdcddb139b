// Package python parses Python into the model of package script. It passes over
// whatever it cannot parse, so that half-typed code leaves the rest usable.
//
// It knows nothing of Kubernetes or Pulumi.
package python

import (
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// Parse reads a source, and gives it its dialect.
func Parse(source *syntax.Source) *script.File {
	p := &parser{Cursor: tokenize(source)}
	return p.File(language, p.suite(-1))
}

type expr = script.Expr

type parser struct {
	script.Cursor
	// outer holds the names that the current function declares global or nonlocal.
	outer map[string]bool
	// generator is set once the current function yields.
	generator bool
}
