package rules

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Pass is the checking of one document, or of one file that a loader claimed, or of a target.
// It is reused afterwards, so a check must not keep it.
type Pass struct {
	Reporter
	// Object is the object being checked.
	Object  *Object
	Release schema.Release
	Catalog *schema.Catalog
	Files   files.Reader
	// Source is the file being checked.
	Source *syntax.Source

	registry *Registry
	world    World
	outcome  Outcome
	missing  map[missingField]bool
	// objectStart counts the findings that came before the present object's.
	objectStart int
	// tolerated gives the reason for each node passed to Tolerate, and "" for each passed to Insist.
	tolerated map[*syntax.Node]string
}

type missingField struct {
	parent *syntax.Node
	name   string
}

// Index returns the workspace's summaries. On the first pass over a file it
// returns nil: the check must then return, and the document is checked again
// once the index is ready. That doubles the cost, so ask only when it matters.
func (p *Pass) Index() *index.Index {
	p.outcome.UsesIndex = true
	return p.world.Index
}

// Former returns the object as it was at the revision that updates are checked against, or nil.
func (p *Pass) Former() *syntax.Node {
	if p.world.Former == nil {
		return nil
	}
	return p.world.Former(p.Object)
}

// IndexIf is Index for a check that matters only in a few workspaces. It returns nil unless the test holds,
// and the document is checked again only if it does. The test must keep no tree alive.
func (p *Pass) IndexIf(test func(*index.Index) bool) *index.Index {
	if p.world.Index != nil && test(p.world.Index) {
		return p.Index()
	}
	p.outcome.NeedsIndexIf = append(p.outcome.NeedsIndexIf, test)
	return nil
}

// Report reports a finding on a node: on its value if that is short, otherwise
// on its key. After an error on a scalar, it reads as unknown to other checks.
func (p *Pass) Report(rule *Rule, node *syntax.Node, format string, args ...any) *Finding {
	if node == nil || node.Span.Source == nil {
		return &Finding{}
	}
	finding := p.ReportSpan(rule, node, node.Mention(), format, args...)
	if rule.Severity == Error && node.Scalar() {
		node.Mark(syntax.Invalid)
	}
	return finding
}

// ReportKey reports a finding on a node's key.
func (p *Pass) ReportKey(rule *Rule, node *syntax.Node, format string, args ...any) *Finding {
	if node == nil || node.Span.Source == nil && node.KeySpan.Source == nil {
		return &Finding{}
	}
	return p.ReportSpan(rule, node, node.Heading(), format, args...)
}

// ReportSpan reports a finding about a node at a span of the caller's choice.
func (p *Pass) ReportSpan(rule *Rule, node *syntax.Node, at syntax.Span, format string, args ...any) *Finding {
	if at.Source == nil {
		return &Finding{}
	}
	finding := p.ReportAt(rule, at.Location(), format, args...)
	finding.node = node
	if p.Object != nil {
		finding.Object, finding.Field = p.Object.WrittenIdentity(), node.PathFrom(p.Object.Root)
		if p.Object.Group != "" {
			finding.Group = p.Object.Group
		}
		if p.world.InTarget {
			finding.Built = placementOf(rule, p.Object, node)
			finding.seeOrigins(node)
		}
	}
	return finding
}

// Missing reports missing-field for a field of parent that is absent or empty:
// on the field if it is written, otherwise on parent's key. However many
// checks miss the same field, only the first is reported.
func (p *Pass) Missing(parent *syntax.Node, name, format string, args ...any) *Finding {
	key := missingField{parent, name}
	if parent == nil || p.missing[key] {
		return &Finding{}
	}
	if p.missing == nil {
		p.missing = map[missingField]bool{}
	}
	p.missing[key] = true
	if entry := parent.Entry(name); entry != nil {
		finding := p.ReportKey(MissingField, entry, format, args...)
		entry.Mark(syntax.Invalid)
		return finding
	}
	at := parent.Heading()
	if parent == p.Object.Root {
		at = p.Object.Heading()
	} else if parent.Extra != nil && parent.Extra.Written.Source != nil && parent.KeySpan.Source != nil {
		// The key stands at one use of a constant, but the field belongs in its literal.
		at = parent.Span.FirstLine()
	}
	finding := p.ReportSpan(MissingField, parent, at, format, args...)
	if finding.Field != "" {
		finding.Field += "."
	}
	finding.Field += name
	return finding
}

// MissingFields returns the errors so far on fields that the object being checked lacks.
func (p *Pass) MissingFields() (missing []*Finding) {
	for _, finding := range p.findings[min(p.objectStart, len(p.findings)):] {
		if finding.Rule == MissingField && finding.Severity == Error {
			missing = append(missing, finding)
		}
	}
	return missing
}

// Spell returns a field name of mapping in the user's language, for a message.
func (p *Pass) Spell(mapping *syntax.Node, field string) string {
	return mapping.Dialect().Spell(mapping, field)
}

// Mask keeps the values at and below a node out of every message, excerpt and diff.
func (p *Pass) Mask(node *syntax.Node) {
	node.Visit(func(n *syntax.Node) {
		if len(n.Items) == 0 && n.Span.End > n.Span.Start && n.Kind != syntax.Mapping && n.Kind != syntax.List && !n.Is(syntax.Sensitive) {
			n.Mark(syntax.Sensitive)
			p.outcome.Masked = append(p.outcome.Masked, n.Span.Location())
		}
	})
}

// Count counts a document that a reader has checked without making an object of it.
func (p *Pass) Count() { p.outcome.Objects++ }

// Declare adds to the index an object that the text makes without holding it.
func (p *Pass) Declare(summary *index.Object) {
	if summary != nil {
		p.outcome.Summaries = append(p.outcome.Summaries, summary)
	}
}
