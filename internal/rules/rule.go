// Package rules defines rules, the checks that report them, and the walk that
// pairs a tree with its schema and runs those checks. Its subpackages hold the
// rules themselves.
//
// It knows nothing of languages, editors or output formats.
package rules

import (
	"io/fs"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Rule is a kind of mistake, which a user can look up or switch off by its id.
type Rule struct {
	// ID is kebab-case and never changes. The rule's page is pages/ID.md.
	ID       string
	Group    Group
	Severity Severity
	// Enforces is the class of CRD keywords that the rule enforces. It is 0 for limits such as patterns and bounds.
	Enforces schema.Keywords
	// FindsTypos means that the rule reports field names or values that the schema does not list.
	FindsTypos bool
	// HasManyCauses means that two of its findings at one place are two mistakes, if their messages differ.
	HasManyCauses bool
}

// Set is what one package contributes.
type Set struct {
	Rules []*Rule
	// Pages holds pages/ID.md for each of Rules.
	Pages  fs.FS
	Checks []Check
	// Structure judges a tree against its schema. One set has it.
	Structure *StructureChecks
	// Prepare may rewrite an object before anything checks it, such as to mark
	// values unknown or set Skip. It runs for kinds without a schema too.
	Prepare []func(*Pass)
	// Schemaless checks what can be checked of an object whose kind has no schema.
	Schemaless []func(*Pass)
	// Admit checks a final object that has a schema against the objects that govern it, such as policies,
	// and against its former version. It runs in each target, even where the object is unchanged.
	Admit []func(*Pass)
	// Across checks one summary against the index, with no tree at hand.
	Across []func(*Reporter, *index.Index, *index.Object)
}

// Check looks for mistakes in one type or kind. It keeps no state, and is
// silent when what it needs is unknown.
type Check struct {
	// Type runs the check on each mapping of a built-in type, such as
	// core/v1.Probe, in the parts of built-in objects that the server validates
	// on create. A version of "*", as in resource/*.DeviceRequest, matches any.
	Type string
	// Kind, instead, runs it on the root of each object of a group and kind,
	// such as pulumi.com/Stack or /Service, or on that of AnyKind. The kind
	// must have a schema. These checks run after those on types.
	Kind string
	// Late delays a check on a type until the others on types have run, and runs
	// children first. A check that compares values then sees the bad ones as unknown.
	Late bool
	Run  func(*Pass, *syntax.Node)
}

// AnyKind is the Kind of a check on every object that has a schema.
const AnyKind = "*"

// Severity says how sure and how bad a finding is.
type Severity uint8

// The severities, gravest first and numbered as in the language server protocol.
const (
	Error Severity = iota + 1
	Warning
	Info
	Hint
)

func (s Severity) String() string { return [...]string{"off", "error", "warning", "info", "hint"}[s] }

// Group names what would reject the mistake: the parser, the API server, the operator, and so on.
type Group string

// The groups.
const (
	Syntax     Group = "syntax"
	Structure  Group = "structure"
	APIServer  Group = "apiserver"
	References Group = "references"
	Operator   Group = "operator"
	Program    Group = "program"
	Cluster    Group = "cluster"
)
