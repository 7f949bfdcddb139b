package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// What others need comes first, and webhooks last, since they could refuse the rest.
var (
	kindsFirst = strings.Fields(`Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy
		Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass
		PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`)
	kindsLast = []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}
)

// sort puts the objects in the order in which kustomize prints them.
func (b *builder) sort(options *syntax.Node) {
	if options.Get("order").Equals("fifo") {
		return
	}
	first, last := kindsFirst, kindsLast
	if own := options.Get("legacySortOptions"); own.Present() {
		first, last = textsOf(own.Get("orderFirst")), textsOf(own.Get("orderLast"))
	}
	ranks := make(map[string]int, len(first)+len(last))
	for i, kind := range first {
		ranks[kind] = i - len(first)
	}
	for i, kind := range last {
		ranks[kind] = i + 1
	}
	// What is left out sorts after any name.
	compare := func(a, b string) int { return strings.Compare(cmp.Or(a, "~"), cmp.Or(b, "~")) }
	slices.SortStableFunc(b.resources, func(x, y *resource) int {
		return cmp.Or(ranks[x.id.kind]-ranks[y.id.kind], compare(x.id.group, y.id.group), compare(x.id.version, y.id.version),
			compare(x.id.kind, y.id.kind), compare(x.id.namespace, y.id.namespace), compare(x.id.name, y.id.name))
	})
}

func textsOf(list *syntax.Node) (texts []string) {
	for _, item := range list.Elements() {
		texts = append(texts, item.Text)
	}
	return texts
}
