package terraform

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func (m *module) release(block *hclsyntax.Block) *rules.Install {
	argument := func(name string) *syntax.Node { return m.argument(block.Body, name) }
	chart, repository := argument("chart"), argument("repository")
	found := &rules.Install{
		At: m.own.span(block.LabelRanges[1]), Release: argument("name"), Namespace: argument("namespace"),
		Remote: install.RemoteChart(chart, repository, argument("version")), Rewritten: len(m.settings(block.Body, "postrender")) > 0,
	}
	if written := block.Body.Attributes["chart"]; written != nil {
		found.At = m.own.span(written.Expr.Range()).FirstLine()
	}
	// A repository may be a folder.
	if name, within := found.Remote.Name, found.Remote.Repository; name != "" && repository.Known() && !strings.Contains(within, "://") {
		found.Folder = install.ChartAt(m.workspace, files.PathFrom(m.folder, path.Join(within, name)))
	}
	if values := block.Body.Attributes["values"]; values != nil {
		found.Layers = m.layers(expression{m.own, values.Expr})
	}
	var assignments []install.Assignment
	for _, name := range [...]string{"set", "set_list", "set_sensitive", "set_wo"} {
		for _, setting := range m.settings(block.Body, name) {
			value := setting.Get("value")
			if name == "set_sensitive" || name == "set_wo" {
				value.Mark(syntax.Sensitive)
			}
			asString := setting.Get("type").Equals("string") || setting.Get("type").Equals("literal")
			assignments = append(assignments, install.Assignment{Path: setting.Get("name"), Value: value, AsString: asString})
		}
	}
	found.Layers = install.Assign(found.Layers, assignments)
	return found
}

// argument returns nil if it is not written.
func (m *module) argument(body *hclsyntax.Body, name string) *syntax.Node {
	if attribute := body.Attributes[name]; attribute != nil {
		return m.value(expression{m.own, attribute.Expr})
	}
	return nil
}

// settings returns the blocks of a name, or the items of the list that version 3 of the provider has in their place.
func (m *module) settings(body *hclsyntax.Body, name string) (settings []*syntax.Node) {
	list := m.argument(body, name)
	if settings = list.Elements(); !list.Complete() || list.Filled() && list.Kind != syntax.List {
		settings = append(settings, install.UnknownLayer())
	}
	for _, block := range body.Blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 && block.Labels[0] == name {
			settings = append(settings, install.UnknownLayer())
		}
		if block.Type != name {
			continue
		}
		setting := &syntax.Node{Kind: syntax.Mapping}
		for _, key := range [...]string{"name", "value", "type"} {
			if entry := m.argument(block.Body, key); entry != nil {
				entry.Key = key
				setting.Add(entry)
			}
		}
		settings = append(settings, setting)
	}
	return settings
}
