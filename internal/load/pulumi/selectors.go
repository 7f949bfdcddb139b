package pulumi

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/admit"
	"pulumi-k8s-lsp/internal/syntax"
)

func (r *Resource) checkNodeSelector(pass *rules.Pass) {
	path := r.podSpecPath()
	if path == nil || r.Patch {
		return
	}
	each(r.Inputs, func(pod *syntax.Node) {
		if pod.Present() && pod.Kind == syntax.Mapping {
			for _, added := range r.injections(pod) {
				admit.CheckInjection(pass, pod, added)
			}
		}
	}, path...)
}

func (r *Resource) injections(pod *syntax.Node) (all []admit.Injection) {
	p := r.Program
	namespace := r.Inputs.At("metadata", "namespace")
	if provider, _ := r.provider(); namespace.Absent() && provider != nil {
		namespace = provider.Inputs.Get("namespace")
	}
	for _, from := range p.named(r, namespace, "Namespace") {
		if at := from.Inputs.At("metadata", "annotations", index.NodeSelectorAnnotation); at.Filled() {
			all = append(all, admit.FromNamespace(from.describe(), at.Text, at.Mention().Location()))
		}
	}
	for _, from := range p.named(r, pod.Get("runtimeClassName"), "RuntimeClass") {
		if at := from.Inputs.At("scheduling", "nodeSelector"); at.Filled() {
			added := admit.Injection{From: from.describe(), At: at.Mention().Location()}
			for _, entry := range at.Entries() {
				if value, known := entry.Str(); known {
					added.Pairs = append(added.Pairs, syntax.Pair{Key: entry.Key, Value: value})
				}
			}
			all = append(all, added)
		}
	}
	return all
}
