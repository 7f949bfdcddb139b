package pulumi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// assetTag marks what a FileAsset's constructor returns, with its path.
type assetTag struct{ path *script.Value }

// assetPath returns the path of a FileAsset, or "" if that is unknown, and whether the value is one.
func assetPath(n *syntax.Node) (name string, isAsset bool) {
	if origin := script.OriginOf(n); origin != nil {
		asset, isAsset := origin.Core().Identity().Tag.(assetTag)
		if isAsset && asset.path.Kind == script.String {
			name = asset.path.Text
		}
		return name, isAsset
	}
	if entries := writtenAs(n).Entries(); len(entries) == 1 && strings.EqualFold(entries[0].Key, "fn::fileAsset") {
		name, _ = entries[0].Str()
		return name, true
	}
	return "", false
}

// install returns that of a Release or Chart, or nil.
func (r *Resource) install() *rules.Install {
	if r.Token != releaseToken && r.Token != chartToken && r.Token != oldChartToken || r.foreign {
		return nil
	}
	inputs := r.Inputs
	name := cmp.Or(inputs.Entry("chart"), inputs.Entry("path"), inputs.Get("chart"))
	if name == nil {
		return nil
	}
	repository := cmp.Or(inputs.Get("repositoryOpts"), inputs.Get("fetchOpts"), inputs.Get("fetchArgs"))
	found := &rules.Install{
		At: r.TypeSpan, Release: inputs.Get("name"), Namespace: inputs.Get("namespace"),
		Remote:    install.RemoteChart(name, repository.Get("repo"), cmp.Or(inputs.Get("version"), repository.Get("version"))),
		Rewritten: r.transformed() || !cmp.Or(inputs.Get("transformations"), inputs.Get("postrender"), inputs.Get("postRenderer")).Empty(),
	}
	if name.Span.Source != nil {
		found.At = placeOf(name)
	}
	found.Remote.PlainHTTP = inputs.Get("plainHttp").True()
	// Only a Release gets a random suffix.
	if logical, isKnown := r.Name.Str(); found.Release.Absent() && r.Token != releaseToken && isKnown {
		found.Release = &syntax.Node{Kind: syntax.String, Text: logical}
	}
	if alias, _ := inputs.Get("repo").Str(); alias != "" {
		found.Remote.Name = alias + "/" + found.Remote.Name
	}
	if found.Remote.Name != "" && repository.Get("repo").Empty() {
		found.Folder = r.Program.find(found.Remote.Name, install.ChartAt)
	}
	found.Layers = r.layers()
	return found
}

func (r *Resource) layers() (layers []*syntax.Node) {
	assets := r.Inputs.Get("valueYamlFiles")
	for _, asset := range assets.Elements() {
		name, _ := assetPath(asset)
		layer := install.UnknownLayer()
		if file := r.Program.find(name, fileAt); file != "" {
			layer = install.LayerAt(r.Program.project.files, file)
		}
		layers = append(layers, layer)
	}
	if !assets.Complete() {
		layers = append(layers, install.UnknownLayer())
	}
	values := r.Inputs.Get("values")
	if values.Present() {
		// Whether a null reaches Helm depends on the language and the provider's version.
		values = values.Clone()
		values.Visit(func(n *syntax.Node) {
			if n.Kind == syntax.Null {
				n.Forget()
			}
		})
	}
	return append(layers, values)
}

func fileAt(workspace files.Reader, name string) string {
	if !files.IsFile(workspace, name) {
		return ""
	}
	return name
}

// find returns the first thing that a path of the program's leads to, or "". A file by itself takes its project's folder, or else its own.
func (p *Program) find(name string, at func(files.Reader, string) string) string {
	workspace, folders := p.project.files, p.folders
	if folders == nil {
		folders = []string{cmp.Or(files.Above(workspace, path.Join(p.project.folder, "file"), projectFiles...), p.project.folder)}
	}
	for _, folder := range folders {
		if name != "" && at(workspace, files.PathFrom(folder, name)) != "" {
			return files.PathFrom(folder, name)
		}
	}
	return ""
}

// installs returns one for each time that a Release or Chart is made.
func (p *Program) installs() (all []*rules.Install) {
	for _, r := range p.Resources {
		all = append(all, r.install())
	}
	return slices.DeleteFunc(all, func(found *rules.Install) bool { return found == nil })
}

func (r *Resource) checkInstall(pass *rules.Pass) {
	found := r.install()
	if found == nil {
		return
	}
	install.CheckArguments(pass, found)
	assets := r.Inputs.Entry("valueYamlFiles")
	if _, isAsset := assetPath(assets); isAsset {
		pass.ReportKey(structure.WrongType, assets, "%s must be a list; Helm never gets the values of one asset alone", pass.Name(assets)).
			Fix("Make it a list", assets.Dialect().Wrap(assets))
	}
}
