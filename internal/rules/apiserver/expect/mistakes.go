package expect

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

// The kinds of mistake that any type can hold. A mistake that users would know
// by a name of its own, such as selector-mismatch, is a rule of its own package.
var (
	InvalidName     = refused("invalid-name")
	OutOfRange      = rules.OutOfRange
	InvalidValue    = rules.InvalidValue
	InvalidEnum     = rules.InvalidEnum
	ExclusiveFields = refused("exclusive-fields")
	ForbiddenField  = refused("forbidden-field")
	DuplicateEntry  = refused("duplicate-entry")
	InvalidLabel    = refused("invalid-label")
	InvalidAddress  = refused("invalid-address")

	RedundantWildcard = refused("redundant-wildcard")

	AmbiguousAddress = &rules.Rule{ID: "ambiguous-address", Group: rules.APIServer, Severity: rules.Warning}
	IgnoredField     = &rules.Rule{ID: "ignored-field", Group: rules.APIServer, Severity: rules.Warning}
	Deprecated       = &rules.Rule{ID: "deprecated-setting", Group: rules.APIServer, Severity: rules.Warning}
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

func refused(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.APIServer, Severity: rules.Error}
}
