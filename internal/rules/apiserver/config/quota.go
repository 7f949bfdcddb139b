package config

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// comparedQuotas is the release from which the server warns of a quota on requests above that on limits.
const comparedQuotas schema.Release = 35

// The resources without a domain that a quota may limit.
var (
	computeResources = []string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}
	storageResources = []string{"requests.storage", "ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage"}
)

var opposedScopes = map[string]string{
	"BestEffort": "NotBestEffort", "NotBestEffort": "BestEffort",
	"Terminating": "NotTerminating", "NotTerminating": "Terminating",
}

func isQuotaResource(name string) bool {
	return slices.Contains(computeResources, name) || slices.Contains(storageResources, name) ||
		slices.Contains(expect.CountedResources, name) ||
		strings.HasPrefix(strings.TrimPrefix(name, "requests."), "hugepages-")
}

func checkQuota(p *rules.Pass, spec *syntax.Node) {
	hard := spec.Get("hard")
	for _, entry := range hard.Entries() {
		expect.ValidKey(p, expect.InvalidName, entry, quotaResourceProblem)
		expect.Amount(p, entry)
	}
	for _, name := range []string{"cpu", "memory", "ephemeral-storage"} {
		checkQuotaPair(p, hard.Get("requests."+name), hard.Get("limits."+name))
	}
	expect.NoBlanks(p, spec.Get("scopes"))
	checkScopes(p, hard, spec.Get("scopes").Elements())
	var selected []*syntax.Node
	for _, requirement := range spec.At("scopeSelector", "matchExpressions").Elements() {
		selected = append(selected, requirement.Get("scopeName"))
	}
	checkScopes(p, hard, selected)
}

func checkQuotaPair(p *rules.Pass, requests, limits *syntax.Node) {
	requested, hasRequests := expect.Quantity(requests)
	if allowed, ok := expect.Quantity(limits); ok && hasRequests && p.Release >= comparedQuotas && requested.Cmp(allowed) > 0 {
		p.Report(expect.IgnoredField, requests, "%s %s can never be reached, since %s is %s",
			p.Name(requests), requests.Show(), p.Name(limits), limits.Show()).
			See(limits, "the limit is set here")
	}
}

func quotaResourceProblem(name string) string {
	if strings.Contains(name, "/") || isQuotaResource(name) {
		return expect.QualifiedNameProblem(name)
	}
	if meant := rules.Nearest(name, slices.Concat(computeResources, storageResources, expect.CountedResources)); meant != "" {
		return fmt.Sprintf("is not a resource that a quota knows; did you mean %q?", meant)
	}
	return "is not a resource that a quota knows; to count objects, write it like count/deployments.apps"
}

func checkScopes(p *rules.Pass, hard *syntax.Node, scopes []*syntax.Node) {
	seen := map[string]*syntax.Node{}
	for _, scope := range scopes {
		name, _ := scope.Str()
		if name == "" || seen[name] != nil {
			continue
		}
		seen[name] = scope
		if opposite := seen[opposedScopes[name]]; opposite != nil {
			p.Report(quotaScopeConflict, scope, "no pod is both %s and %s; keep one scope", opposite.Text, name).
				See(opposite, "the opposite scope")
			continue
		}
		for _, entry := range hard.Entries() {
			if entry.Kind != syntax.Choice && isQuotaResource(entry.Key) && !scopeCovers(name, entry.Key) {
				p.Report(quotaScopeConflict, scope, "a quota with scope %s cannot limit %s", scope.Show(), syntax.Quote(entry.Key)).
					See(entry, "limited here")
				break
			}
		}
	}
}

func scopeCovers(scope, resourceName string) bool {
	switch scope {
	case "BestEffort":
		return resourceName == "pods"
	case "NotBestEffort", "Terminating", "NotTerminating", "PriorityClass", "CrossNamespacePodAffinity":
		return resourceName == "pods" || slices.Contains(computeResources, resourceName)
	case "VolumeAttributesClass":
		return resourceName == "persistentvolumeclaims" || resourceName == "requests.storage"
	}
	return true
}

func checkScopeRequirement(p *rules.Pass, requirement *syntax.Node) {
	expect.Required(p, requirement, "scopeName", "operator")
	scope, _ := requirement.Get("scopeName").Str()
	node := requirement.Get("operator")
	switch operator, _ := node.Str(); {
	case operator == "":
	case operator != "Exists" && (opposedScopes[scope] != "" || scope == "CrossNamespacePodAffinity"):
		p.Report(quotaScopeConflict, node, "scope %s has no values, so its operator must be Exists", scope)
	case operator == "In" || operator == "NotIn":
		expect.Required(p, requirement, "values")
	default:
		expect.Forbidden(p, requirement.Get("values"), "unless operator is In or NotIn")
	}
}
