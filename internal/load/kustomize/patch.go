package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/merge"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// checkInline checks a patch that is written as a string.
func checkInline(p *rules.Pass, patch *syntax.Node, target rules.Selector) {
	if !patch.Filled() || patch.Kind != syntax.String {
		return
	}
	read := yaml.Parse(syntax.Embed(patch, yaml.DialectOf(patch.Text)), yaml.Options{})
	p.ReportProblems(slices.DeleteFunc(read.Problems, func(problem syntax.Problem) bool {
		return problem.Fault == syntax.Template || problem.Fault == syntax.Malformed && strings.Contains(patch.Text, "${")
	}))
	for _, root := range read.Roots {
		switch {
		case root.Kind == syntax.List && !target.Given:
			p.ReportKey(invalidPatch, patch, `a JSON patch needs a "target"`)
		case root.Kind == syntax.List:
			checkOperations(p, root, target)
		default:
			for _, object := range rules.Manifests(rules.Patch, root) {
				object.Inline = true
				readAsKustomize(object.Root)
				asPatch(p, object, target)
				p.Check(object)
			}
		}
	}
}

// asPatch makes a partial object of a strategic merge patch.
func asPatch(p *rules.Pass, object *rules.Object, target rules.Selector) {
	object.Origin = rules.Patch
	// No server sees an object that is deleted.
	object.Skip = merge.DirectiveOf(object.Root) == "delete"
	if object.Kind == "Secret" || target.Kind == "Secret" {
		p.Mask(object.Root.Entry("data"))
		p.Mask(object.Root.Entry("stringData"))
	}
	forgetVariables(object.Root)
	object.Root.Visit(func(n *syntax.Node) {
		directive := n.Entry("$patch")
		if placeholder.Forget(directive); directive.Filled() && !slices.Contains(directives, directive.Text) {
			p.NotOneOf(directive, directives)
		}
		switch n.Kind {
		case syntax.Null:
			n.Forget()
		case syntax.Mapping, syntax.List:
			n.Mark(syntax.Open)
		}
		// A null may remove a field that the base should never have had.
		n.Items = slices.DeleteFunc(n.Items, func(entry *syntax.Node) bool {
			isDirective := len(entry.Items) == 1 && n.Kind == syntax.List && entry.Items[0].Key == "$patch"
			removes := n.Kind == syntax.Mapping && (entry.Kind == syntax.Null || merge.DirectiveOf(entry) == "delete")
			return isDirective || isDirectiveKey(entry.Key) || removes
		})
	})
	// With a target, kustomize ignores what the patch calls itself.
	if target.Given || object.APIVersion == "" {
		name := targetType(p, target, rules.TypeName{APIVersion: object.APIVersion, Kind: object.Kind})
		object.APIVersion, object.Kind, object.Schema = name.APIVersion, name.Kind, p.SchemaOf(name)
		object.Skip = object.Skip || name.APIVersion == ""
		object.Root.Entry("apiVersion").Forget()
		object.Root.Entry("kind").Forget()
	}
}

var directives = []string{"delete", "replace", "merge"}

func isDirectiveKey(key string) bool {
	return key == "$patch" || key == "$retainKeys" || strings.HasPrefix(key, "$setElementOrder/") || strings.HasPrefix(key, "$deleteFromPrimitiveList/")
}

// targetType returns the type that a target selects, given the patch's own header. It has no APIVersion if that is not known.
func targetType(p *rules.Pass, target rules.Selector, claimed rules.TypeName) rules.TypeName {
	kind := cmp.Or(target.Kind, claimed.Kind)
	if isPattern(kind) {
		return rules.TypeName{}
	}
	group, version := target.Group, target.Version
	claimedGroup, claimedVersion := schema.SplitAPIVersion(claimed.APIVersion)
	if kind == claimed.Kind && (group == "" || group == claimedGroup) && strings.Contains(claimedGroup, ".") && !p.Catalog.IsBuiltInGroup(claimedGroup) {
		if group = claimedGroup; version == "" {
			version = claimedVersion
		}
	}
	if group == "" && kind != "" && structure.ServedVersion(p.Catalog, kind, "") == "" {
		group = onlyGroup(p, kind)
	}
	if group != "" && !p.Catalog.IsBuiltInGroup(group) {
		name := rules.TypeName{APIVersion: group + "/" + version, Kind: kind}
		if version == "" || isPattern(version) {
			name = name.AnyVersion()
		}
		if found := p.SchemaOf(name); found != nil && found.Served {
			return rules.TypeName{APIVersion: found.APIVersion(), Kind: kind}
		}
		if version == "" || isPattern(version) || kind != claimed.Kind {
			return rules.TypeName{Kind: kind}
		}
		return name
	}
	served := structure.ServedVersion(p.Catalog, kind, group)
	servedGroup, _ := schema.SplitAPIVersion(served)
	if version == "" && kind == claimed.Kind && claimedGroup == servedGroup {
		version = claimedVersion
	}
	if named := p.Catalog.Kind(strings.TrimPrefix(servedGroup+"/"+version, "/"), kind); named != nil {
		if served = named.APIVersion(); !named.Served {
			served = ""
		}
	}
	return rules.TypeName{APIVersion: served, Kind: kind}
}

// onlyGroup returns the group that all the workspace's objects of a kind have, or "".
func onlyGroup(p *rules.Pass, kind string) string {
	if x := p.Index(); x != nil {
		if groups := x.Groups(kind, p.Source.Path); len(groups) == 1 {
			return groups[0]
		}
	}
	return ""
}

// isPattern reports whether a selector's text is a regular expression or a variable, rather than one name.
func isPattern(text string) bool { return strings.ContainsAny(text, `*+?|()[]{}^$\`) }

// checkInlinePatches checks the patches that Flux's and Argo CD's objects hand to kustomize.
func checkInlinePatches(p *rules.Pass) {
	var holders []*syntax.Node
	switch object := p.Object; {
	case object.Kind == "Kustomization" && strings.HasPrefix(object.APIVersion, fluxGroup+"/"):
		holders = append(holders, object.Root.Get("spec"))
	case object.Kind == "FluxInstance" && strings.HasPrefix(object.APIVersion, "fluxcd.controlplane.io/"):
		holders = append(holders, object.Root.At("spec", "kustomize"))
	case object.Kind == "HelmRelease" && strings.HasPrefix(object.APIVersion, "helm.toolkit.fluxcd.io/"):
		// The chart that installs Flux itself makes a FluxInstance of these values.
		holders = append(holders, object.Root.At("spec", "values", "instance", "kustomize"))
		for _, renderer := range object.Root.At("spec", "postRenderers").Elements() {
			holders = append(holders, renderer.Get("kustomize"))
		}
	case object.Kind == "Application" && strings.HasPrefix(object.APIVersion, "argoproj.io/"):
		for _, source := range append(slices.Clone(object.Root.At("spec", "sources").Elements()), object.Root.At("spec", "source")) {
			holders = append(holders, source.Get("kustomize"))
		}
	}
	for _, holder := range holders {
		for _, item := range holder.Get("patches").Elements() {
			checkInline(p, item.Get("patch"), selectorOf(item))
		}
	}
}
