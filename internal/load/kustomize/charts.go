package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// chartFolder returns where the chart of an item of helmCharts lies, or "" if kustomize would have to fetch it.
func (k *kustomization) chartFolder(workspace files.Reader, chart *syntax.Node) string {
	home, name := cmp.Or(textOf(k.root.At("helmGlobals", "chartHome")), "charts"), textOf(chart.Get("name"))
	if version := textOf(chart.Get("version")); version != "" && chart.Get("repo").Filled() {
		home = path.Join(home, name+"-"+version)
	}
	if found := locate(workspace, k.folder, path.Join(home, name)); found.kind == directory && helm.IsChart(workspace, found.path) {
		return found.path
	}
	return ""
}

// valuesFilesOf returns the paths that an item of helmCharts names, the weakest first.
func valuesFilesOf(chart *syntax.Node) []*syntax.Node {
	all := append([]*syntax.Node{chart.Get("valuesFile")}, chart.Get("additionalValuesFiles").Elements()...)
	return slices.DeleteFunc(all, func(name *syntax.Node) bool { return !name.Filled() })
}

// addChart renders an item of helmCharts.
func (b *builder) addChart(chart *syntax.Node) {
	folder := b.chartFolder(b.workspace, chart)
	layers, readable := b.valuesOf(chart, folder)
	if !readable || chart.Get("nameTemplate").Filled() || folder == "" && !chart.Get("repo").Filled() {
		b.leaveOpen("it renders the chart " + syntax.Quote(textOf(chart.Get("name"))))
		return
	}
	if folder == "" {
		// It is checked by itself, once it has been fetched.
		b.installs, b.open = append(b.installs, b.installOf(chart, layers)), true
		return
	}
	// Kustomize knows nothing of the cluster, so Helm assumes a recent one unless it is told otherwise.
	release, err := schema.ParseRelease(textOf(chart.Get("kubeVersion")))
	if err != nil {
		release = schema.Newest
	}
	given := helm.Install{
		Chart: folder, Values: layers, Release: textOf(chart.Get("releaseName")),
		Namespace: cmp.Or(textOf(chart.Get("namespace")), b.chartNamespace()),
	}
	for _, version := range chart.Get("apiVersions").Elements() {
		given.APIVersions = append(given.APIVersions, version.Text)
	}
	if chart.Get("includeCRDs").True() {
		for _, file := range load.ManifestsIn(b.workspace, folder+"/crds") {
			b.addManifests(file, chart.Get("name").Mention())
		}
	}
	b.addRendered(helm.RenderInstall(b.workspace, schema.Bundled(release), given), chart)
}

func (k *kustomization) installOf(chart *syntax.Node, layers []*syntax.Node) *rules.Install {
	return &rules.Install{
		At: chart.Get("name").Mention(), Remote: install.RemoteChart(chart.Get("name"), chart.Get("repo"), chart.Get("version")),
		Release: chart.Get("releaseName"), Namespace: cmp.Or(chart.Get("namespace"), k.root.Get("namespace")), Layers: layers,
	}
}

// InstallsIn returns the installs in a kustomization's helmCharts, given the root of its file.
func InstallsIn(workspace files.Reader, file string, root *syntax.Node) (installs []*rules.Install) {
	for _, chart := range root.Get("helmCharts").Elements() {
		b := newBuilder(workspace)
		b.kustomization = &kustomization{file: file, folder: path.Dir(file), root: root}
		folder := b.chartFolder(workspace, chart)
		if layers, readable := b.valuesOf(chart, folder); readable && chart.Get("name").Filled() {
			found := b.installOf(chart, layers)
			found.Folder, installs = folder, append(installs, found)
		}
	}
	return installs
}

// chartNamespace returns the namespace of the charts that name none.
func (b *builder) chartNamespace() string {
	return cmp.Or(textOf(b.root.Get("namespace")), b.inheritedNamespace)
}

// valuesOf returns the layers of a chart's values, and whether all could be read.
func (b *builder) valuesOf(chart *syntax.Node, folder string) (layers []*syntax.Node, readable bool) {
	for _, name := range valuesFilesOf(chart) {
		found := b.find(name, textOf(name))
		values, sound := helm.ValuesAt(b.workspace, found.path)
		if found.kind != regularFile || !sound {
			return nil, false
		}
		layers = append(layers, values)
	}
	if !chart.Get("valuesFile").Filled() {
		layers = slices.Insert(layers, 0, nil)
		if chart.Get("valuesMerge").Equals("merge") {
			layers[0] = install.LayerAt(b.workspace, path.Join(folder, "values.yaml"))
		}
	}
	switch inline := chart.Get("valuesInline"); {
	case !inline.Filled():
	case chart.Get("valuesMerge").Equals("replace"):
		layers[0] = inline
	case chart.Get("valuesMerge").Equals("merge"):
		layers = slices.Insert(layers, 0, inline)
	default:
		layers = slices.Insert(layers, 1, inline)
	}
	return layers, true
}

func (b *builder) addRendered(rendered *load.Target, chart *syntax.Node) {
	at := chart.Get("name").Mention()
	var added []*resource
	for _, object := range rendered.Objects {
		hook := textOf(object.Root.At("metadata", "annotations", "helm.sh/hook"))
		if hook != "" && chart.Get("skipHooks").True() || strings.Contains(hook, "test") && chart.Get("skipTests").True() {
			continue
		}
		object.Root.Parent = nil
		r := newResource(object.Root)
		r.edited, r.isRendered, r.includedAt = true, true, at
		added = append(added, r)
	}
	b.addAll(added, func(*resource) syntax.Span { return at })
	for _, file := range rendered.Files {
		b.files[file] = true
	}
	if rendered.Refusal != "" {
		b.fail(buildFailure, at, "the chart refuses these values: %s", syntax.Quote(rendered.Refusal))
	}
	b.unread = append(b.unread, rendered.Unread...)
	b.open = b.open || rendered.Failed || len(rendered.Unread) > 0
	b.broken = b.broken || rendered.Failed
	b.charts = append(b.charts, rendered)
}
