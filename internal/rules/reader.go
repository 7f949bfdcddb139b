package rules

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Claim offers a file to the readers, and returns nil if none wants it.
func (r *Registry) Claim(input *Input) *Unit {
	input.Registry = r
	for _, read := range r.readers {
		if unit := read(input); unit != nil {
			return unit
		}
	}
	return nil
}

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
	// Unread lists what may hold further objects, but could not be read.
	Unread []Unread
	// Open means that there may be more objects than these.
	Open bool
	// Context belongs to the reader, for completion and hover.
	Context any
}

// Unread is a file or folder that may hold objects, but was not read.
type Unread struct {
	// Path is that of the file or folder, or of the file that names something remote.
	Path   string
	Reason string
}
