// Package kustomize builds kustomizations on our own tree, and follows the
// Flux and Argo CD objects that deploy them. It also checks kustomizations and
// patches as they are written, inline ones too.
//
// It fetches and runs nothing: a remote base or a plugin leaves a build open.
package kustomize

import (
	"embed"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Set holds the rules, and prepares the objects of the files that kustomizations list.
var Set = rules.Set{
	Rules:   []*rules.Rule{missingFile, invalidPatch, buildFailure, noEffect, unlistedManifest, outsideFolder, deprecatedField},
	Pages:   pages,
	Prepare: []func(*rules.Pass){prepare},
	Admit:   []func(*rules.Pass){allowForUnlistedPatch},
}

var (
	missingFile      = &rules.Rule{ID: "missing-file", Group: rules.Structure, Severity: rules.Error}
	invalidPatch     = &rules.Rule{ID: "invalid-patch", Group: rules.Structure, Severity: rules.Error}
	buildFailure     = &rules.Rule{ID: "kustomize-build-failure", Group: rules.Structure, Severity: rules.Error}
	noEffect         = &rules.Rule{ID: "matches-nothing", Group: rules.Structure, Severity: rules.Warning}
	unlistedManifest = &rules.Rule{ID: "unlisted-manifest", Group: rules.Structure, Severity: rules.Warning}
	outsideFolder    = &rules.Rule{ID: "file-outside-kustomization", Group: rules.Structure, Severity: rules.Warning}
	deprecatedField  = &rules.Rule{ID: "deprecated-kustomize-field", Group: rules.Structure, Severity: rules.Info}
)

//go:embed pages
var pages embed.FS

// Loader reads kustomizations, and the objects that deploy them.
type Loader struct{}

// Includes returns the files that a kustomization lists, or that a file's objects deploy.
func (Loader) Includes(input *load.Input) []load.Include {
	if IsKustomization(input.Source.Path) {
		if k := parseKustomization(input.Source); k != nil {
			return k.includes(input.Files)
		}
	}
	return deployedIncludes(input)
}

// Read handles a kustomization, or a JSON patch.
func (Loader) Read(input *load.Input) *rules.Unit {
	if unit := readKustomization(input); unit != nil {
		return unit
	}
	return readOperations(input)
}

// Targets returns the build of a kustomization that no other includes, or those of what a file's objects deploy.
func (Loader) Targets(input *load.Input) []*load.Target {
	file := input.Source.Path
	if kustomizationAt(input.Files, file) == nil {
		return deployedTargets(input)
	}
	if len(buildersOf(input, file)) > 0 && !isInCycle(input.Files, file) {
		return nil
	}
	return []*load.Target{Build(input.Files, file)}
}

// buildersOf returns the files whose builds directly take in the objects of one.
func buildersOf(input *load.Input, file string) (builders []string) {
	for _, include := range input.Includers(file) {
		if include.Role == rules.Base || include.Role == rules.Built {
			builders = append(builders, include.From)
		}
	}
	return builders
}

func prepare(p *rules.Pass) {
	object := p.Object
	if object.Origin == rules.Resource {
		return
	}
	if isLocalConfig(object.Root) {
		object.Skip = true
		return
	}
	// An inline patch is checked within the pass of the file that holds it.
	if !object.Inline {
		prepareAsIncluded(p)
	}
	if p.InTarget() && object.Origin == rules.Manifest || p.Inclusion().Role == rules.Built {
		supplySubjectNamespaces(object.Root)
	}
	checkInlinePatches(p)
	checkDeployment(p)
}

func prepareAsIncluded(p *rules.Pass) {
	object, inclusion := p.Object, p.Inclusion()
	if inclusion.Role == rules.Alone && object.Origin == rules.Manifest && !p.InTarget() && isNamedPatch(p.Source.Path) {
		// It may be for kubectl patch, or for a kustomization in another repository.
		inclusion.Role = rules.UnlistedPatch
	}
	switch inclusion.Role {
	case rules.Built:
		readAsKustomize(object.Root)
		forgetVariables(object.Root)
	case rules.PatchFile, rules.UnlistedPatch:
		readAsKustomize(object.Root)
		asPatch(p, object, inclusion.Selector)
		// Scaffolding leaves patches for former API versions, which do no harm until they are listed.
		isStale := inclusion.Role == rules.UnlistedPatch && object.Schema != nil && !object.Schema.Served
		object.Skip = object.Skip || isStale
	case rules.Unlisted:
		forgetVariables(object.Root)
		// A CRD that is open would define nothing, and is seldom a patch.
		if object.Kind != "CustomResourceDefinition" {
			object.Root.OpenAll()
		}
	case rules.Data:
		object.Skip = true
	}
}

// supplySubjectNamespaces allows for whoever builds the folder setting a namespace from outside the workspace.
func supplySubjectNamespaces(root *syntax.Node) {
	for _, subject := range root.Get("subjects").Elements() {
		if subject.Get("namespace") == nil && subject.Get("kind").Equals("ServiceAccount") {
			subject.Add(&syntax.Node{Key: "namespace", Flags: syntax.Merged})
		}
	}
}

// forgetVariables makes each value that may use a var unknown, since only a build can resolve it.
func forgetVariables(root *syntax.Node) {
	root.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.String && strings.Contains(n.Text, "$(") {
			n.Forget()
		}
	})
}

func isLocalConfig(root *syntax.Node) bool {
	return slices.ContainsFunc(root.At("metadata", "annotations").Entries(), keepsFromCluster)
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

// readAsKustomize keeps as strings what kubectl would read as booleans or numbers, and kustomize does not.
func readAsKustomize(root *syntax.Node) {
	keep := func(n *syntax.Node) { n.Kind, n.Text = syntax.String, n.Span.Text() }
	root.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.Bool && len(n.Span.Text()) <= len("yes") {
			keep(n)
		}
		if n.Is(syntax.ConvertedKey) && (n.Key == "true" || n.Key == "false") && len(n.KeySpan.Text()) <= len("yes") {
			n.Key, n.Flags = n.KeySpan.Text(), n.Flags&^syntax.ConvertedKey
		}
	})
	readAnnotationsAsText(root)
}

func readAnnotationsAsText(root *syntax.Node) {
	for _, annotation := range root.At("metadata", "annotations").Entries() {
		if (annotation.Scalar() || annotation.Kind == syntax.Null) && annotation.Kind != syntax.String {
			annotation.Kind, annotation.Text = syntax.String, annotation.Span.Text()
		}
	}
}
