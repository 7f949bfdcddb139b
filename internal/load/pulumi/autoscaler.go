package pulumi

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkAutoscaler reports the fixed replicas of an autoscaler's target.
func (r *Resource) checkAutoscaler(pass *rules.Pass) {
	kind := r.Inputs.At("spec", "scaleTargetRef", "kind")
	if !r.is("autoscaling", "HorizontalPodAutoscaler") && !r.is("keda.sh", "ScaledObject") || r.dead {
		return
	}
	kindName, _ := kind.StrOr("Deployment")
	p, name := r.Program, r.Inputs.At("spec", "scaleTargetRef", "name")
	if target := p.referent(kind, []string{"kind"}); target != nil {
		kindName = target.kind()
	}
	for _, target := range r.targets(name, kindName) {
		replicas := target.Inputs.Get("spec").Entry("replicas")
		if !isSet(replicas) || r.foreign && target.foreign || target.mayIgnore("spec", "replicas") {
			continue
		}
		p.focus(pass, target)
		pass.ReportKey(replicasWithAutoscaler, replicas,
			"%s scales this %s, and once it has, the next update fails with a conflict over replicas; leave replicas out, or add spec.replicas to %s",
			r.describe(), target.kind(), p.spell("ignoreChanges")).
			SeeAt(placeOf(name).Location(), "it is the target here").Suggest("Remove replicas", replicas.Dialect().Remove(replicas))
	}
	p.focus(pass, r)
}

// targets returns the resources of a kind in the autoscaler's namespace that have the name.
func (r *Resource) targets(name *syntax.Node, kind string) []*Resource {
	p := r.Program
	found := p.named(r, name, kind)
	if p.referent(name, namePath) != nil {
		return found
	}
	namespace := r.Inputs.At("metadata", "namespace")
	return slices.DeleteFunc(found, func(target *Resource) bool {
		return p.referent(namespace, namespacePath) != target && !p.sameNamespace(namespace, target.Inputs.At("metadata", "namespace"))
	})
}
