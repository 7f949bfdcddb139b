package cluster

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkNode(p *rules.Pass, node *syntax.Node) {
	spec := node.Get("spec")
	checkTaints(p, spec.Get("taints"))
	// The server keeps only podCIDR when the two disagree.
	single, ranges := spec.Get("podCIDR"), spec.Get("podCIDRs")
	agree := single.Empty() || single.Scalar() && len(ranges.Elements()) > 0 && ranges.Elements()[0].Equals(single.Text)
	if agree {
		expect.Strings(p, ranges, expect.CIDR)
		expect.DualStack(p, ranges)
	}
	if !agree || single.Empty() {
		expect.CIDR(p, single)
	}
	expect.Ignored(p, spec.Get("configSource"), "since dynamic kubelet configuration was removed")
	expect.Ignored(p, spec.Get("externalID"), "by every part of Kubernetes")
	// A Node is the one kind whose status is kept on create.
	for _, field := range []string{"capacity", "allocatable"} {
		for _, entry := range node.At("status", field).Entries() {
			expect.Amount(p, entry)
		}
	}
}

func checkTaints(p *rules.Pass, taints *syntax.Node) {
	for _, taint := range taints.Elements() {
		expect.Required(p, taint, "key", "effect")
		expect.LabelKey(p, taint.Get("key"))
		expect.LabelValue(p, taint.Get("value"))
	}
	checkDistinct(p, taints, "key", "effect")
}

// checkDistinct requires that no two items of a list agree in all of the fields.
func checkDistinct(p *rules.Pass, list *syntax.Node, fields ...string) {
	seen := map[string]*syntax.Node{}
	for _, item := range list.Elements() {
		if !item.Settled() {
			continue
		}
		identity := ""
		for _, field := range fields {
			text, _ := item.Get(field).Str()
			identity += strconv.Quote(text)
		}
		if first := seen[identity]; first != nil {
			p.ReportKey(expect.DuplicateEntry, item, "two items of %s have the same %s", p.Name(list), strings.Join(fields, ", ")).
				See(first, "first listed here")
		}
		seen[identity] = item
	}
}

func checkBinding(p *rules.Pass, binding *syntax.Node) {
	expect.Required(p, binding, "target")
	expect.Required(p, binding.Get("target"), "name")
	expect.OneOf(p, binding.At("target", "kind"), "Node")
}
