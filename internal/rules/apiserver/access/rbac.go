package access

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const rbacGroup = "rbac.authorization.k8s.io"

func checkPolicyRule(p *rules.Pass, rule *syntax.Node) {
	expect.Required(p, rule, "verbs")
	switch urls := rule.Get("nonResourceURLs"); {
	case urls.Empty():
		if rule.Get("apiGroups") == nil && rule.Get("resources").Filled() {
			p.Missing(rule, "apiGroups", `this rule needs %q; write [""] for the core group, which has pods and services`,
				p.Spell(rule, "apiGroups")).
				Suggest("Add the core group", rule.Dialect().Insert(rule, syntax.Pairs{{Key: "apiGroups", Value: []any{""}}}))
		}
		expect.Required(p, rule, "apiGroups", "resources")
	case !urls.Filled():
	case p.Object.Kind == "Role":
		p.ReportKey(invalidPolicyRule, urls, "%s belong to no namespace, so only a ClusterRole can grant them", p.Name(urls))
	default:
		for _, field := range []string{"apiGroups", "resources", "resourceNames"} {
			if other := rule.Get(field); other.Filled() {
				p.ReportKey(invalidPolicyRule, urls, "one rule cannot have both %s and %s; split it in two", p.Name(urls), p.Name(other)).
					See(other, "%s is set here", p.Name(other))
				return
			}
		}
	}
}

func checkAggregation(p *rules.Pass, rule *syntax.Node) {
	expect.Required(p, rule, "clusterRoleSelectors")
}

func checkBinding(p *rules.Pass, binding *syntax.Node) {
	expect.Required(p, binding, "roleRef")
	role := binding.Get("roleRef")
	expect.Required(p, role, "kind", "name")
	expect.Name(p, role.Get("name"), expect.PathSegmentProblem)
	checkRBACGroup(p, role.Get("apiGroup"), "a role")
	if kind := role.Get("kind"); p.Object.Kind == "RoleBinding" {
		expect.OneOf(p, kind, "Role", "ClusterRole")
	} else if kind.Equals("Role") {
		p.Report(invalidBinding, kind, "a ClusterRoleBinding can grant only a ClusterRole; use a RoleBinding to grant a Role")
	} else {
		expect.OneOf(p, kind, "ClusterRole")
	}
}

func checkSubject(p *rules.Pass, subject *syntax.Node) {
	expect.Required(p, subject, "kind", "name")
	expect.OneOf(p, subject.Get("kind"), "ServiceAccount", "User", "Group")
	group := subject.Get("apiGroup")
	switch kind, _ := subject.Get("kind").Str(); kind {
	case "User", "Group":
		checkRBACGroup(p, group, "a "+kind)
	case "ServiceAccount":
		name := subject.Get("name")
		if text, _ := name.Str(); strings.HasPrefix(text, "system:serviceaccount:") {
			p.Report(invalidBinding, name, "%s is the account's user name; give its bare name here, and its namespace beside it",
				name.Show())
		}
		expect.DNSSubdomain(p, name)
		if group.Filled() {
			p.Report(invalidBinding, group, "a ServiceAccount is in the core group, so %s must be left out", p.Name(group)).
				Fix("Remove "+p.Name(group), subject.Dialect().Remove(group))
		}
		if p.Object.Kind == "ClusterRoleBinding" {
			expect.Required(p, subject, "namespace")
		}
	}
}

func checkRBACGroup(p *rules.Pass, group *syntax.Node, of string) {
	if group.Filled() && group.Text != rbacGroup {
		edits := group.Set(rbacGroup)
		finding := p.Report(invalidBinding, group, "%s of %s must be %s, but is %s", p.Name(group), of, rbacGroup, group.Show())
		// With another group altogether, it may be the kind that is wrong.
		if strings.HasPrefix(strings.ToLower(group.Text), "rbac") {
			finding.Fix("Change to "+rbacGroup, edits)
		} else {
			finding.Suggest("Change to "+rbacGroup, edits)
		}
	}
}
