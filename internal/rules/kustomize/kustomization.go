package kustomize

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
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
	if apiVersion, _ := root.Get("apiVersion").Str(); apiVersion != "" && !strings.HasPrefix(apiVersion, group) && (root.Entry("spec") != nil || !root.Get("kind").Equals("Kustomization")) {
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
	right := group + "/v1beta1"
	if kind == "Component" {
		right = group + "/v1alpha1"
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

// checkSource checks an entry that names a manifest, or a folder to build.
func checkSource(p *rules.Pass, item *syntax.Node) {
	if isRemote(item.Text) {
		return
	}
	// Kluctl renders a chart into a file that the kustomization beside it lists.
	if p.Files != nil && slices.ContainsFunc([]string{"helm-chart.yaml", "helm-chart.yml"}, func(name string) bool {
		_, found := files.Find(p.Files, path.Dir(p.Source.Path), name)
		return found
	}) {
		return
	}
	found := checkPath(p, item, item.Text)
	if !found.IsFolder {
		return
	}
	// An empty folder is likely a submodule that is not checked out.
	folder := path.Join(path.Dir(p.Source.Path), item.Text)
	if entries, _ := p.Files.List(folder); len(entries) > 0 && fileIn(p.Files, folder) == "" {
		p.Report(missingFile, item, "the folder %s has no kustomization.yaml; add one, or list its files", item.Show())
	}
}

// isRemote also holds for an address with no scheme, as in "github.com/owner/repository".
func isRemote(reference string) bool {
	host, rest, _ := strings.Cut(reference, "/")
	return strings.Contains(reference, "://") || strings.Contains(host, "@") || strings.Contains(reference, "?") ||
		strings.Contains(strings.Trim(host, "."), ".") && strings.Contains(rest, "/")
}

func isInline(text string) bool {
	return strings.Contains(text, "\n") || strings.Contains(text, ": ") || strings.HasPrefix(text, "{")
}

// checkPath reports a relative path in node that certainly leads nowhere, or returns what it leads to.
func checkPath(p *rules.Pass, node *syntax.Node, name string) (found files.Entry) {
	if !node.Filled() || node.Kind != syntax.String || p.Files == nil || isInline(name) || path.IsAbs(name) || strings.ContainsAny(name, "${:\\") {
		return found
	}
	folder, steps := path.Dir(p.Source.Path), strings.Split(path.Clean(name), "/")
	for _, step := range steps {
		entries, err := p.Files.List(folder)
		if err != nil {
			return files.Entry{}
		}
		exists := true
		if found = (files.Entry{IsFolder: true}); step != ".." && step != "." {
			found, exists = files.Find(p.Files, folder, step)
		}
		if !exists {
			reportMissing(p, node, name, step, entries)
			return found
		}
		folder = path.Join(folder, step)
	}
	return found
}

func reportMissing(p *rules.Pass, node *syntax.Node, name, step string, entries []files.Entry) {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	if nearest := rules.Nearest(step, names); nearest != "" && strings.Count(node.Text, step) == 1 {
		edits := node.Set(strings.Replace(node.Text, step, nearest, 1))
		p.Report(missingFile, node, "%s does not exist; did you mean %s?", syntax.Quote(name), syntax.Quote(nearest)).Suggest("Change to "+nearest, edits)
		return
	}
	p.Report(missingFile, node, "%s does not exist, so kustomize cannot build this folder", syntax.Quote(name))
}

func textOf(node *syntax.Node) string {
	text, _ := node.Str()
	return text
}
