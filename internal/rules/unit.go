package rules

import "pulumi-k8s-lsp/internal/syntax"

// Unit is what a loader found in a file or a target.
type Unit struct {
	Objects []*Object
	// Others counts what Check checks that is no Kubernetes object, such as a Helm release.
	Others int
	// Installs are the charts that it installs other than through one of Objects.
	Installs []*Install
	// Unchecked has one entry for each object that was found, but in a form that cannot be checked.
	Unchecked []TypeName
	Problems  []syntax.Problem
	// Sensitive are values to mask before anything is checked.
	Sensitive []*syntax.Node
	// Check, if set, runs once after the objects are checked, on a pass with no object.
	Check func(*Pass)
	// Unread lists what may hold further objects, but could not be read.
	Unread []Unread
}

// Unread is a file or folder that may hold objects, but was not read.
type Unread struct {
	// Path is that of the file or folder, or of the file that names something remote.
	Path   string
	Reason string
}
