// Package structure judges a tree against its schema: kinds, field names,
// types, required fields and enums. All that it knows of any kind comes from
// the schema, so it serves custom resources as it does built-in ones.
package structure

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// Set holds the structure rules, and the pages of the rules that readers report.
var Set = rules.Set{
	Rules: []*rules.Rule{
		MisplacedField, StrayDocument, UnknownField, WrongType, UnknownKind, RemovedAPI, DeprecatedAPI,
		disabledAPI, disabledField, invalidQuantity, invalidBase64, convertedKey,
		rules.MissingField, rules.InvalidEnum, rules.InvalidValue, rules.OutOfRange,
		rules.SyntaxError, rules.DuplicateKey, rules.LostSeparator, rules.LimitExceeded, rules.MergeClash, rules.UnrenderedTemplate,
		rules.PastedCharacter,
	},
	Pages:     pages,
	Structure: &rules.StructureChecks{Kind: checkKind, Value: checkValue, Mappings: checkMappings},
}

// The rules that other packages report or look for.
var (
	MisplacedField = &rules.Rule{ID: "misplaced-field", Group: rules.Structure, Severity: rules.Error, FindsTypos: true}
	StrayDocument  = rule("stray-document", rules.Error)
	UnknownField   = &rules.Rule{ID: "unknown-field", Group: rules.Structure, Severity: rules.Error, FindsTypos: true}
	WrongType      = &rules.Rule{ID: "wrong-type", Group: rules.Structure, Severity: rules.Error, Enforces: schema.TypeKeywords}
	UnknownKind    = rule("unknown-kind", rules.Error)
	RemovedAPI     = rule("removed-api", rules.Error)
	DeprecatedAPI  = rule("deprecated-api", rules.Warning)
)

var (
	disabledAPI     = rule("disabled-api", rules.Warning)
	disabledField   = rule("disabled-field", rules.Warning)
	invalidQuantity = rule("invalid-quantity", rules.Error)
	invalidBase64   = rule("invalid-base64", rules.Error)
	convertedKey    = rule("converted-key", rules.Warning)
)

//go:embed pages
var pages embed.FS

func rule(id string, severity rules.Severity) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.Structure, Severity: severity}
}
