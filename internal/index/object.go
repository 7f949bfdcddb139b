// Package index keeps a small summary of each object in a workspace, for the
// rules that look across objects. A summary holds no tree and no source text.
package index

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Object summarises one object. It is immutable.
type Object struct {
	Group, Kind string
	// Name and Namespace are "" when absent or unknown.
	Name, Namespace string
	NameAt          syntax.Location
}

// Summarize returns the summary of an object's tree, or nil if it needs none.
func Summarize(root *syntax.Node, group, kind string) *Object {
	name := root.At("metadata", "name")
	text, ok := name.Str()
	if !ok {
		return nil
	}
	namespace, _ := root.At("metadata", "namespace").Str()
	return &Object{
		Group: strings.Clone(group), Kind: strings.Clone(kind),
		Name: strings.Clone(text), Namespace: strings.Clone(namespace), NameAt: name.Span.Location(),
	}
}

// Shifted returns the summary of the same text, moved by delta bytes in its file.
func (o *Object) Shifted(delta int) *Object {
	moved := *o
	moved.NameAt = o.NameAt.Shifted(delta)
	return &moved
}
