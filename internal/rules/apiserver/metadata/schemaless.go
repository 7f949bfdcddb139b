package metadata

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
)

// checkSchemaless checks a custom resource's metadata, for which the server's rules are the same whatever the CRD says.
func checkSchemaless(p *rules.Pass) {
	object := p.Object
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	// OpenShift serves these groups itself, with names of other forms.
	if object.Origin == rules.Patch || strings.HasSuffix(group, ".openshift.io") || !strings.Contains(group, ".") {
		return
	}
	meta := object.Root.Get("metadata")
	check := func() {
		expect.Name(p, meta.Get("name"), func(name string) string { return NameProblem(group, object.Kind, name, p.Release) })
		expect.DNSLabel(p, meta.Get("namespace"))
		Contents(p, meta)
	}
	if object.Origin == rules.Manifest {
		// Many tools write their own settings in the shape of an object.
		p.Downgrade("if this is sent to a cluster", check)
		return
	}
	if meta.Present() {
		before := len(p.Findings())
		p.CheckPart(meta, p.Catalog.Kind("v1", "ConfigMap").Type().Child("metadata"), "metadata")
		for _, finding := range p.Findings()[before:] {
			// The fingerprints in baselines have the kind here, and no name.
			finding.Object = object.Kind + "//"
		}
	}
	check()
}
