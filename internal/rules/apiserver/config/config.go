// Package config holds the API server's rules for ConfigMaps, Secrets,
// accounts, namespaces, quotas and limit ranges.
//
// It knows nothing of what a namespace already holds, and never puts a Secret's value in a message.
package config

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	invalidDataKey     = expect.ErrorRule("invalid-data-key")
	secretTypeMismatch = expect.ErrorRule("secret-type-mismatch")
	invalidKeyPair     = expect.WarningRule("invalid-key-pair")
	limitRangeConflict = expect.ErrorRule("limit-range-conflict")
	quotaScopeConflict = expect.ErrorRule("quota-scope-conflict")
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
