// Package kustomize checks kustomizations and their patches, inline ones in
// Flux and Argo CD too, and allows for what overlays add to their bases.
//
// It builds nothing, and follows no remote base.
package kustomize

import (
	"embed"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Set holds the rules, the readers, and the search for the kustomizations that use a file.
var Set = rules.Set{
	Rules:   []*rules.Rule{missingFile, invalidPatch, deprecatedField},
	Pages:   pages,
	Readers: []rules.Reader{readKustomization, readOperations},
	Uses:    &rules.UseFinder{Listed: findUse, Deployed: findDeployment},
	Prepare: []func(*rules.Pass){prepare},
}

var (
	missingFile     = &rules.Rule{ID: "missing-file", Group: rules.Structure, Severity: rules.Error}
	invalidPatch    = &rules.Rule{ID: "invalid-patch", Group: rules.Structure, Severity: rules.Error}
	deprecatedField = &rules.Rule{ID: "deprecated-kustomize-field", Group: rules.Structure, Severity: rules.Info}
)

//go:embed pages
var pages embed.FS

func prepare(p *rules.Pass) {
	object := p.Object
	if object.Origin == rules.Resource {
		return
	}
	if slices.ContainsFunc(object.Root.At("metadata", "annotations").Entries(), keepsFromCluster) {
		object.Skip = true
		return
	}
	// An inline patch is checked within the pass of the file that holds it.
	if _, isInline := object.Context.(inline); !isInline {
		if u, _ := p.Use().(*use); u != nil {
			u.apply(p)
		}
	}
	checkInlinePatches(p)
}

// keepsFromCluster reports whether an annotation marks the settings of a build, or of one of its functions.
func keepsFromCluster(annotation *syntax.Node) bool {
	switch annotation.Key {
	case "config.kubernetes.io/local-config":
		return annotation.Text != "false"
	case "config.kubernetes.io/function", "config.k8s.io/function":
		return true
	}
	return false
}

func (u *use) apply(p *rules.Pass) {
	object := p.Object
	switch {
	case len(u.owners) > 0:
		readAsKustomize(object.Root)
		if object.Kind != "" {
			u.complete(object)
		}
	case len(u.targets) > 0:
		readAsKustomize(object.Root)
		asPatch(p, object, u.targets[0])
	default:
		object.Skip = true
	}
}

// readAsKustomize keeps as strings what kubectl would read as booleans or numbers, and kustomize does not.
func readAsKustomize(root *syntax.Node) {
	keep := func(n *syntax.Node) { n.Kind, n.Text = syntax.String, n.Span.Text() }
	root.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.Bool && len(n.Span.Text()) <= len("yes") {
			keep(n)
		}
		if n.Is(syntax.ConvertedKey) && (n.Key == "true" || n.Key == "false") {
			n.Key, n.Flags = n.KeySpan.Text(), n.Flags&^syntax.ConvertedKey
		}
	})
	for _, annotation := range root.At("metadata", "annotations").Entries() {
		if annotation.Scalar() && annotation.Kind != syntax.String {
			keep(annotation)
		}
	}
}
