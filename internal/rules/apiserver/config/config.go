// Package config holds the API server's rules for ConfigMaps, Secrets,
// accounts, namespaces, quotas and limit ranges.
//
// It knows nothing of what a namespace already holds, and never puts a Secret's value in a message.
package config

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

var (
	invalidDataKey     = &rules.Rule{ID: "invalid-data-key", Group: rules.APIServer, Severity: rules.Error}
	secretTypeMismatch = &rules.Rule{ID: "secret-type-mismatch", Group: rules.APIServer, Severity: rules.Error}
	invalidKeyPair     = &rules.Rule{ID: "invalid-key-pair", Group: rules.APIServer, Severity: rules.Warning}
	limitRangeConflict = &rules.Rule{ID: "limit-range-conflict", Group: rules.APIServer, Severity: rules.Error}
	quotaScopeConflict = &rules.Rule{ID: "quota-scope-conflict", Group: rules.APIServer, Severity: rules.Error}
)

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{invalidDataKey, secretTypeMismatch, invalidKeyPair, limitRangeConflict, quotaScopeConflict},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "/ConfigMap", Run: checkConfigMap},
		{Kind: "/Secret", Run: checkSecret},
		{Kind: "/ServiceAccount", Run: checkServiceAccount},
		{Kind: "/Namespace", Run: checkNamespace},
		{Type: "core/v1.ResourceQuotaSpec", Run: checkQuota},
		{Type: "core/v1.ScopedResourceSelectorRequirement", Run: checkScopeRequirement},
		{Type: "core/v1.LimitRangeSpec", Run: checkLimitRange},
		{Type: "core/v1.LimitRangeItem", Run: checkLimits},
	},
}
