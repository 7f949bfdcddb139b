package rules

import "pulumi-k8s-lsp/internal/schema"

// The rules for what readers report. Their pages are in package structure.
var (
	SyntaxError        = &Rule{ID: "syntax-error", Group: Syntax, Severity: Error}
	DuplicateKey       = &Rule{ID: "duplicate-key", Group: Syntax, Severity: Error}
	LostSeparator      = &Rule{ID: "lost-separator", Group: Syntax, Severity: Error}
	LimitExceeded      = &Rule{ID: "limit-exceeded", Group: Syntax, Severity: Error}
	MergeClash         = &Rule{ID: "merge-clash", Group: Syntax, Severity: Warning}
	UnrenderedTemplate = &Rule{ID: "unrendered-template", Group: Syntax, Severity: Warning}
	PastedCharacter    = &Rule{ID: "pasted-character", Group: Syntax, Severity: Error}
)

// The rules that several groups report. Their pages are in package structure.
var (
	MissingField = &Rule{ID: "missing-field", Group: Structure, Severity: Error, Enforces: schema.RequiredKeywords}
	InvalidEnum  = &Rule{ID: "invalid-enum", Group: Structure, Severity: Error, FindsTypos: true}
	InvalidValue = &Rule{ID: "invalid-value", Group: Structure, Severity: Error}
	OutOfRange   = &Rule{ID: "out-of-range", Group: Structure, Severity: Error}
)
