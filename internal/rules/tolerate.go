package rules

import "pulumi-k8s-lsp/internal/syntax"

// Tolerate is for a part of the object that the server reads but does not
// validate. Errors at and below the node, whichever check reports them and
// when, become warnings that end with why. What cannot be read stays an error.
func (p *Pass) Tolerate(node *syntax.Node, why string) {
	if node == nil {
		return
	}
	if p.tolerated == nil {
		p.tolerated = map[*syntax.Node]string{}
	}
	p.tolerated[node] = why
}

// Insist exempts a node from the tolerance of one above it.
func (p *Pass) Insist(node *syntax.Node) { p.Tolerate(node, "") }

// applyTolerance softens an object's findings below tolerated nodes.
// Of the structural ones it softens only missing fields and enums, since the server must still decode the rest.
func (p *Pass) applyTolerance(structural, others []*Finding) {
	if len(p.tolerated) == 0 {
		return
	}
	for _, finding := range structural {
		if finding.Rule == MissingField || finding.Rule == InvalidEnum {
			p.soften(finding)
		}
	}
	for _, finding := range others {
		p.soften(finding)
	}
}

func (p *Pass) soften(finding *Finding) {
	for node := finding.node; node != nil && finding.Severity == Error; node = node.Parent {
		if why, marked := p.tolerated[node]; marked {
			if why != "" {
				finding.Severity = Warning
				finding.Message += " (" + why + ")"
			}
			return
		}
	}
}
