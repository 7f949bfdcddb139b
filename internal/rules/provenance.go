package rules

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// NotListed marks a finding on a field or value that the schema lacks, and that is no obvious typo.
// The schema of a pinned kind is that of one release, and another release may have it.
func (f *Finding) NotListed() *Finding {
	f.notListed = true
	return f
}

// citeSchema adds the schema's origin to the errors on a custom resource.
// For a pinned kind, an error that another release of the CRD may not give becomes a warning.
func (p *Pass) citeSchema(findings []*Finding, root *schema.Type) {
	kind := p.Object.Schema
	// The operator's schemas are the product's own.
	isOperators := kind.Custom && !kind.Pinned &&
		kind == p.Catalog.Kind(kind.APIVersion(), kind.Kind) && !p.Catalog.Supplied(kind.APIVersion(), kind.Kind)
	if !kind.Custom || isOperators {
		return
	}
	for _, finding := range findings {
		if node := finding.node; kind.Pinned && finding.Rule.FindsTypos && node != nil && node.Container() != nil {
			holder := TypeAt(root, p.Object.Root, node.Container())
			finding.notListed = finding.notListed || holder != nil && slices.Contains(holder.Former, node.Slot().Key)
		}
	}
	// What the schema does not list may be of a later release, whose constraints differ too.
	mayBeLater := slices.ContainsFunc(findings, func(finding *Finding) bool { return finding.notListed })
	for _, finding := range findings {
		if finding.Severity != Error || finding.node == nil || strings.HasPrefix(finding.Field, "metadata") {
			continue
		}
		mayHaveChanged := mayBeLater && !finding.Rule.FindsTypos && finding.Rule.Enforces != schema.TypeKeywords
		if kind.Pinned && (finding.notListed || mayHaveChanged || p.restsOnVaryingKeyword(finding, root)) {
			finding.DowngradeFor(kind)
		} else {
			finding.Message += " (schema: " + ShortOrigin(kind) + ")"
		}
	}
}

// DowngradeFor makes a warning of an error that another release of a pinned kind may not give.
func (f *Finding) DowngradeFor(kind *schema.Kind) {
	f.Severity = Warning
	f.Message += " (schema: " + kind.Origin + "; other releases may differ)"
}

// ShortOrigin names where a kind's schema comes from. Of a long path it keeps the last folder and the file.
func ShortOrigin(kind *schema.Kind) string {
	if folder, name := path.Split(kind.Origin); strings.Count(folder, "/") > 1 {
		return path.Base(folder) + "/" + name
	}
	return kind.Origin
}

// restsOnVaryingKeyword reports whether a finding comes from a keyword that differs between releases of the CRD.
func (p *Pass) restsOnVaryingKeyword(finding *Finding, root *schema.Type) bool {
	// CEL rules and branches may report on any value below their own, and a missing field may be written with no value.
	var own, holder, above schema.Keywords
	for node, level := finding.node, 0; node != nil; node, level = node.Container(), level+1 {
		switch t := TypeAt(root, p.Object.Root, node); {
		case t == nil:
		case level == 0:
			own = t.Varies
		case level == 1:
			holder = t.Varies
		default:
			above |= t.Varies
		}
		if node == p.Object.Root {
			break
		}
	}
	switch finding.Rule.Enforces {
	case schema.TypeKeywords:
		return own&schema.TypeKeywords != 0
	case schema.RequiredKeywords:
		if finding.node.Kind != syntax.Mapping {
			own = holder
		}
		return own&(schema.RequiredKeywords|schema.LimitKeywords) != 0
	case schema.RuleKeywords:
		return (own|holder|above)&schema.RuleKeywords != 0
	}
	return !finding.Rule.FindsTypos && (own|holder)&schema.LimitKeywords != 0
}

// TypeAt returns the type that a node would have if its root had type t, or nil.
func TypeAt(t *schema.Type, root, node *syntax.Node) *schema.Type {
	if node == root || node == nil {
		return t
	}
	t = TypeAt(t, root, node.Container())
	if t != nil && t.Shape == schema.List {
		return t.Elem
	}
	return t.Child(node.Slot().Key)
}
