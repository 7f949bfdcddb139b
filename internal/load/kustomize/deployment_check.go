package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/references"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// checkDeployment warns of what a Flux or Argo CD object names, but this repository lacks.
func checkDeployment(p *rules.Pass) {
	object := p.Object
	if object.Origin != rules.Manifest || object.Kind != "Kustomization" && object.Kind != "Application" && object.Kind != "HelmRelease" {
		return
	}
	isLocal := false
	for _, d := range deploymentsOf(object.Root) {
		checkDeployedPath(p, d)
		isLocal = isLocal || len(d.folders(p.Files)) > 0
	}
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	if !strings.HasSuffix(group, ".toolkit.fluxcd.io") {
		return
	}
	spec := object.Root.Get("spec")
	for _, dependency := range spec.Get("dependsOn").Elements() {
		checkFluxName(p, dependency, index.Type{Group: group, Kind: object.Kind}, isLocal || p.InTarget() || p.Inclusion().Role == rules.Built)
	}
	for _, source := range [...]*syntax.Node{spec.Get("sourceRef"), spec.Get("chartRef"), spec.At("chart", "spec", "sourceRef")} {
		if kind := textOf(source.Get("kind")); kind != "" && !source.Get("name").Equals(fluxSelf) {
			checkFluxName(p, source, index.Type{Group: "source.toolkit.fluxcd.io", Kind: kind}, p.InTarget() || p.Inclusion().Role == rules.Built)
		}
	}
}

func checkDeployedPath(p *rules.Pass, d deployment) {
	written := d.spec.Get("path")
	steps, known := d.steps()
	if !known || len(steps) == 0 || slices.ContainsFunc(steps, isWildcard) {
		return
	}
	if strings.Contains(written.Text, `\`) {
		meant := strings.ReplaceAll(written.Text, `\`, "/")
		p.Report(references.NotFound, written, "a path in a repository is written with slashes, so this one names nothing").Suggest("Change to "+meant, written.Set(meant))
		return
	}
	reached, count := followFromRoot(p.Files, d.file, steps)
	// One folder in common may be chance.
	if count == len(steps) || count == 0 || count == 1 && !d.namesThisRepository(p.Files) || d.namesOtherRepository(p.Files) {
		return
	}
	entries, _ := p.Files.List(reached)
	var names []string
	for _, entry := range entries {
		if entry.IsFolder {
			names = append(names, entry.Name)
		}
	}
	lacking := steps[count]
	message := "this repository has no folder " + syntax.Quote(written.Text) + ", so nothing is deployed"
	if meant := rules.Nearest(lacking, names); meant != "" && strings.Count(written.Text, lacking) == 1 {
		p.Report(references.NotFound, written, "%s; did you mean %s?", message, syntax.Quote(meant)).
			Suggest("Change to "+meant, written.Set(strings.Replace(written.Text, lacking, meant, 1)))
	} else {
		p.Report(references.NotFound, written, "%s", message)
	}
}

// checkFluxName reports a near miss. If this repository deploys the object, and has others
// of the kind that it names, then a name that none of them has is reported too.
func checkFluxName(p *rules.Pass, reference *syntax.Node, target index.Type, isDeployed bool) {
	name := reference.Get("name")
	if textOf(name) == "" || placeholder.In(name.Text) {
		return
	}
	workspace := p.Index()
	if workspace == nil {
		return
	}
	from := name.Span.Source.Path
	if !workspace.Find(target, "", name.Text, from).None() {
		return
	}
	const waits = "so Flux waits for it for ever"
	if similar := workspace.Similar(target, "", name.Text, from).Objects; len(similar) > 0 {
		meant := similar[0].Name
		p.Report(references.NotFound, name, "there is no %s %s, %s; did you mean %s?", target.Kind, name.Show(), waits, syntax.Quote(meant)).
			Suggest("Change to "+meant, name.Set(meant))
	} else if isDeployed && workspace.IsWhole() && workspace.Unnamed(target, "", from).None() &&
		len(workspace.OfType(target, "", from, 1)) > 0 {
		p.Report(references.NotFound, name, "this repository has no %s %s; unless something else makes it, Flux waits for it for ever", target.Kind, name.Show())
	}
}
