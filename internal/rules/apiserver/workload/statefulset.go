package workload

import (
	"fmt"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkedServiceName is the release from which the server checks a StatefulSet's serviceName.
const checkedServiceName schema.Release = 33

func checkStatefulSet(p *rules.Pass, root *syntax.Node) {
	spec := root.Get("spec")
	expect.DNSLabel(p, spec.Get("serviceName"))
	checkClaimTemplates(p, spec)
	podSpec := spec.At("template", "spec")
	const replaced = "the StatefulSet's controller replaces it"
	p.Tolerate(podSpec.Get("hostname"), replaced)
	p.Tolerate(podSpec.Get("subdomain"), replaced)
	// One that stands in no file, such as an operator's, is checked only to learn whether its pods can run.
	if p.Release < pod.CheckedStatefulSetPods && root.Span.Source != nil {
		late := fmt.Sprintf("Kubernetes %s accepts the StatefulSet but cannot create its pods", p.Release)
		// Without metadata, the template is refused for missing its selector.
		if template := spec.Get("template"); !template.Is(syntax.Invalid) && !template.Get("metadata").Absent() {
			p.Tolerate(template, late)
			p.Insist(template.Get("metadata"))
		}
		p.Insist(podSpec.Get("restartPolicy"))
		p.Insist(podSpec.Get("activeDeadlineSeconds"))
		p.Tolerate(spec.Get("volumeClaimTemplates"), late)
		if p.Release < checkedServiceName {
			p.Tolerate(spec.Get("serviceName"), late)
		}
	}
	checkController(p, root)
	expect.NonNegative(p, spec.Get("ordinals"), "start")
	for _, field := range [...]string{"whenDeleted", "whenScaled"} {
		expect.OneOf(p, spec.At("persistentVolumeClaimRetentionPolicy", field), "Retain", "Delete")
	}
	checkStatefulSetStrategy(p, spec.Get("updateStrategy"))
}

func checkClaimTemplates(p *rules.Pass, spec *syntax.Node) {
	for claim := range expect.Items(spec, "volumeClaimTemplates") {
		meta := claim.Get("metadata")
		metadata.LabelsAndAnnotations(p, meta)
		const late = "Kubernetes accepts the StatefulSet but cannot create its claims"
		p.Tolerate(meta.Get("labels"), late)
		p.Tolerate(meta.Get("annotations"), late)
		expect.Required(p, claim, "metadata", "spec")
		// The name is also that of the pod's volume.
		expect.Required(p, meta, "name")
		expect.DNSLabel(p, meta.Get("name"))
	}
	var claims expect.Declared
	claims.Add(spec.Get("volumeClaimTemplates"), "metadata", "name")
	for volume := range expect.Items(spec.At("template", "spec"), "volumes") {
		// A repeated name has been reported by now and reads as unknown, so its text is used.
		if name := volume.Entry("name"); name != nil && name.Kind == syntax.String && claims.Find(name.Text) != nil {
			p.Tolerate(volume, "the claim template of the same name replaces this volume")
		}
	}
}
