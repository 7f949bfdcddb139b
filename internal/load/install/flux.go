package install

import (
	"cmp"
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const sourceGroup = "source.toolkit.fluxcd.io"

func (f *Finder) ofHelmRelease(root *syntax.Node) []*rules.Install {
	spec, namespace := root.Get("spec"), textOf(root.At("metadata", "namespace"))
	chart, reference := spec.At("chart", "spec"), spec.Get("chartRef")
	name := cmp.Or(chart.Entry("chart"), reference.Entry("name"))
	if name == nil {
		return nil
	}
	install := &rules.Install{
		At: name.Mention(), Release: fluxReleaseName(root),
		Namespace: cmp.Or(spec.Get("targetNamespace"), root.At("metadata", "namespace")),
		Rewritten: !spec.Get("postRenderers").Empty(), SkipsSchema: !spec.At("install", "disableSchemaValidation").NotTrue(),
	}
	switch referred := f.fluxSource(reference, namespace, root); {
	case reference.Absent():
		f.setFluxChart(install, chart, namespace, root)
	case referred != nil && reference.Get("kind").Equals("HelmChart"):
		f.setFluxChart(install, referred.Get("spec"), textOf(referred.At("metadata", "namespace")), root)
	case referred != nil && reference.Get("kind").Equals("OCIRepository"):
		install.Remote = ociChart(referred.Get("spec"))
	default:
		install.Remote = rules.RemoteChart{Name: textOf(name), Unfetchable: sourceMissing}
	}
	var assignments []Assignment
	for _, item := range spec.Get("valuesFrom").Elements() {
		if item.Get("targetPath").Empty() {
			install.Layers = append(install.Layers, f.layerOfData(f.valuesFrom(item, namespace, root)))
		} else {
			assignments = append(assignments, Assignment{Path: item.Get("targetPath"), Value: UnknownLayer()})
		}
	}
	if !spec.Get("valuesFrom").Complete() {
		install.Layers = append(install.Layers, UnknownLayer())
	}
	install.Layers = Assign(append(install.Layers, spec.Get("values")), assignments)
	return []*rules.Install{install}
}

const sourceMissing = "its source is not in the workspace"

// fluxReleaseName returns nil where Flux shortens the name with a hash.
func fluxReleaseName(root *syntax.Node) *syntax.Node {
	name, prefix := root.At("metadata", "name"), root.At("spec", "targetNamespace")
	switch given := root.At("spec", "releaseName"); {
	case !given.Empty():
		return given
	case !name.Filled() || !prefix.Known():
		return nil
	}
	joined := strings.TrimPrefix(textOf(prefix)+"-"+name.Text, "-")
	if len(joined) > maxReleaseName || prefix.Filled() && textOf(prefix) == "" {
		return nil
	}
	return &syntax.Node{Kind: syntax.String, Text: joined}
}

func (f *Finder) fluxSource(reference *syntax.Node, namespace string, from *syntax.Node) *syntax.Node {
	t := index.Type{Group: sourceGroup, Kind: textOf(reference.Get("kind"))}
	return f.named(t, cmp.Or(textOf(reference.Get("namespace")), namespace), textOf(reference.Get("name")), from)
}

// setFluxChart follows the spec of a HelmChart, or of a HelmRelease's template for one.
func (f *Finder) setFluxChart(install *rules.Install, chart *syntax.Node, namespace string, from *syntax.Node) {
	reference := chart.Get("sourceRef")
	source := f.fluxSource(reference, namespace, from).Get("spec")
	install.Remote = RemoteChart(chart.Get("chart"), source.Get("url"), chart.Get("version"))
	install.Remote.PlainHTTP = source.Get("insecure").True()
	top := ""
	switch kind := reference.Get("kind"); {
	case kind.Equals("GitRepository"):
		address := textOf(source.Get("url"))
		if reference.Get("name").Equals("flux-system") {
			address = ""
		}
		install.Folder, top = f.chartInRepository(from.Span.Source.Path, address, install.Remote.Name)
		install.Remote.Unfetchable = inOtherRepository
	case !kind.Equals("HelmRepository") || source == nil:
		install.Remote.Unfetchable = sourceMissing
	}
	for _, file := range chart.Get("valuesFiles").Elements() {
		switch name := path.Join(top, path.Clean("/"+textOf(file))); {
		case top == "":
			install.Layers = append(install.Layers, UnknownLayer())
		case name != path.Join(install.Folder, "values.yaml"):
			install.Layers = append(install.Layers, LayerAt(f.Files, name))
		}
	}
}

const inOtherRepository = "it lies in another git repository"

func ociChart(source *syntax.Node) rules.RemoteChart {
	ref := source.Get("ref")
	remote := RemoteChart(source.Get("url"), nil, cmp.Or(ref.Get("digest"), ref.Get("semver"), ref.Get("tag")))
	remote.Version, remote.PlainHTTP = cmp.Or(remote.Version, "latest"), source.Get("insecure").True()
	return remote
}

// valuesFrom returns the text that an item names. A Secret's is never read, so that no finding can show it.
func (f *Finder) valuesFrom(item *syntax.Node, namespace string, from *syntax.Node) *syntax.Node {
	key, isKnown := item.Get("valuesKey").StrOr("values.yaml")
	if !isKnown || !item.Get("kind").Equals("ConfigMap") {
		return UnknownLayer()
	}
	return cmp.Or(f.named(index.ConfigMap, namespace, textOf(item.Get("name")), from).Get("data").Entry(key), UnknownLayer())
}

func (f *Finder) layerOfData(data *syntax.Node) *syntax.Node {
	if data.Extra != nil && data.Extra.File != "" {
		// A patch may have replaced what the generator read.
		if text, _ := f.Files.Read(data.Extra.File); text == data.Text {
			return LayerAt(f.Files, data.Extra.File)
		}
	}
	return LayerIn(data)
}
