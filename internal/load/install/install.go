// Package install finds the charts that Flux and Argo CD objects install, and checks an install from
// any tool: it renders the chart, and keeps the findings that whoever installs it can fix.
//
// It opens no connection itself. Charts from elsewhere come through a Fetcher.
package install

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var helmRelease = index.Type{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}

// IsInstaller reports whether objects of a type may install charts.
func IsInstaller(t index.Type) bool { return t == helmRelease || t == index.Application }

// Finder reads the installs that objects declare.
type Finder struct {
	Files files.Reader
	// Objects are those of one file or target. What they name but do not hold is looked up in Index.
	Objects []*rules.Object
	Index   *index.Index

	byName map[objectName][]*rules.Object
}

type objectName struct{ kind, name string }

// All returns the installs of every object.
func (f *Finder) All() (installs []*rules.Install) {
	for _, object := range f.Objects {
		installs = append(installs, f.of(object)...)
	}
	return installs
}

// of returns the installs of one object. A template or a patch has none, since it is only part of one.
func (f *Finder) of(object *rules.Object) []*rules.Install {
	if object.Skip || object.Origin != rules.Manifest && object.Origin != rules.Resource || object.Root.Span.Source == nil {
		return nil
	}
	switch object.Type() {
	case helmRelease:
		return f.ofHelmRelease(object.Root)
	case index.Application:
		return f.ofApplication(object.Root)
	}
	return nil
}

// named returns the object that another names, or nil unless all that answer to the name say the same.
func (f *Finder) named(t index.Type, namespace, name string, from *syntax.Node) *syntax.Node {
	if f.byName == nil {
		f.byName = map[objectName][]*rules.Object{}
		for _, object := range f.Objects {
			for _, name := range append([]string{textOf(object.Root.At("metadata", "name"))}, object.Aliases...) {
				f.byName[objectName{object.Kind, name}] = append(f.byName[objectName{object.Kind, name}], object)
			}
		}
	}
	var roots []*syntax.Node
	for _, object := range f.byName[objectName{t.Kind, name}] {
		if own := textOf(object.Root.At("metadata", "namespace")); own == namespace || own == "" || namespace == "" {
			roots = append(roots, object.Root)
		}
	}
	if len(roots) == 0 && name != "" {
		roots = rules.Written(f.Files, f.Index, t, namespace, name, from.Span.Source.Path)
	}
	if len(roots) == 0 {
		return nil
	}
	for _, other := range roots[1:] {
		for _, field := range [...][]string{{"spec", "url"}, {"spec", "ref"}, {"spec", "chart"}, {"spec", "version"}, {"data"}} {
			if !syntax.Equal(roots[0].At(field...), other.At(field...)) {
				return nil
			}
		}
	}
	return roots[0]
}

// chartInRepository returns the chart at a path from the top of a file's repository, and that top.
// Both are "" if there is none, or if the address is known to be another repository's.
func (f *Finder) chartInRepository(file, address, within string) (chart, top string) {
	if isOwn, isKnown := files.IsRemote(f.Files, file, address); isKnown && !isOwn || within == "" {
		return "", ""
	}
	for _, top := range files.FoldersAbove(f.Files, file) {
		if chart := ChartAt(f.Files, path.Join(top, path.Clean("/"+within))); chart != "" {
			return chart, top
		}
	}
	return "", ""
}

// ChartAt returns the path if it is that of a chart's folder or archive, and otherwise "".
func ChartAt(workspace files.Reader, name string) string {
	if helm.IsChart(workspace, name) || strings.HasSuffix(name, ".tgz") && files.IsFile(workspace, name) {
		return name
	}
	return ""
}

// UnknownLayer returns a layer whose values are unknown.
func UnknownLayer() *syntax.Node { return &syntax.Node{} }

// LayerAt returns the values in a file.
func LayerAt(workspace files.Reader, file string) *syntax.Node {
	text, err := workspace.Read(file)
	if values, sound := helm.ValuesAt(workspace, file); err == nil && sound && !syntax.IsEncrypted(text) {
		return values
	}
	return UnknownLayer()
}

// LayerIn returns the values in a string of YAML.
func LayerIn(text *syntax.Node) *syntax.Node {
	if text.Empty() {
		return nil
	}
	if _, isText := text.Str(); isText && text.Span.Source != nil {
		if values, sound := helm.ValuesIn(syntax.Embed(text, syntax.InPlace{Written: yaml.DialectOf(text.Text)})); sound {
			return values
		}
	}
	return UnknownLayer()
}

// textOf returns a scalar's text, or "" if it is unknown or some tool will replace it.
func textOf(node *syntax.Node) string {
	if !node.Scalar() || placeholder.In(node.Text) {
		return ""
	}
	return node.Text
}

// RemoteChart returns the chart that three values name. Any of them may be absent or unknown.
func RemoteChart(name, repository, version *syntax.Node) rules.RemoteChart {
	remote := rules.RemoteChart{Name: textOf(name), Repository: textOf(repository), Version: textOf(version)}
	switch {
	case remote.Name == "":
		remote.Unfetchable = "its name is not known"
	case remote.Repository == "" && !repository.Empty():
		remote.Unfetchable = "its repository is not known"
	case remote.Version == "" && !version.Empty():
		remote.Unfetchable = "its version is not known"
	}
	return remote
}
