package install

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/syntax"
)

// Set checks the arguments of the installs that objects declare.
var Set = rules.Set{Checks: []rules.Check{
	{Kind: helmRelease.Group + "/" + helmRelease.Kind, Run: func(p *rules.Pass, root *syntax.Node) {
		checkReleaseName(p, root.At("spec", "releaseName"))
	}},
	{Kind: index.Application.Group + "/" + index.Application.Kind, Run: func(p *rules.Pass, root *syntax.Node) {
		for _, source := range append([]*syntax.Node{root.At("spec", "source")}, root.At("spec", "sources").Elements()...) {
			checkReleaseName(p, source.At("helm", "releaseName"))
		}
	}},
}}

// CheckArguments reports what is wrong with an install whatever its chart holds.
func CheckArguments(p *rules.Pass, install *rules.Install) {
	checkReleaseName(p, install.Release)
	operator.CheckInstall(p, install, helm.Layered(install.Layers))
}

const maxReleaseName = 53

func isReleaseName(name string) bool {
	return len(name) <= maxReleaseName && len(validation.IsDNS1123Subdomain(name)) == 0
}

func checkReleaseName(p *rules.Pass, name *syntax.Node) {
	switch text := textOf(name); {
	case text == "" || isReleaseName(text):
	case len(text) > maxReleaseName:
		p.Report(expect.InvalidName, name, "Helm refuses a release's name of more than %d characters; this has %d",
			maxReleaseName, len(text))
	default:
		finding := p.Report(expect.InvalidName, name,
			`Helm refuses the release's name %s; it takes lower-case letters, digits, "-" and "."`, name.Show())
		if meant := strings.ToLower(strings.NewReplacer("_", "-", " ", "-").Replace(text)); isReleaseName(meant) {
			finding.SuggestValue(name, meant)
		}
	}
}
