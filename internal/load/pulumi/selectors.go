package pulumi

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const namespaceSelector = "scheduler.alpha.kubernetes.io/node-selector"

// injection is a node selector that admission merges into each pod.
type injection struct {
	from *Resource
	at   *syntax.Node
	// pairs has the selector's keys, with string values.
	pairs syntax.Pairs
}

func (r *Resource) checkNodeSelector(pass *rules.Pass) {
	path := r.podSpecPath()
	if path == nil || r.Patch {
		return
	}
	each(r.Inputs, func(pod *syntax.Node) {
		if pod.Present() && pod.Kind == syntax.Mapping {
			for _, added := range r.injections(pod) {
				r.checkInjection(pass, pod, added)
			}
		}
	}, path...)
}

func (r *Resource) injections(pod *syntax.Node) (all []injection) {
	p := r.Program
	namespace := r.Inputs.At("metadata", "namespace")
	if provider, _ := r.provider(); namespace.Absent() && provider != nil {
		namespace = provider.Inputs.Get("namespace")
	}
	for _, from := range p.named(r, namespace, "Namespace") {
		added := injection{from: from, at: from.Inputs.At("metadata", "annotations", namespaceSelector)}
		text, _ := added.at.Str()
		for pair := range strings.SplitSeq(text, ",") {
			if key, value, found := strings.Cut(pair, "="); found {
				added.pairs = append(added.pairs, syntax.Pair{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)})
			}
		}
		all = append(all, added)
	}
	for _, from := range p.named(r, pod.Get("runtimeClassName"), "RuntimeClass") {
		added := injection{from: from, at: from.Inputs.At("scheduling", "nodeSelector")}
		for _, entry := range added.at.Entries() {
			if value, known := entry.Str(); known {
				added.pairs = append(added.pairs, syntax.Pair{Key: entry.Key, Value: value})
			}
		}
		all = append(all, added)
	}
	return all
}

// maxInjected bounds the keys of one selector that are compared.
const maxInjected = 64

func (r *Resource) checkInjection(pass *rules.Pass, pod *syntax.Node, added injection) {
	selector, condition := pod.Get("nodeSelector"), ""
	if added.from.kind() == "Namespace" {
		condition = " where the cluster runs PodNodeSelector"
	}
	var lacking syntax.Pairs
	var shown []string
	conflict := false
	for _, pair := range added.pairs[:min(len(added.pairs), maxInjected)] {
		own := selector.Get(pair.Key)
		text := syntax.Quote(fmt.Sprintf("%s=%s", pair.Key, pair.Value))
		if own.Absent() {
			lacking, shown = append(lacking, pair), append(shown, text)
		} else if value, known := own.Str(); known && value != pair.Value {
			conflict = true
			finding := pass.ReportSpan(nodeSelectorConflict, own, own.Mention(), "%s demands %s, so%s the pods are refused, though the %s is accepted; make the two agree",
				added.from.describe(), text, condition, r.kind())
			if r.kind() == "Pod" {
				finding.Message = fmt.Sprintf("%s demands %s, so%s this Pod is refused; make the two agree", added.from.describe(), text, condition)
			}
			finding.See(added.at, "it is demanded here").Suggest("Change to "+syntax.Quote(fmt.Sprint(pair.Value)), own.Set(pair.Value))
			if condition != "" {
				finding.As(rules.Warning)
			}
		}
	}
	if conflict || len(lacking) == 0 {
		return
	}
	holder := selector
	if selector == nil {
		holder, lacking = pod, syntax.Pairs{{Key: "nodeSelector", Value: lacking}}
	}
	pass.ReportKey(injectedNodeSelector, holder, "%s adds %s to the %s of each pod%s, which no diff or managedFields shows; state it here, or remove it there",
		added.from.describe(), strings.Join(shown, ", "), pass.Spell(pod, "nodeSelector"), condition).
		See(added.at, "it comes from here").Suggest("State the added keys", holder.Dialect().Insert(holder, lacking))
}
