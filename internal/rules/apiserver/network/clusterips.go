package network

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkClusterIPs(p *rules.Pass, spec *syntax.Node) {
	first, all, families := spec.Get("clusterIP"), spec.Get("clusterIPs"), spec.Get("ipFamilies")
	expect.NoBlanks(p, families)
	expect.Unique(p, "", families)
	if !first.Equals("None") && !all.Filled() {
		expect.IP(p, first)
	}
	addresses := []*syntax.Node{first}
	if all.Filled() {
		addresses = all.Elements()
		if first.Empty() {
			p.Missing(spec, "clusterIP", "clusterIPs needs %q as well, set to its first item", p.Spell(spec, "clusterIP"))
			return
		}
		if !first.Known() || !all.Settled() {
			return
		}
		if !addresses[0].Equals(first.Text) {
			p.Report(rules.InvalidValue, addresses[0], "the first item of %s must equal %s, %s", p.Name(all), p.Name(first), first.Show())
			return
		}
		if first.Equals("None") && len(addresses) > 1 {
			p.Report(rules.InvalidValue, addresses[1], "%s cannot hold anything beside None", p.Name(all))
			return
		}
		if !first.Equals("None") {
			expect.Strings(p, all, expect.IP)
		}
		expect.DualStack(p, all)
	}
	if !families.Settled() {
		return
	}
	for i, family := range families.Elements()[:min(len(families.Elements()), len(addresses))] {
		if text, _ := addresses[i].Str(); familyOf(text) != "" && familyOf(text) != family.Text {
			p.Report(ipFamilyMismatch, addresses[i], "%s is an %s address, but %s asks for %s",
				addresses[i].Show(), familyOf(text), p.Name(families), family.Show()).
				See(family, "the family is set here")
			return
		}
	}
	checkSingleStack(p, spec, all, families)
}

func checkSingleStack(p *rules.Pass, spec *syntax.Node, lists ...*syntax.Node) {
	policy := spec.Get("ipFamilyPolicy")
	// Only a headless Service with no selector is dual-stack by default.
	address, known := spec.Get("clusterIP").StrOr("")
	if !policy.Equals("SingleStack") && (!policy.Absent() || !spec.Get("selector").Filled() && (!known || address == "None")) {
		return
	}
	for _, list := range lists {
		if list.Settled() && len(list.Elements()) == 2 {
			p.ReportKey(ipFamilyMismatch, list, "two %s need %s PreferDualStack or RequireDualStack",
				p.Name(list), p.Spell(spec, "ipFamilyPolicy")).
				See(policy, "the policy is set here")
			return
		}
	}
}
