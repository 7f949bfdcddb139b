package admit

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Injection is a node selector that admission merges into each pod.
type Injection struct {
	// From names the object that has it.
	From string
	At   syntax.Location
	// Pairs has the selector's keys, with string values.
	Pairs       syntax.Pairs
	needsPlugin bool
}

// FromNamespace returns the injection that a Namespace's annotation asks for.
func FromNamespace(from, annotation string, at syntax.Location) Injection {
	added := Injection{From: from, At: at, needsPlugin: true}
	for pair := range strings.SplitSeq(annotation, ",") {
		if key, value, found := strings.Cut(pair, "="); found {
			added.Pairs = append(added.Pairs, syntax.Pair{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)})
		}
	}
	return added
}

// injections leaves out those of the same program, which knows better which of its resources meet.
func (s scope) injections(x *index.Index, runtimeClass string) (all []Injection) {
	adds := func(from *index.Object) bool {
		if from == nil || len(from.Spec.Items) == 0 {
			return false
		}
		return !s.isProgram || !from.Conditional || x.IsOfTarget(from) && syntax.LanguageOf(from.Path, "") == syntax.YAML
	}
	if from := s.named(x, index.Namespace, s.namespace); adds(from) {
		annotation := from.Spec.Items[0]
		all = append(all, FromNamespace("Namespace "+syntax.Quote(from.Name), annotation.Value, from.Locate(annotation.ValueAt)))
	}
	if from := s.named(x, index.RuntimeClass, runtimeClass); adds(from) {
		added := Injection{From: "RuntimeClass " + syntax.Quote(from.Name), At: from.Locate(from.Spec.Items[0].ValueAt)}
		for _, item := range from.Spec.Items {
			added.Pairs = append(added.Pairs, syntax.Pair{Key: item.Key, Value: item.Value})
		}
		all = append(all, added)
	}
	return all
}

// maxInjected bounds the keys of one selector that are compared.
const maxInjected = 64

// CheckInjection compares a pod's spec with what admission adds to it.
func CheckInjection(pass *rules.Pass, pod *syntax.Node, added Injection) {
	selector, condition := pod.Get("nodeSelector"), ""
	if added.needsPlugin {
		condition = " where the cluster runs PodNodeSelector"
	}
	var lacking syntax.Pairs
	var shown []string
	conflict := false
	for _, pair := range added.Pairs[:min(len(added.Pairs), maxInjected)] {
		own := selector.Get(pair.Key)
		text := syntax.Quote(fmt.Sprintf("%s=%s", pair.Key, pair.Value))
		if own.Absent() {
			lacking, shown = append(lacking, pair), append(shown, text)
		} else if value, known := own.Str(); known && value != pair.Value {
			conflict = true
			outcome := "the pods are refused, though the " + pass.Object.Kind + " is accepted"
			if pass.Object.Kind == "Pod" {
				outcome = "this Pod is refused"
			}
			finding := pass.ReportSpan(nodeSelectorConflict, own, own.Mention(),
				"%s requires %s, so%s %s; make the two agree", added.From, text, condition, outcome)
			finding.SeeAt(added.At, "it is required here").Suggest("Change to "+syntax.Quote(fmt.Sprint(pair.Value)), own.Set(pair.Value))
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
	pass.ReportKey(injectedNodeSelector, holder,
		"%s adds %s to the %s of each pod%s, which no diff or managedFields shows; state it here, or remove it there",
		added.From, strings.Join(shown, ", "), pass.Spell(pod, "nodeSelector"), condition).
		SeeAt(added.At, "it comes from here").Suggest("State the added keys", holder.Dialect().Insert(holder, lacking))
}
