package helm

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// LooseValues reads values files that lie in no chart.
type LooseValues struct{ load.Declining }

// Read handles a values file that sets SSH_KNOWN_HOSTS. Such a file has
// no marker of its own, so this is the only kind that there is a reason to read.
func (LooseValues) Read(input *load.Input) *rules.Unit {
	source := input.Source
	isYAML := input.Language == "yaml" || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(source.Path)))
	if !isYAML || !operator.MayConfigureHosts(source) {
		return nil
	}
	read := yaml.Parse(source, yaml.Options{})
	// Some charts have a value called kind, so that alone makes no manifest.
	if len(read.Roots) != 1 || read.Roots[0].Entry("apiVersion") != nil || read.Roots[0].Entry("metadata") != nil {
		return nil
	}
	source.Dialect = yaml.DialectOf(source.Text)
	return &rules.Unit{Check: func(p *rules.Pass) { operator.CheckValuesFile(p, read.Roots[0]) }}
}
