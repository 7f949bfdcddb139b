package assist

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// mayHoldValues is a quick test that saves most files a second parse.
func (d Document) mayHoldValues() bool {
	has := func(word string) bool { return strings.Contains(d.Text, word) }
	return !d.IsProgram() && (has("HelmRelease") || has("valuesObject") || has("valuesInline"))
}

// installAt returns the chart whose values a spot lies among, or nil.
func (d Document) installAt(at spot) *helm.View {
	if at.object == nil {
		return nil
	}
	installs := engine.InstallFinder(d.Known, []*rules.Object{at.object}).All()
	if kustomize.IsKustomization(d.Path) {
		installs = kustomize.InstallsIn(d.Known.Files, d.Path, at.object.Root)
	}
	for _, found := range installs {
		for values := at.node.Parent; values != nil; values = values.Parent {
			if values.Kind != syntax.Mapping || !slices.Contains(found.Layers, values) {
				continue
			}
			if chart, err := install.Locate(d.Known.Files, d.Engine.Charts, found); err == nil {
				return helm.ViewOfInstall(d.Known.Files, chart, values)
			}
		}
	}
	return nil
}
