package expect

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

// The kinds of mistake that any type can hold. A mistake that users would know
// by a name of its own, such as selector-mismatch, is a rule of its own package.
var (
	InvalidName       = ErrorRule("invalid-name")
	ExclusiveFields   = ErrorRule("exclusive-fields")
	ForbiddenField    = ErrorRule("forbidden-field")
	DuplicateEntry    = ErrorRule("duplicate-entry")
	InvalidLabel      = ErrorRule("invalid-label")
	InvalidAddress    = ErrorRule("invalid-address")
	RedundantWildcard = ErrorRule("redundant-wildcard")

	AmbiguousAddress = WarningRule("ambiguous-address")
	IgnoredField     = WarningRule("ignored-field")
	Deprecated       = WarningRule("deprecated-setting")
)

//go:embed pages
var pages embed.FS

// Set holds the shared rules. It has no checks.
var Set = rules.Set{
	Rules: []*rules.Rule{
		InvalidName, ExclusiveFields, ForbiddenField, DuplicateEntry, InvalidLabel, InvalidAddress, RedundantWildcard,
		AmbiguousAddress, IgnoredField, Deprecated,
	},
	Pages: pages,
}

// ErrorRule declares a mistake that the API server refuses.
func ErrorRule(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.APIServer, Severity: rules.Error}
}

// WarningRule declares a mistake that the API server accepts, at least on some clusters.
func WarningRule(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.APIServer, Severity: rules.Warning}
}
