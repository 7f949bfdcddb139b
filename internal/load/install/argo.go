package install

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func (f *Finder) ofApplication(root *syntax.Node) (installs []*rules.Install) {
	sources := root.At("spec", "sources").Elements()
	if len(sources) == 0 {
		sources = []*syntax.Node{root.At("spec", "source")}
	}
	for _, source := range sources {
		a := argoSource{Finder: f, file: root.Span.Source.Path, source: source, siblings: sources}
		if install := a.chart(); install != nil {
			options := source.Get("helm")
			install.Release = cmp.Or(options.Get("releaseName"), root.At("metadata", "name"))
			install.Namespace = cmp.Or(options.Get("namespace"), root.At("spec", "destination", "namespace"))
			install.SkipsSchema = !options.Get("skipSchemaValidation").NotTrue()
			install.Layers = a.layers(install.Folder)
			installs = append(installs, install)
		}
	}
	return installs
}

// argoSource is one source of an Application.
type argoSource struct {
	*Finder
	file     string
	source   *syntax.Node
	siblings []*syntax.Node
	// top is the repository's root, if the chart lies in it.
	top string
}

// chart returns an install with no values yet, or nil if the source is no chart.
func (a *argoSource) chart() *rules.Install {
	address, version := a.source.Get("repoURL"), a.source.Get("targetRevision")
	switch name, within := a.source.Entry("chart"), a.source.Entry("path"); {
	case !a.source.Get("plugin").Absent():
		return nil
	case name.Filled():
		install := &rules.Install{At: name.Mention(), Remote: RemoteChart(name, address, version)}
		// Argo CD writes a registry's address with no scheme.
		if repository := install.Remote.Repository; repository != "" && !strings.Contains(repository, "://") {
			install.Remote.Repository = "oci://" + repository
		}
		return install
	case strings.HasPrefix(textOf(address), "oci://") && a.source.Get("helm").Present():
		return &rules.Install{At: address.Mention(), Remote: RemoteChart(address, nil, version)}
	case within.Filled() && a.source.Get("directory").Absent() && a.source.Get("kustomize").Absent():
		install := &rules.Install{At: within.Mention(), Remote: rules.RemoteChart{Name: textOf(within), Unfetchable: inOtherRepository}}
		install.Folder, a.top = a.chartInRepository(a.file, textOf(address), textOf(within))
		if install.Folder != "" || a.source.Get("helm").Present() {
			return install
		}
	}
	return nil
}

func (a *argoSource) layers(chart string) (layers []*syntax.Node) {
	options := a.source.Get("helm")
	for _, name := range options.Get("valueFiles").Elements() {
		switch file := a.valuesFile(chart, textOf(name)); {
		case file == "":
			layers = append(layers, UnknownLayer())
		case file == path.Join(chart, "values.yaml") && len(layers) == 0:
		case !files.IsFile(a.Files, file) && options.Get("ignoreMissingValueFiles").True():
		default:
			layers = append(layers, LayerAt(a.Files, file))
		}
	}
	if !options.Get("valueFiles").Complete() {
		layers = append(layers, UnknownLayer())
	}
	if object := options.Get("valuesObject"); !object.Absent() {
		layers = append(layers, object)
	} else {
		layers = append(layers, LayerIn(options.Get("values")))
	}
	var assignments []Assignment
	for _, parameter := range options.Get("parameters").Elements() {
		assignments = append(assignments, Assignment{
			Path: parameter.Get("name"), Value: parameter.Get("value"), AsString: parameter.Get("forceString").True(),
		})
	}
	for _, parameter := range options.Get("fileParameters").Elements() {
		assignments = append(assignments, Assignment{Path: parameter.Get("name"), Value: UnknownLayer()})
	}
	layers = Assign(layers, assignments)
	if !options.Get("parameters").Complete() {
		layers = append(layers, UnknownLayer())
	}
	return layers
}

// valuesFile returns the path of an item of valueFiles, or "" if it is not in the workspace.
func (a *argoSource) valuesFile(chart, name string) string {
	alias, within, _ := strings.Cut(name, "/")
	switch {
	case name == "" || strings.Contains(name, "://") || files.IsPattern(name):
	case strings.HasPrefix(alias, "$"):
		i := slices.IndexFunc(a.siblings, func(sibling *syntax.Node) bool { return sibling.Get("ref").Equals(alias[1:]) })
		if i < 0 {
			return ""
		}
		if isOwn, isKnown := files.IsRemote(a.Files, a.file, textOf(a.siblings[i].Get("repoURL"))); isKnown && !isOwn {
			return ""
		}
		for _, top := range files.FoldersAbove(a.Files, a.file) {
			if file := path.Join(top, path.Clean("/"+within)); files.IsFile(a.Files, file) {
				return file
			}
		}
	case chart == "":
	case alias == "":
		return path.Join(a.top, name)
	default:
		return path.Join(chart, name)
	}
	return ""
}
