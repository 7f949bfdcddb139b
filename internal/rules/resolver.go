package rules

import (
	"strings"

	"pulumi-k8s-lsp/internal/schema"
)

// TypeName is an apiVersion and a kind.
type TypeName struct{ APIVersion, Kind string }

// AnyVersion returns the name under which every served version of the kind is found.
func (n TypeName) AnyVersion() TypeName {
	group, _ := schema.SplitAPIVersion(n.APIVersion)
	return TypeName{group + "/*", n.Kind}
}

// Resolver finds the schema of a kind, for checks and editor features alike.
type Resolver struct {
	Catalog *schema.Catalog
	// Defined returns the kind as the workspace's CRD nearest to a file defines it.
	// It is nil on the first pass over a file, and so is Located.
	Defined func(name TypeName, from string) *schema.Kind
	// Located returns the kind as a schema location has it.
	Located func(name TypeName) *schema.Kind
}

// SchemaSource says where a schema comes from.
type SchemaSource uint8

// The sources, in order of precedence.
const (
	// Supplied schemas are given by a flag or a setting.
	Supplied SchemaSource = iota
	// BuiltIn schemas are those of Kubernetes itself, which no CRD can replace.
	BuiltIn
	WorkspaceCRD
	PulumiOperator
	SchemaLocation
	Bundled
	NoSchema
)

// IsFixed reports whether no change to the workspace can give the kind another schema.
func (s SchemaSource) IsFixed() bool { return s <= BuiltIn }

// Resolve returns the schema of a kind as a file sees it, or nil.
func (r Resolver) Resolve(name TypeName, from string) (*schema.Kind, SchemaSource) {
	if r.Catalog.Supplied(name.APIVersion, name.Kind) {
		return r.Catalog.Kind(name.APIVersion, name.Kind), Supplied
	}
	if group, _ := schema.SplitAPIVersion(name.APIVersion); r.Catalog.IsBuiltInGroup(group) {
		return r.Catalog.Kind(name.APIVersion, name.Kind), BuiltIn
	}
	if r.Defined != nil {
		if kind := r.Defined(name, from); kind != nil {
			return kind, WorkspaceCRD
		}
	}
	bundled := r.Catalog.Kind(name.APIVersion, name.Kind)
	if bundled != nil && !bundled.Pinned {
		return bundled, PulumiOperator
	}
	if r.Located != nil && name != name.AnyVersion() {
		if kind := r.Located(name); kind != nil {
			return kind, SchemaLocation
		}
	}
	if bundled != nil {
		return bundled, Bundled
	}
	return nil, NoSchema
}

// Lookup records which schema a kind had: nil if none.
type Lookup struct {
	TypeName
	Found *schema.Kind
}

// SchemaOf returns the schema of a kind, or nil.
func (p *Pass) SchemaOf(name TypeName) *schema.Kind {
	if name.APIVersion == "" || name.Kind == "" {
		return nil
	}
	kind, source := p.world.Schemas.Resolve(name, p.file())
	if !source.IsFixed() {
		p.outcome.Lookups = append(p.outcome.Lookups, Lookup{TypeName{strings.Clone(name.APIVersion), strings.Clone(name.Kind)}, kind})
	}
	return kind
}

// OtherVersion returns a version of the object's kind that a CRD in the workspace serves, or nil.
func (p *Pass) OtherVersion() *schema.Kind {
	return p.SchemaOf(TypeName{p.Object.APIVersion, p.Object.Kind}.AnyVersion())
}

// file returns the path that the object at hand is written in. A target's objects come from many files.
func (p *Pass) file() string {
	if p.world.InTarget && p.Object != nil && p.Object.Root.Span.Source != nil {
		return p.Object.Root.Span.Source.Path
	}
	return p.Source.Path
}
