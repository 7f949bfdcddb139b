package schema

import (
	"math"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/syntax"
)

// ReadCRD returns a kind for each version of an apiextensions.k8s.io/v1
// CustomResourceDefinition. Whatever the CRD leaves broken or unknown is
// allowed to hold anything. The kinds keep neither the tree nor its source.
func ReadCRD(root *syntax.Node, origin string) []*Kind {
	if apiVersion, ok := root.Get("apiVersion").Str(); ok && apiVersion != "apiextensions.k8s.io/v1" {
		return nil
	}
	spec := root.Get("spec")
	text := func(n *syntax.Node) string {
		value, _ := n.Str()
		return strings.Clone(value)
	}
	shared := Kind{
		Group: text(spec.Get("group")), Kind: text(spec.At("names", "kind")), Plural: text(spec.At("names", "plural")),
		Namespaced: !spec.Get("scope").Equals("Cluster"), Custom: true, Origin: origin,
	}
	if shared.Group == "" || shared.Kind == "" {
		return nil
	}
	for _, name := range spec.At("names", "shortNames").Elements() {
		shared.ShortNames = append(shared.ShortNames, text(name))
	}
	var kinds []*Kind
	var served []string
	for _, version := range syntax.Alternatives(spec.Get("versions").Elements()...) {
		kind := shared
		if kind.Version = text(version.Get("name")); kind.Version == "" {
			continue
		}
		kind.Served = !version.Get("served").False()
		if version.Get("deprecated").True() {
			if kind.Warning = text(version.Get("deprecationWarning")); kind.Warning == "" {
				kind.Warning = kind.APIVersion() + " " + kind.Kind + " is deprecated"
			}
		}
		definition := pack(version.At("schema", "openAPIV3Schema"))
		dropsStatus := !version.At("subresources", "status").Absent()
		replicasPath := text(version.At("subresources", "scale", "specReplicasPath"))
		kind.Type = sync.OnceValue(func() *Type { return compileVersion(definition, dropsStatus, replicasPath) })
		if kinds = append(kinds, &kind); kind.Served {
			served = append(served, kind.Version)
		}
	}
	if versions := spec.Get("versions"); versions.Complete() && len(versions.Elements()) == len(kinds) {
		for _, kind := range kinds {
			kind.Versions = served
		}
	}
	return kinds
}

// compileVersion returns the root type of one version of a CRD, or nil if it has no schema.
func compileVersion(definition packed, dropsStatus bool, replicasPath string) *Type {
	if definition.kind() != syntax.Mapping {
		return nil
	}
	var c compiler
	// A type that is about to be bounded must not be shared.
	if replicasPath == "" {
		c.shared = map[packed]*Type{}
	}
	root := c.resource(definition)
	if status := root.Field("status"); status != nil {
		status.Discarded = dropsStatus
	}
	boundReplicas(root, replicasPath)
	return root
}

// boundReplicas adds the range that a scale subresource puts on its replicas field.
func boundReplicas(t *Type, path string) {
	if !strings.HasPrefix(path, ".spec.") {
		return
	}
	for name := range strings.SplitSeq(path[1:], ".") {
		field := t.Field(name)
		// A named type is the bundle's, and shared.
		if field == nil || field.Type.Name != "" {
			return
		}
		t = field.Type
	}
	if t.Shape != Integer {
		return
	}
	bounds := t.constrain()
	if bounds.Minimum == nil || *bounds.Minimum < 0 {
		bounds.Minimum, bounds.ExclusiveMinimum = new(0.0), false
	}
	if bounds.Maximum == nil || *bounds.Maximum > math.MaxInt32 {
		bounds.Maximum, bounds.ExclusiveMaximum = new(float64(math.MaxInt32)), false
	}
}
