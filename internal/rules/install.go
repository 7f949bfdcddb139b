package rules

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// Install is a Helm chart with all that some tool gives it. Its nodes are shared, and must not be changed.
type Install struct {
	// At is where a finding on the install as a whole goes: on the name of its chart.
	At syntax.Span
	// Folder is the chart's, or its archive, if it lies in the workspace. Otherwise Remote says where it is.
	Folder string
	Remote RemoteChart
	// Release and Namespace are nil where the installer leaves them to the cluster or to chance.
	Release, Namespace *syntax.Node
	// Layers override the chart's values, in order. A layer that cannot be read is an unknown node.
	Layers []*syntax.Node
	// Rewritten means that something, such as a post-renderer, changes the objects once they are rendered.
	Rewritten bool
	// SkipsSchema means that Helm is told not to check the values against the chart's schema.
	SkipsSchema bool
}

// RemoteChart is a chart as an installer asks for it.
type RemoteChart struct {
	// Name is a chart's name in Repository, an address, or a repository's alias with a name. It is "" if unknown.
	Name string
	// Repository is the address of an HTTP repository or an OCI registry, or "".
	Repository string
	// Version is a version or a range of them, or a digest. "" is the latest release.
	Version string
	// PlainHTTP means that the registry has no TLS.
	PlainHTTP bool
	// Unfetchable, if set, says why no download could tell which chart this is.
	Unfetchable string
}

// HasAllValues reports whether every key that the installer sets is known.
func (i *Install) HasAllValues() bool { return !slices.ContainsFunc(i.Layers, mayLackKeys) }

// MayBeOverridden reports whether an incomplete layer comes after one that is present.
func (i *Install) MayBeOverridden() bool {
	first := slices.IndexFunc(i.Layers, (*syntax.Node).Present)
	return first >= 0 && slices.ContainsFunc(i.Layers[first+1:], mayLackKeys)
}

func mayLackKeys(values *syntax.Node) bool {
	return !values.Known() || values.Is(syntax.Open) || slices.ContainsFunc(values.Entries(), func(entry *syntax.Node) bool {
		return entry.Kind == syntax.Mapping && mayLackKeys(entry)
	})
}
