// Package metadata holds the API server's rules for what all objects share:
// names, labels, annotations, finalizers, owner references and label selectors.
//
// It knows nothing of any kind's spec.
package metadata

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The mistakes in metadata. InvalidAnnotation and InvalidSelector also serve the rules of single kinds.
var (
	InvalidAnnotation     = expect.ErrorRule("invalid-annotation")
	InvalidSelector       = expect.ErrorRule("invalid-selector")
	invalidFinalizer      = expect.ErrorRule("invalid-finalizer")
	invalidOwnerReference = expect.ErrorRule("invalid-owner-reference")
	nameUnfitForHost      = expect.WarningRule("name-unfit-for-host")
)

//go:embed pages
var pages embed.FS

// Set holds the rules for metadata.
var Set = rules.Set{
	Rules:      []*rules.Rule{InvalidAnnotation, InvalidSelector, invalidFinalizer, invalidOwnerReference, nameUnfitForHost},
	Pages:      pages,
	Schemaless: []func(*rules.Pass){checkSchemaless},
	Checks: []rules.Check{
		{Kind: rules.AnyKind, Run: checkObject},
		{Kind: "/Namespace", Run: checkNamespaceLabels},
		{Type: "core/v1.PodTemplateSpec", Run: checkTemplate},
		{Type: "core/v1.PersistentVolumeClaimTemplate", Run: checkBareTemplate},
		{Type: "resource/*.ResourceClaimTemplateSpec", Run: checkBareTemplate},
		{Type: "meta/v1.LabelSelector", Run: checkSelector},
		{Type: "meta/v1.LabelSelectorRequirement", Run: checkRequirement},
	},
}

func checkObject(p *rules.Pass, root *syntax.Node) {
	kind, meta := p.Object.Schema, root.Get("metadata")
	if isRequest(kind.Group, kind.Kind) {
		return
	}
	// A patch finds its target by other means, so its name may be a dummy.
	if p.Object.Origin != rules.Patch {
		checkName(p, root)
		if kind.Namespaced {
			expect.DNSLabel(p, meta.Get("namespace"))
		}
	}
	if !kind.Custom && keepsGeneration(kind.Group, kind.Kind) {
		expect.AtLeast(p, meta.Get("generation"), 0)
	}
	Contents(p, meta)
}

// Contents checks the labels, annotations, finalizers and owners in a whole object's metadata.
func Contents(p *rules.Pass, meta *syntax.Node) {
	LabelsAndAnnotations(p, meta)
	checkFinalizers(p, meta.Get("finalizers"))
	checkOwners(p, meta.Get("ownerReferences"))
}

// isRequest reports whether a kind is a question or command that is never stored.
func isRequest(group, kind string) bool {
	return group == "authentication.k8s.io" || group == "authorization.k8s.io" || group == "" && kind == "Binding"
}

// keepsGeneration reports whether the server checks a new object's generation rather than resetting it.
func keepsGeneration(group, kind string) bool {
	switch group {
	case "":
		return kind != "Pod" && kind != "PodTemplate" && kind != "ReplicationController"
	case "rbac.authorization.k8s.io", "storage.k8s.io", "coordination.k8s.io", "node.k8s.io", "events.k8s.io", "certificates.k8s.io":
		return true
	}
	return kind == "ControllerRevision"
}

func checkTemplate(p *rules.Pass, template *syntax.Node) {
	LabelsAndAnnotations(p, template.Get("metadata"))
}

// checkBareTemplate is for the templates of claims, whose controller sets all other metadata.
func checkBareTemplate(p *rules.Pass, template *syntax.Node) {
	checkTemplate(p, template)
	for _, entry := range template.Get("metadata").Entries() {
		switch generation, _ := entry.Int(); {
		case entry.Key == "labels", entry.Key == "annotations", entry.Equals(""):
		case entry.Key == "generation" && generation == 0:
		default:
			expect.Unset(p, expect.ForbiddenField, entry, "in a claim's template, which takes only labels and annotations")
		}
	}
}
