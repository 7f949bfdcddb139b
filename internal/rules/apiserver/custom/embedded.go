package custom

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkEmbedded checks the type and metadata of a whole object within a custom resource.
func checkEmbedded(p *rules.Pass, object *syntax.Node) {
	apiVersion, kind, meta := object.Get("apiVersion"), object.Get("kind"), object.Get("metadata")
	if text, ok := apiVersion.Str(); ok && (text == "" || strings.Count(text, "/") > 1) {
		p.Report(rules.InvalidValue, apiVersion, "apiVersion must be a version or group/version, but is %s", apiVersion.Show())
	}
	checkKindName(p, kind)
	expect.Name(p, meta.Get("name"), expect.PathSegmentProblem)
	// A prefix may be "." or "..".
	expect.Name(p, meta.Get("generateName"), func(prefix string) string { return expect.PathSegmentProblem(prefix + "x") })
	expect.DNSLabel(p, meta.Get("namespace"))
	expect.AtLeast(p, meta.Get("generation"), 0)
	metadata.Contents(p, meta)
}

func checkKindName(p *rules.Pass, kind *syntax.Node) {
	if text, ok := kind.Str(); ok && expect.DNS1035LabelProblem(strings.ToLower(text)) != "" {
		p.Report(expect.InvalidName, kind, "%s must be at most 63 letters, digits and inner dashes, starting with a letter, but is %s",
			p.Name(kind), kind.Show())
	}
}
