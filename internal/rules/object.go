package rules

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Object is a Kubernetes object, from whichever language.
type Object struct {
	Root *syntax.Node
	// APIVersion and Kind are "" when absent or unknown. A reader sets them
	// when they do not stand in the tree.
	APIVersion, Kind string
	// TypeSpan is where a program names the kind, if the tree does not.
	TypeSpan syntax.Span
	// Schema is set before any check runs; nil means that the kind has none.
	Schema *schema.Kind
	Origin Origin
	// Group, if set, is the group of every finding on the object.
	Group Group
	// Skip leaves the object unchecked and uncounted: it is not meant for a cluster.
	Skip bool
	// Aliases are the names that the object has once a tool has renamed it.
	Aliases []string
	// Context belongs to the reader that found the object.
	Context any
}

// Origin says what kind of text an object comes from.
type Origin uint8

// The origins.
const (
	// Manifest is sent to the server as it stands.
	Manifest Origin = iota
	// Template is rendered first.
	Template
	// Patch changes another object. Its collections are open.
	Patch
	// Resource is declared in a Pulumi program, which may name it automatically.
	Resource
	// Tool is another tool's own file. Its reader sets its Schema, and only its structure is checked.
	Tool
)

// Input is a file to be read.
type Input struct {
	// Source has no dialect yet; the reader that claims it sets one.
	Source *syntax.Source
	// Language is the editor's language id, or "".
	Language string
	Catalog  *schema.Catalog
	Files    files.Reader
	// Use is nil if no other file is known to use this one.
	Use Use
	// Registry is set by Claim.
	Registry *Registry
}

// Reader returns nil unless the file is its own. It is asked about every
// file, so it must decline cheaply.
type Reader func(*Input) *Unit

// Unit is what a reader found in a file.
type Unit struct {
	Objects []*Object
	// Others counts what Check checks that is no Kubernetes object, such as a Helm release.
	Others   int
	Problems []syntax.Problem
	// Sensitive are values to mask before anything is checked.
	Sensitive []*syntax.Node
	// Check, if set, runs once after the objects are checked, on a pass with no object.
	Check func(*Pass)
	// Context belongs to the reader, for completion and hover.
	Context any
}
