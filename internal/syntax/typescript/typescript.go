// Package typescript parses TypeScript and JavaScript into the model of package
// script. It passes over types, and over whatever it cannot parse, so that
// half-typed code leaves the rest usable.
//
// It knows nothing of Kubernetes or Pulumi.
package typescript

import (
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// Parse reads a source, and gives it its dialect.
func Parse(source *syntax.Source) *script.File {
	p := &parser{Cursor: tokenize(source)}
	return p.File(language, p.statements())
}

type expr = script.Expr

type parser struct {
	script.Cursor
	// noIn is set in the head of a for loop, where "in" is no operator.
	noIn bool
	// inArm is set between "?" and ":", where a colon may not start a return type.
	inArm bool
	// generator is set once the current function yields.
	generator bool
	// temporary counts the names that were made up.
	temporary int
}

// bracketed runs parse on what brackets enclose, where "in" and ":" mean what they usually do.
func (p *parser) bracketed(parse func()) {
	noIn, inArm := p.noIn, p.inArm
	p.noIn, p.inArm = false, false
	parse()
	p.noIn, p.inArm = noIn, inArm
}
