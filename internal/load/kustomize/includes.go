package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// includer gathers what one file includes.
type includer struct {
	workspace files.Reader
	folder    string
	includes  []load.Include
}

func (c *includer) add(file string, role rules.Role, selector rules.Selector) {
	c.includes = append(c.includes, load.Include{Path: file, Inclusion: rules.Inclusion{Role: role, Selector: selector}})
}

// file includes what a path names, if that is a file.
func (c *includer) file(name string, role rules.Role, selector rules.Selector) {
	if found := locate(c.workspace, c.folder, name); found.kind == regularFile {
		c.add(found.path, role, selector)
	}
}

// source includes the kustomization of a folder, or else a file in the given role.
func (c *includer) source(name string, role rules.Role) {
	switch found := locate(c.workspace, c.folder, name); found.kind {
	case regularFile:
		c.add(found.path, role, rules.Selector{})
	case directory:
		if base := FileIn(c.workspace, found.path); base != "" {
			c.add(base, rules.Base, rules.Selector{})
		}
	}
}

func (k *kustomization) includes(workspace files.Reader) []load.Include {
	c := &includer{workspace: workspace, folder: k.folder}
	for _, item := range k.items("resources", "bases", "components") {
		c.source(textOf(item), rules.Built)
	}
	patches, mergePatches := k.items("patches", "patchesJson6902"), k.items("patchesStrategicMerge")
	generators := k.items("configMapGenerator", "secretGenerator")
	for _, item := range k.items("generators", "transformers", "validators") {
		c.source(textOf(item), rules.Built)
		for _, plugin := range k.pluginsIn(workspace, item) {
			switch kind := textOf(plugin.Get("kind")); {
			case kind == "PatchStrategicMergeTransformer":
				mergePatches = append(mergePatches, plugin.Get("paths").Elements()...)
			case strings.HasPrefix(kind, "Patch"):
				patches = append(patches, plugin)
			default:
				generators = append(generators, plugin)
			}
		}
	}
	for _, item := range mergePatches {
		c.file(textOf(item), rules.PatchFile, rules.Selector{})
	}
	changesKinds := slices.ContainsFunc(patches, func(item *syntax.Node) bool {
		return strings.Contains(textOf(item.Get("patch")), "path: /kind\n")
	})
	for _, item := range patches {
		selector := selectorOf(item)
		if changesKinds {
			// A patch may add the fields of the kind that its object is about to become.
			selector = rules.Selector{Given: true, Kind: ".*"}
		}
		c.file(cmp.Or(textOf(item.Get("path")), textOf(item)), rules.PatchFile, selector)
	}
	for _, generator := range generators {
		for _, file := range generator.Get("files").Elements() {
			c.file(file.Text[strings.IndexByte(file.Text, '=')+1:], rules.Data, rules.Selector{})
		}
	}
	for _, chart := range k.items("helmCharts") {
		if folder := k.chartFolder(workspace, chart); folder != "" {
			c.add(folder+"/Chart.yaml", rules.Part, rules.Selector{})
			for _, name := range valuesFilesOf(chart) {
				c.file(textOf(name), rules.Part, rules.Selector{})
			}
		}
	}
	for _, item := range k.items("replacements") {
		c.file(textOf(item.Get("path")), rules.Data, rules.Selector{})
	}
	for _, item := range k.items("configurations", "crds") {
		c.file(textOf(item), rules.Data, rules.Selector{})
	}
	c.addUnlisted(k)
	return c.includes
}

// pluginsIn returns the plugin configurations that an item holds, or names the file of.
func (k *kustomization) pluginsIn(workspace files.Reader, item *syntax.Node) []*syntax.Node {
	source := &syntax.Source{Text: textOf(item)}
	if !isInline(source.Text) {
		found := locate(workspace, k.folder, source.Text)
		if source.Text = ""; found.kind == regularFile {
			source.Text, _ = workspace.Read(found.path)
		}
	}
	return yaml.Parse(source, yaml.Options{}).Roots
}

// selectorOf returns as much of a patch entry's target as says what kind the patch is for.
func selectorOf(entry *syntax.Node) rules.Selector {
	target := entry.Get("target")
	if target.Absent() {
		return rules.Selector{}
	}
	kind, known := target.Get("kind").StrOr("")
	if !known || entry.At("options", "allowKindChange").True() {
		// The build checks such a patch as part of whatever it makes.
		kind = ".*"
	}
	text := func(key string) string { return strings.Clone(textOf(target.Get(key))) }
	return rules.Selector{Given: true, Group: text("group"), Version: text("version"), Kind: strings.Clone(kind)}
}
