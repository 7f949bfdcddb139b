package kustomize

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkSource checks an entry that names a manifest, or a folder to build.
func checkSource(p *rules.Pass, item *syntax.Node) {
	if isRemote(item.Text) {
		return
	}
	// Kluctl renders a chart into a file that the kustomization beside it lists.
	if slices.ContainsFunc([]string{"helm-chart.yaml", "helm-chart.yml"}, func(name string) bool {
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
	entries, _ := p.Files.List(folder)
	if len(entries) > 0 && FileIn(p.Files, folder) == "" && !reportGenerated(p, item, path.Join(item.Text, "kustomization.yaml")) {
		p.Report(missingFile, item, "the folder %s has no kustomization.yaml; add one, or list its files", item.Show())
	}
}

// reportGenerated warns of a missing file if git ignores it, and reports whether it did. A build step probably writes it.
func reportGenerated(p *rules.Pass, node *syntax.Node, name string) bool {
	if !files.IsIgnored(p.Files, path.Join(path.Dir(p.Source.Path), name)) {
		return false
	}
	p.Report(missingFile, node, "%s does not exist and git ignores it, so it must be generated before this folder is built", syntax.Quote(name)).
		As(rules.Warning)
	return true
}

// checkPath reports a relative path in node that certainly leads nowhere, or returns what it leads to.
func checkPath(p *rules.Pass, node *syntax.Node, name string) (found files.Entry) {
	if !node.Filled() || node.Kind != syntax.String || isInline(name) || path.IsAbs(name) || strings.ContainsAny(name, "${:\\") {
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
	if reportGenerated(p, node, name) {
		return
	}
	// Comparing many missing names with a large folder would be quadratic.
	const maxSuggestions = 100
	if len(p.Findings()) >= maxSuggestions {
		entries = nil
	}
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

// isRemote also holds for an address with no scheme, as in "github.com/owner/repository".
func isRemote(reference string) bool {
	host, rest, _ := strings.Cut(reference, "/")
	return strings.Contains(reference, "://") || strings.Contains(host, "@") || strings.Contains(reference, "?") ||
		strings.Contains(strings.Trim(host, "."), ".") && strings.Contains(rest, "/")
}
