package rules

import (
	"pulumi-k8s-lsp/internal/index"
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
	// Aliases are the names that the object had before a tool renamed it.
	Aliases []string
	// Identity, if set, is WrittenIdentity as it was before a loader renamed the object.
	Identity string
	// IncludedAt is the line that brings the object into its target, if it is written elsewhere.
	IncludedAt syntax.Location
	// Unchanged marks an object that its target leaves as it is written, or as a chart's defaults render it.
	// Its tree is shared. Its own mistakes were found when its file, or those defaults, were checked.
	Unchanged bool
	// Inline marks a patch that is written within another file's text.
	Inline bool
	// Deployer, which may be nil, is the tool that sends the object.
	Deployer Deployer

	names *[2]*syntax.Node
}

// Type returns the object's group and kind.
func (o *Object) Type() index.Type {
	group, _ := schema.SplitAPIVersion(o.APIVersion)
	return index.Type{Group: group, Kind: o.Kind}
}

// Heading returns where a finding about the whole object goes: on its kind.
func (o *Object) Heading() syntax.Span {
	if o.TypeSpan.Source != nil {
		return o.TypeSpan
	}
	if kind := o.Root.Entry("kind"); kind != nil {
		return kind.Mention()
	}
	return o.Root.Heading()
}

// WrittenIdentity returns the object's kind, namespace and name as they are written, valid or not.
func (o *Object) WrittenIdentity() string {
	if o.Identity != "" {
		return o.Identity
	}
	// The names are cached, since a search at each finding would be quadratic in a mapping full of mistakes.
	if o.names == nil {
		o.names = &[2]*syntax.Node{o.Root.At("metadata", "namespace"), o.Root.At("metadata", "name")}
	}
	identity := o.Kind
	for _, value := range o.names {
		identity += "/"
		if value != nil && !value.Is(syntax.Sensitive) {
			identity += value.Text
		}
	}
	return identity
}

// Summaries returns what the index keeps of the object, under each of its names.
func (o *Object) Summaries() []*index.Object {
	if o.Origin == Patch {
		return nil
	}
	summary := index.Summarize(o.Root, o.Type().Group, o.Kind)
	if summary == nil {
		return nil
	}
	summary.Conditional, summary.Identity = o.Origin != Manifest, o.Identity
	summaries := []*index.Object{summary}
	for _, alias := range o.Aliases {
		summaries = append(summaries, summary.Renamed(alias))
	}
	return summaries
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
