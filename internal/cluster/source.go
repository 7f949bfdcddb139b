package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
)

// source is where a change comes from.
type source struct {
	text string
	// clusterWide means that the change is the same in every namespace.
	clusterWide bool
	// doubtful means that an unknown label decides whether it happens.
	doubtful bool
}

// sourceSearch looks for a source, and remembers what it was not allowed to see.
type sourceSearch struct {
	*trial
	unseen []string
}

func (i *sourceSearch) seen(value any, err error) any {
	if answer, ok := errors.AsType[*reply](err); ok && answer.lacking() != "" {
		i.unseen = append(i.unseen, "no permission to "+answer.lacking())
	} else if err != nil {
		i.unseen = append(i.unseen, err.Error())
	}
	return value
}

func (i *sourceSearch) object(collection, name string) any {
	if !isSegment(name) {
		return nil
	}
	return i.seen(i.read(collection + "/" + name))
}

func (i *sourceSearch) all(collection string) []any {
	return items(i.seen(i.readAll(collection, plainJSON)))
}

func (t *trial) sourceOf(c change, created any) source {
	i := &sourceSearch{trial: t}
	if name, clusterWide := i.builtIn(c, created); name != "" {
		return source{text: "that comes from " + name, clusterWide: clusterWide}
	}
	names, doubtful := i.mutators(created)
	found := source{doubtful: doubtful}
	switch {
	case len(i.unseen) > 0:
		found.text = "its source cannot be told: " + strings.Join(slices.Compact(i.unseen), ", ")
		if len(names) > 0 {
			found.text += "; it may be " + listFirst(names)
		}
	case len(names) == 0:
		found.text = "its source cannot be told: no mutating webhook or policy matches, " +
			"which leaves the API server's own admission settings"
	case len(names) == 1:
		found.text = "that most likely comes from " + names[0] + ", the only one that matches"
	default:
		found.text = "the server does not say which of these did it: " + listFirst(names)
	}
	return found
}

// builtIn names the object that one of the server's own plugins took a value from, or returns "".
func (i *sourceSearch) builtIn(c change, created any) (name string, clusterWide bool) {
	holder, inNamespace := strings.Join(c.holder, "."), "/api/v1/namespaces/"+i.namespace
	switch path, class := c.path(), text(c.now); {
	case c.was != nil:
	case path == "spec.storageClassName" && isDefaultClass(i.object("/apis/storage.k8s.io/v1/storageclasses", class)):
		return "the default StorageClass", true
	case path == "spec.ingressClassName" && isDefaultClass(i.object("/apis/networking.k8s.io/v1/ingressclasses", class)):
		return "the default IngressClass", true
	case !i.isPod():
	case path == "spec.priorityClassName" && dig(i.object("/apis/scheduling.k8s.io/v1/priorityclasses", class), "globalDefault") == true:
		return "the default PriorityClass", true
	case path == "spec.imagePullSecrets":
		account := text(created, "spec", "serviceAccountName")
		if holdsItem(items(i.object(inNamespace+"/serviceaccounts", account), "imagePullSecrets"), c.now) {
			return "the ServiceAccount " + show(account), false
		}
	case holder == "spec.nodeSelector", holder == "spec.tolerations", holder == "spec.overhead":
		return i.placement(c, text(created, "spec", "runtimeClassName"))
	case strings.Contains(holder, "ontainers.resources.") &&
		strings.Contains(text(created, "metadata", "annotations", "kubernetes.io/limit-ranger"), c.key):
		return i.limitRange(c), false
	}
	return "", false
}

func isDefaultClass(class any) bool {
	for key, value := range entries(class, "metadata", "annotations") {
		if strings.HasSuffix(key, "kubernetes.io/is-default-class") && value == "true" {
			return true
		}
	}
	return false
}

func holdsItem(list []any, item any) bool {
	return slices.ContainsFunc(list, func(own any) bool { return madeUp(own, nil).within(item) })
}

// placement explains a selector's key, a toleration or an overhead.
func (i *sourceSearch) placement(c change, runtimeClass string) (name string, clusterWide bool) {
	class, field := i.object("/apis/node.k8s.io/v1/runtimeclasses", runtimeClass), c.holder[len(c.holder)-1]
	if field == "overhead" && runtimeClass != "" || field == "nodeSelector" && dig(class, "scheduling", field, c.key) == c.now ||
		field == "tolerations" && holdsItem(items(class, "scheduling", field), c.now) {
		return "the RuntimeClass " + show(runtimeClass), true
	}
	const namespaceTolerations = "scheduler.alpha.kubernetes.io/defaultTolerations"
	annotations := dig(i.object("/api/v1/namespaces", i.namespace), "metadata", "annotations")
	// The server takes a broken annotation for none, or refuses the Pod.
	selector, _ := labels.ConvertSelectorToLabelsMap(text(annotations, index.NodeSelectorAnnotation))
	var tolerations []any
	_ = json.Unmarshal([]byte(text(annotations, namespaceTolerations)), &tolerations)
	switch {
	case field == "nodeSelector" && selector.Has(c.key) && selector.Get(c.key) == c.now:
		return fmt.Sprintf("the annotation %s of namespace %s", index.NodeSelectorAnnotation, i.namespace), false
	case field == "tolerations" && holdsItem(tolerations, c.now):
		return fmt.Sprintf("the annotation %s of namespace %s", namespaceTolerations, i.namespace), false
	}
	return "", false
}

func (i *sourceSearch) limitRange(c change) string {
	field := "default"
	if c.holder[len(c.holder)-1] == "requests" {
		field = "defaultRequest"
	}
	for _, limits := range i.all("/api/v1/namespaces/" + i.namespace + "/limitranges") {
		if slices.ContainsFunc(items(limits, "spec", "limits"), func(limit any) bool { return dig(limit, field, c.key) == c.now }) {
			return "the LimitRange " + show(text(limits, "metadata", "name"))
		}
	}
	if len(i.unseen) > 0 {
		return "a LimitRange of namespace " + i.namespace
	}
	return ""
}

// mutators names the webhooks and policies whose rules and selectors match the object. Their CEL conditions are not run.
func (i *sourceSearch) mutators(created any) (names []string, doubtful bool) {
	const api = "/apis/admissionregistration.k8s.io/"
	consider := func(name string, match any, rules string) {
		if slices.ContainsFunc(items(match, rules), i.isCovered) && i.namespaceMatches(dig(match, "namespaceSelector")) &&
			selects(dig(match, "objectSelector"), entries(created, "metadata", "labels")) {
			names = append(names, name)
			doubtful = doubtful || !isZero(dig(match, "objectSelector")) && !i.sent.knows("metadata", "labels")
		}
	}
	for _, configuration := range i.all(api + "v1/mutatingwebhookconfigurations") {
		for _, webhook := range items(configuration, "webhooks") {
			name, holder := show(text(webhook, "name")), show(text(configuration, "metadata", "name"))
			consider(fmt.Sprintf("the mutating webhook %s (in %s)", name, holder), webhook, "rules")
		}
	}
	for _, version := range []string{"v1", "v1beta1", "v1alpha1"} {
		if served, _ := i.endpointOf("admissionregistration.k8s.io/"+version, "MutatingAdmissionPolicy"); served == nil {
			continue
		}
		bindings := i.all(api + version + "/mutatingadmissionpolicybindings")
		for _, policy := range i.all(api + version + "/mutatingadmissionpolicies") {
			name := text(policy, "metadata", "name")
			if slices.ContainsFunc(bindings, func(binding any) bool {
				return text(binding, "spec", "policyName") == name &&
					i.namespaceMatches(dig(binding, "spec", "matchResources", "namespaceSelector"))
			}) {
				consider("the mutating policy "+show(name), dig(policy, "spec", "matchConstraints"), "resourceRules")
			}
		}
		break
	}
	return names, doubtful
}

// isCovered reports whether an admission rule takes in the creation of the object.
func (i *sourceSearch) isCovered(rule any) bool {
	has := func(field string, wanted ...any) bool {
		return slices.ContainsFunc(items(rule, field), func(value any) bool { return value == "*" || slices.Contains(wanted, value) })
	}
	group, _ := schema.SplitAPIVersion(i.endpoint.apiVersion)
	return has("operations", "CREATE") && has("apiGroups", group) && has("resources", i.endpoint.plural, "*/*")
}

func (i *sourceSearch) namespaceMatches(selector any) bool {
	if isZero(selector) || !i.endpoint.namespaced {
		return true
	}
	namespace := i.object("/api/v1/namespaces", i.namespace)
	return namespace == nil || selects(selector, entries(namespace, "metadata", "labels"))
}

// selects takes a selector that it cannot read for one that matches.
func selects(selector any, written map[string]any) bool {
	var decoded metav1.LabelSelector
	if encoded, err := json.Marshal(selector); err != nil || json.Unmarshal(encoded, &decoded) != nil {
		return true
	}
	compiled, err := metav1.LabelSelectorAsSelector(&decoded)
	set := labels.Set{}
	for key, value := range written {
		set[key] = text(value)
	}
	return err != nil || compiled.Matches(set)
}
