package inert

import (
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

var groupsByRelease sync.Map

// groupsOf returns the built-in groups that serve each resource.
func groupsOf(release schema.Release) map[string][]string {
	if known, found := groupsByRelease.Load(release); found {
		return known.(map[string][]string)
	}
	groups := map[string][]string{}
	for _, kind := range schema.Bundled(release).Kinds() {
		if kind.Served && !kind.Custom && !slices.Contains(groups[kind.Plural], kind.Group) {
			groups[kind.Plural] = append(groups[kind.Plural], kind.Group)
		}
	}
	groupsByRelease.Store(release, groups)
	return groups
}

// checkRole reports a built-in resource that no rule lists under its own group.
func checkRole(p *rules.Pass, role *syntax.Node) {
	list := role.Get("rules")
	if !list.Settled() || len(list.Elements()) > maxRules {
		return
	}
	for _, rule := range list.Elements() {
		listed := rule.Get("apiGroups").Elements()
		// Another group may have a resource of the same name.
		if len(listed) == 0 || slices.ContainsFunc(listed, func(group *syntax.Node) bool { return !p.Catalog.IsBuiltInGroup(group.Text) }) {
			continue
		}
		for _, resource := range rule.Get("resources").Elements() {
			name, _, _ := strings.Cut(resource.Text, "/")
			if serving := groupsOf(p.Release)[name]; len(serving) > 0 && !grants(rule, serving, name) && !anyGrants(list, serving, name) {
				finding := p.Report(roleWrongGroup, resource,
					"%s are in the group %q, which this rule does not list, so requests for them are Forbidden", name, serving[0]).
					See(rule.Get("apiGroups"), "the groups that it lists")
				// Many roles keep rules for this former group that nothing uses any more.
				if slices.ContainsFunc(listed, func(group *syntax.Node) bool { return group.Equals("extensions") }) {
					finding.As(rules.Info)
				}
			}
		}
	}
}

// maxRules bounds a role that is checked, since each rule is compared with the others.
const maxRules = 500

func anyGrants(list *syntax.Node, groups []string, resource string) bool {
	return slices.ContainsFunc(list.Elements(), func(rule *syntax.Node) bool { return grants(rule, groups, resource) })
}

func grants(rule *syntax.Node, groups []string, resource string) bool {
	hasGroup := slices.ContainsFunc(rule.Get("apiGroups").Elements(), func(group *syntax.Node) bool {
		return group.Text == "*" || slices.Contains(groups, group.Text)
	})
	return hasGroup && slices.ContainsFunc(rule.Get("resources").Elements(), func(listed *syntax.Node) bool {
		name, _, _ := strings.Cut(listed.Text, "/")
		return name == "*" || name == resource
	})
}
