package rules

import "pulumi-k8s-lsp/internal/syntax"

// Destination is the name and namespace that the deploying tool gives an object, whatever its text says.
type Destination struct {
	// Withheld means that the object is never sent as it stands.
	Withheld bool
	// Name is an example of the name that the tool makes up, or "" if it makes none.
	Name string
	// Namespace is where the tool puts the object, or "" if it leaves that alone.
	Namespace string
	// NamespaceUnknown means that it chooses a namespace which cannot be told.
	NamespaceUnknown bool
	// Resolve, which may be nil, returns the name that an unknown value takes from another object.
	Resolve func(*syntax.Node) (string, bool)
}

// Deployer knows where objects go.
type Deployer interface {
	Destination(*Object) Destination
}
