package pulumi

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
)

// reword adds to the findings of the general rules what holds only in a program.
func (p *Program) reword(pass *rules.Pass) {
	bare := map[syntax.Location][]*rules.Finding{}
	for _, finding := range pass.Findings() {
		switch finding.Rule {
		case pod.FractionalBytes:
			// Pulumi rounds such an amount as the server does, so it leaves no diff.
			finding.As(rules.Info)
		case structure.MisplacedField, structure.WrongType:
			if !strings.Contains(finding.Message, ";") {
				bare[finding.Location] = append(bare[finding.Location], finding)
			}
		}
	}
	for _, r := range p.Resources {
		if len(bare) == 0 {
			return
		}
		r.Inputs.Visit(func(n *syntax.Node) {
			// A literal that is reached twice has a finding for each time, and they must stay alike.
			for _, finding := range bare[n.KeySpan.Location()] {
				if finding.Rule == structure.MisplacedField {
					finding.Message += r.fateOf(n)
					delete(bare, finding.Location)
				}
			}
			for _, finding := range bare[n.Span.Location()] {
				if finding.Rule == structure.WrongType && !n.Known() {
					finding.Message += p.conversion(finding.Message)
					delete(bare, finding.Location)
				}
			}
		})
	}
}

// fateOf says what becomes of a field in the wrong place, where no tool of the user's would tell.
func (r *Resource) fateOf(stray *syntax.Node) string {
	switch {
	case r.Program.Language == syntax.YAML || r.Inline || r.Object == nil || r.Object.Schema == nil:
		return ""
	case stray.Container() != nil && stray.Container().Style == syntax.Call:
		return "; here " + r.Program.idioms().refusal
	case r.Object.Schema.Custom || r.is("", "Secret") || r.kind() == "CustomResourceDefinition":
		return "; here it fails the next preview"
	}
	return "; here Pulumi drops it silently"
}

// conversion says how to fix a computed value of the wrong type, which quotes cannot.
func (p *Program) conversion(message string) string {
	switch {
	case strings.HasSuffix(message, "must be a string, but is a number"), strings.HasSuffix(message, "must be a string, but is a boolean"):
		return "; " + p.idioms().toString
	case strings.HasSuffix(message, "must be a whole number, but is a string"):
		return "; " + p.idioms().toNumber
	}
	return ""
}
