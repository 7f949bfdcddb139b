package cluster

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkNodes reports a Pod whose selector, after admission, no node satisfies.
func (t *trial) checkNodes(pod any) {
	at, selector := t.sent.nearest("spec", "nodeSelector"), entries(pod, "spec", "nodeSelector")
	written := t.sent.get("spec", "nodeSelector")
	var pairs []string
	wanted := map[string]any{}
	for _, key := range sortedKeys(selector) {
		// What admission adds may depend on the namespace, or give way to a value that is unknown.
		if own := written.get(key); own.text() != "" || !t.displaced && t.sent.knows("spec", "nodeSelector", key) {
			wanted[key], pairs = selector[key], append(pairs, key+"="+show(selector[key]))
		}
	}
	if len(wanted) == 0 {
		return
	}
	nodes, err := t.readAll("/api/v1/nodes", metadataOnly)
	if err != nil {
		i := sourceSearch{trial: t}
		i.seen(nil, err)
		if t.ctx.Err() == nil {
			t.note("the selector was not compared with the nodes: %s", i.unseen[0])
		}
		return
	}
	satisfies := func(node any, keys ...string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return dig(node, "metadata", "labels", key) != wanted[key] })
	}
	if keys := sortedKeys(wanted); !slices.ContainsFunc(nodes, func(node any) bool { return satisfies(node, keys...) }) {
		t.report(live.NoNode, at, "no node matches the selector %s, so %s Pending until one does%s",
			strings.Join(pairs, ", "), t.podsStay(), culprit(nodes, keys, satisfies))
	}
}

func (t *trial) podsStay() string {
	if t.derived {
		return "the Pods stay"
	}
	return "the Pod stays"
}

// culprit names the key without which some node would match, if there is one.
func culprit(nodes []any, keys []string, satisfies func(node any, keys ...string) bool) string {
	if len(nodes) == 0 {
		return "; the cluster has no nodes"
	}
	for i, key := range keys {
		others := slices.Delete(slices.Clone(keys), i, i+1)
		if len(others) > 0 && slices.ContainsFunc(nodes, func(node any) bool { return satisfies(node, others...) }) {
			return "; one would without " + syntax.Quote(key)
		}
	}
	return ""
}
