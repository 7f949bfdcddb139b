package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

func readKustomization(input *load.Input) *rules.Unit {
	source := input.Source
	if !IsKustomization(source.Path) {
		return nil
	}
	k := parseKustomization(source)
	if k == nil {
		return nil
	}
	source.Dialect = yaml.DialectOf(source.Text)
	object := &rules.Object{Root: k.root, Kind: kustomizationKind.Kind, Schema: kustomizationKind, Origin: rules.Tool}
	return &rules.Unit{Objects: []*rules.Object{object}, Problems: k.problems, Sensitive: secretsIn(k.root), Check: func(p *rules.Pass) {
		p.Object = object
		defer func() { p.Object = nil }()
		checkKustomization(p, k)
		checkUnlisted(p, k, input)
		for _, chart := range InstallsIn(p.Files, k.file, k.root) {
			install.CheckArguments(p, chart)
		}
	}}
}

func checkKustomization(p *rules.Pass, k *kustomization) {
	root := k.root
	for _, entry := range root.Entries() {
		if successor := replacedBy(entry.Key); successor != "" && entry.Present() {
			p.ReportKey(deprecatedField, entry, "%s is deprecated; use %s, as `kustomize edit fix` does", entry.Key, successor)
		}
	}
	checkVersion(p, root)
	if k.isEmpty() {
		p.ReportKey(buildFailure, root, "this kustomization is empty, so kustomize stops; `resources: []` builds nothing")
	}
	for _, key := range [...]string{"resources", "bases", "components"} {
		for _, item := range root.Get(key).Elements() {
			checkSource(p, item)
		}
	}
	for _, key := range [...]string{"resources", "bases", "generators", "transformers"} {
		expect.Unique(p, "", root.Get(key))
	}
	for _, key := range [...]string{"crds", "configurations", "generators", "transformers", "validators"} {
		for _, item := range root.Get(key).Elements() {
			checkPath(p, item, item.Text)
		}
	}
	checkPath(p, root.At("openapi", "path"), textOf(root.At("openapi", "path")))
	for _, item := range root.Get("replacements").Elements() {
		checkPath(p, item.Get("path"), textOf(item.Get("path")))
	}
	for _, item := range root.Get("patchesStrategicMerge").Elements() {
		if isInline(item.Text) {
			checkInline(p, item, rules.Selector{})
		} else {
			checkPath(p, item, item.Text)
		}
	}
	for _, item := range slices.Concat(root.Get("patches").Elements(), root.Get("patchesJson6902").Elements()) {
		checkPatchEntry(p, item)
	}
	for _, generator := range root.Get("configMapGenerator").Elements() {
		checkGenerator(p, generator, index.ConfigMap)
	}
	for _, generator := range root.Get("secretGenerator").Elements() {
		checkGenerator(p, generator, index.Secret)
	}
}

func checkVersion(p *rules.Pass, root *syntax.Node) {
	kind, known := root.Get("kind").StrOr("Kustomization")
	right := kustomizeGroup + "/v1beta1"
	if kind == "Component" {
		right = kustomizeGroup + "/v1alpha1"
	}
	if written := root.Get("apiVersion"); known && written.Filled() && !written.Equals(right) {
		p.Report(rules.InvalidValue, written, "the apiVersion of a %s is %s", kind, right).Suggest("Change to "+right, written.Set(right))
	}
}

func checkPatchEntry(p *rules.Pass, item *syntax.Node) {
	if !item.Present() {
		return
	}
	expect.ExactlyOne(p, item, "path", "patch")
	checkPath(p, item.Get("path"), textOf(item.Get("path")))
	checkInline(p, item.Get("patch"), selectorOf(item))
}

func isInline(text string) bool {
	return strings.Contains(text, "\n") || strings.Contains(text, ": ") || strings.HasPrefix(text, "{")
}

func textOf(node *syntax.Node) string {
	text, _ := node.Str()
	return text
}
