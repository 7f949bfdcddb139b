package kustomize

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

func readKustomization(input *rules.Input) *rules.Unit {
	source := input.Source
	if !slices.Contains(fileNames, path.Base(source.Path)) {
		return nil
	}
	root, problems := parseKustomization(source)
	if root == nil || slices.ContainsFunc(problems, func(problem syntax.Problem) bool { return problem.Fault == syntax.Template }) {
		return nil
	}
	source.Dialect = yaml.DialectOf(source.Text)
	object := &rules.Object{Root: root, Kind: kustomizationKind.Kind, Schema: kustomizationKind, Origin: rules.Tool}
	return &rules.Unit{Objects: []*rules.Object{object}, Problems: problems, Sensitive: secretsIn(root), Check: func(p *rules.Pass) {
		p.Object = object
		defer func() { p.Object = nil }()
		checkKustomization(p, root)
	}}
}

// parseKustomization returns nil for a file that has the name but holds something else, such as Flux's Kustomization.
func parseKustomization(source *syntax.Source) (*syntax.Node, []syntax.Problem) {
	read := yaml.Parse(source, yaml.Options{Kubectl: true})
	if len(read.Roots) == 0 || read.Roots[0].Kind != syntax.Mapping {
		return nil, nil
	}
	root := read.Roots[0]
	respell(root, kustomizationKind.Type())
	if apiVersion, _ := root.Get("apiVersion").Str(); apiVersion != "" && !strings.HasPrefix(apiVersion, kustomizeGroup) && (root.Entry("spec") != nil || !root.Get("kind").Equals("Kustomization")) {
		return nil, nil
	}
	return root, read.Problems
}

// respell gives keys the case of their fields, which kustomize ignores.
func respell(n *syntax.Node, t *schema.Type) {
	for _, item := range n.Items {
		if n.Kind == syntax.List && t.Shape == schema.List {
			respell(item, t.Elem)
		} else if i := slices.IndexFunc(t.Fields, func(field *schema.Field) bool { return strings.EqualFold(field.Name, item.Key) }); i >= 0 {
			item.Key = t.Fields[i].Name
			respell(item, t.Fields[i].Type)
		}
	}
}

func checkKustomization(p *rules.Pass, root *syntax.Node) {
	for _, entry := range root.Entries() {
		if successor := replacedBy(entry.Key); successor != "" && entry.Present() {
			p.ReportKey(deprecatedField, entry, "%s is deprecated; use %s, as `kustomize edit fix` does", entry.Key, successor)
		}
	}
	checkVersion(p, root)
	for _, key := range [...]string{"resources", "bases", "components"} {
		for _, item := range root.Get(key).Elements() {
			checkSource(p, item)
		}
		expect.Unique(p, "", root.Get(key))
	}
	for _, key := range [...]string{"crds", "configurations", "generators", "transformers", "validators"} {
		for _, item := range root.Get(key).Elements() {
			checkPath(p, item, item.Text)
		}
	}
	for _, item := range root.Get("replacements").Elements() {
		checkPath(p, item.Get("path"), textOf(item.Get("path")))
	}
	for _, item := range root.Get("patchesStrategicMerge").Elements() {
		if isInline(item.Text) {
			checkInline(p, item, nil)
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
	checkInline(p, item.Get("patch"), item.Get("target"))
}

func isInline(text string) bool {
	return strings.Contains(text, "\n") || strings.Contains(text, ": ") || strings.HasPrefix(text, "{")
}

func textOf(node *syntax.Node) string {
	text, _ := node.Str()
	return text
}
