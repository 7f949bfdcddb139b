package substitution

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// openIfPartial allows for an object that Argo CD or Flux merges into one that is in the cluster already.
func openIfPartial(p *rules.Pass) {
	root := p.Object.Root
	annotations := root.At("metadata", "annotations")
	syncOptions, _ := annotations.Get("argocd.argoproj.io/sync-options").Str()
	policy, _ := annotations.Get("kustomize.toolkit.fluxcd.io/ssa").Str()
	isMerged := strings.Contains(syncOptions, "ServerSideApply=true") || strings.EqualFold(policy, "merge")
	// A CRD is marked so because of its size, and is whole.
	if !isMerged || p.Object.Kind == "CustomResourceDefinition" {
		return
	}
	root.Mark(syntax.Open)
	for _, entry := range root.Entries() {
		if entry.Key != "metadata" {
			entry.OpenAll()
		}
	}
}

// openIfBundleBase allows for the ClusterServiceVersion from which the Operator SDK generates the real one.
func openIfBundleBase(p *rules.Pass) {
	if p.Object.Kind != "ClusterServiceVersion" {
		return
	}
	if install := p.Object.Root.At("spec", "install"); install.Get("spec").Entry("deployments") != nil && install.At("spec", "deployments").Absent() {
		install.Forget()
	}
}
