package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// addUnlisted includes the files near a kustomization that it does not list. They often wait in a comment to be switched on.
func (c *includer) addUnlisted(k *kustomization) {
	listed := make(map[string]bool, len(c.includes))
	for _, include := range c.includes {
		listed[include.Path] = true
	}
	mentions := sync.OnceValue(k.mentions)
	const maxDepth = 3
	var visit func(folder string, depth int)
	visit = func(folder string, depth int) {
		entries, _ := c.workspace.List(folder)
		for _, entry := range entries {
			file := path.Join(folder, entry.Name)
			if entry.IsFolder && !entry.IsLink && depth < maxDepth && !load.IsCache(entry.Name) && FileIn(c.workspace, file) == "" {
				visit(file, depth+1)
			}
			if !entry.IsRegular || listed[file] || !load.IsManifestName(entry.Name) || IsKustomization(file) {
				continue
			}
			name := strings.TrimPrefix(file[len(k.folder):], "/")
			role, isMentioned := mentions()[name]
			switch {
			case strings.Contains(strings.ReplaceAll(strings.ToLower(name), "dispatch", ""), "patch"):
				c.add(file, rules.UnlistedPatch, rules.Selector{})
			case isMentioned:
				c.add(file, role, rules.Selector{})
			case depth == 0:
				c.add(file, rules.Unlisted, rules.Selector{})
			}
		}
	}
	visit(k.folder, 0)
}

// mentions returns the last word of each line that is, or was, an item of a list, with the role that its list gives.
func (k *kustomization) mentions() map[string]rules.Role {
	mentions, section := map[string]rules.Role{}, ""
	for line := range strings.Lines(k.root.Span.Source.Text) {
		content := strings.Trim(line, "# \r\n")
		if key, isKey := strings.CutSuffix(content, ":"); isKey && kustomizationKind.Type().Field(key) != nil {
			section = key
		}
		name := strings.TrimPrefix(content[strings.LastIndexByte(content, ' ')+1:], "./")
		switch _, isKnown := mentions[name]; {
		case !strings.HasPrefix(content, "-") || isKnown:
		case strings.HasPrefix(section, "patches"):
			mentions[name] = rules.UnlistedPatch
		default:
			mentions[name] = rules.Unlisted
		}
	}
	return mentions
}

// checkUnlisted warns of the manifests beside a kustomization that nothing lists or mentions.
func checkUnlisted(p *rules.Pass, k *kustomization, input *load.Input) {
	if len(k.problems) > 0 {
		return
	}
	var forgotten []string
	for _, file := range load.ManifestsIn(p.Files, k.folder) {
		isListed := slices.ContainsFunc(input.Includers(file), func(include load.Include) bool { return include.Role > rules.UnlistedPatch })
		if !isListed && !IsKustomization(file) && !strings.Contains(p.Source.Text, path.Base(file)) && isForCluster(p.Files, file) {
			forgotten = append(forgotten, file)
		}
	}
	if len(forgotten) == 0 {
		return
	}
	at := cmp.Or(k.root.Entry("resources"), k.root.Entry("bases"), k.root)
	subject, object := syntax.Quote(path.Base(forgotten[0]))+" lies", "it"
	if len(forgotten) > 1 {
		subject, object = fmt.Sprintf("%s and %d more lie", syntax.Quote(path.Base(forgotten[0])), len(forgotten)-1), "them"
	}
	finding := p.ReportKey(unlistedManifest, at, "%s beside this kustomization, but nothing lists %s, so the build leaves %[2]s out", subject, object)
	const maxRelated = 10
	for _, file := range forgotten[:min(len(forgotten), maxRelated)] {
		finding.SeeAt(syntax.Location{Path: file}, "not listed")
	}
	if at.Kind == syntax.List && len(forgotten) == 1 {
		finding.Suggest("List "+path.Base(forgotten[0]), at.Dialect().Append(at, path.Base(forgotten[0])))
	}
}

// isForCluster reports whether a file opens with an object that would belong in the build beside it.
// Those of Flux and Argo CD deploy that build, and a template is rendered by something else.
func isForCluster(workspace files.Reader, file string) bool {
	source, err := sourceAt(workspace, file)
	if err != nil || !strings.Contains(source.Text, "apiVersion") || mayDeploy(source.Text) {
		return false
	}
	for _, part := range yaml.Split(source.Text) {
		read := yaml.ParsePart(source, part, rules.ManifestOptions)
		for _, object := range rules.Manifests(rules.Manifest, read.Roots...) {
			isConfiguration := object.APIVersion == "builtin" || strings.HasPrefix(object.APIVersion, "skaffold/") || isLocalConfig(object.Root)
			return len(read.Problems) == 0 && !isConfiguration && object.Root.At("metadata", "name").Filled()
		}
	}
	return false
}
