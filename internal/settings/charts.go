package settings

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// install is an item of charts. Its paths are absolute.
type install struct {
	chart, release, namespace string
	values                    []string
}

// addInstall leaves out an item with any mistake, since the rest would be another install than the one meant.
func (d *decoder) addInstall(item *syntax.Node) {
	if item == nil {
		return
	}
	var added install
	before := len(d.Findings())
	if chart := item.Entry("path"); chart.Absent() {
		d.fault(item.Heading(), "a chart needs a path, the folder of its Chart.yaml")
	} else if d.is(chart, syntax.String, "path") {
		added.chart = d.existing(chart)
		if added.chart != "" && !helm.IsChart(d.workspace, added.chart) {
			d.fault(chart.Mention(), "%s holds no Chart.yaml", chart.Show())
		}
	}
	for _, name := range d.strings(item.Entry("values")) {
		file := d.existing(name)
		if _, sound := helm.ValuesAt(d.workspace, file); file != "" && !sound {
			d.fault(name.Mention(), "%s is not a YAML mapping", name.Show())
		}
		added.values = append(added.values, file)
	}
	if release := item.Entry("release"); d.is(release, syntax.String, "release") {
		added.release = release.Text
	}
	if namespace := item.Entry("namespace"); d.is(namespace, syntax.String, "namespace") {
		added.namespace = namespace.Text
	}
	if len(d.Findings()) == before {
		d.installs = append(d.installs, added)
	}
}

func installsOf(input *load.Input) []install {
	if !IsFile(input.Source.Path) || !strings.Contains(input.Source.Text, "charts") {
		return nil
	}
	return decode(&rules.Reporter{}, parseTree(input.Source), input.Source.Path, input.Registry, input.Files).installs
}

// Includes returns the charts that the settings install, and their values files.
func (Loader) Includes(input *load.Input) (includes []load.Include) {
	for _, install := range installsOf(input) {
		for _, file := range append(install.values, path.Join(install.chart, "Chart.yaml")) {
			includes = append(includes, load.Include{Path: file, Inclusion: rules.Inclusion{Role: rules.Part}})
		}
	}
	return includes
}

// Targets returns each install. It is known by its last values file.
func (Loader) Targets(input *load.Input) (targets []*load.Target) {
	for _, install := range installsOf(input) {
		given, name := helm.Install{Chart: install.chart, Release: install.release, Namespace: install.namespace}, input.Source.Path
		for _, file := range install.values {
			values, _ := helm.ValuesAt(input.Files, file)
			given.Values, name = append(given.Values, values), file
		}
		target := helm.RenderInstall(input.Files, input.Catalog, given)
		target.Path = name
		targets = append(targets, target)
	}
	return targets
}
