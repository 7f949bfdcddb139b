package metadata

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkFinalizers(p *rules.Pass, finalizers *syntax.Node) {
	expect.Strings(p, finalizers, checkFinalizer)
	var orphan, foreground *syntax.Node
	for _, finalizer := range finalizers.Elements() {
		if finalizer.Equals("orphan") {
			orphan = finalizer
		} else if finalizer.Equals("foregroundDeletion") {
			foreground = finalizer
		}
	}
	if orphan != nil && foreground != nil {
		p.Report(invalidFinalizer, foreground, `"foregroundDeletion" deletes the dependents that "orphan" keeps; remove one`).
			See(orphan, "orphan is here")
	}
}

func checkFinalizer(p *rules.Pass, finalizer *syntax.Node) {
	expect.Valid(p, invalidFinalizer, finalizer, expect.QualifiedNameProblem)
	name, known := finalizer.Str()
	if !known || strings.Contains(name, "/") || IsStandardFinalizer(name) {
		return
	}
	kind := p.Object.Schema
	// Kubernetes itself gives CRDs a finalizer with no slash, and many operators follow it.
	if !requiresFinalizerDomain(kind) && strings.Contains(name, ".") {
		return
	}
	finding := p.Report(invalidFinalizer, finalizer, "finalizer %s needs a domain and a slash, as in example.com/cleanup", finalizer.Show())
	if !requiresFinalizerDomain(kind) {
		finding.As(rules.Warning)
	}
}

// IsStandardFinalizer reports whether a finalizer is one of Kubernetes' own, which need no domain.
func IsStandardFinalizer(name string) bool {
	return name == "kubernetes" || name == "orphan" || name == "foregroundDeletion"
}

// requiresFinalizerDomain takes nil for a custom kind that has no schema.
func requiresFinalizerDomain(kind *schema.Kind) bool {
	if kind == nil {
		return false
	}
	switch kind.Group {
	case "":
		return kind.Kind != "Event"
	case "apps", "autoscaling", "batch", "certificates.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io",
		"networking.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io":
		return !kind.Custom
	}
	return false
}
