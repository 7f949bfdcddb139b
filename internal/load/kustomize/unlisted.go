package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// addUnlisted includes the files near a kustomization that it does not list. They are often commented out of its lists.
func (c *includer) addUnlisted(k *kustomization) {
	listed := make(map[string]bool, len(c.includes))
	for _, include := range c.includes {
		listed[include.Path] = true
	}
	mentions := k.mentions()
	for name, role := range mentions {
		if file := path.Join(k.folder, name); load.IsManifestName(name) && !listed[file] && !IsKustomization(file) {
			c.file(name, role, rules.Selector{})
		}
	}
	// The subfolders of a repository's top may hold anything, such as examples to apply as they are.
	maxDepth := 3
	if _, isTop := files.Find(c.workspace, k.folder, ".git"); isTop {
		maxDepth = 0
	}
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
			role := rules.Unlisted
			if strings.Contains(strings.ReplaceAll(strings.ToLower(file[len(k.folder):]), "dispatch", ""), "patch") {
				role = rules.UnlistedPatch
			}
			c.add(file, role, rules.Selector{})
		}
	}
	visit(k.folder, 0)
}

// isNamedPatch reports whether a file's name, or its folder's, says that it is a patch.
func isNamedPatch(file string) bool {
	folder, name := path.Split(file)
	if strings.HasSuffix(folder, "/patches/") {
		return true
	}
	isSeparator := func(r rune) bool { return r < 'a' || r > 'z' }
	return strings.Contains(name, "patch") && slices.Contains(strings.FieldsFunc(name, isSeparator), "patch")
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

// allowForUnlistedPatch makes a warning of a missing field if the object has the name of one beside it that a kustomization builds.
func allowForUnlistedPatch(p *rules.Pass) {
	if p.InTarget() || p.Object.Origin != rules.Manifest {
		return
	}
	missing := p.MissingFields()
	if len(missing) == 0 || p.Index() == nil {
		return
	}
	const maxNeighbours = 64
	group, _ := schema.SplitAPIVersion(p.Object.APIVersion)
	name := p.Object.Root.At("metadata", "name")
	for _, other := range p.Index().OfType(index.Type{Group: group, Kind: p.Object.Kind}, "", p.Source.Path, maxNeighbours) {
		if !other.Built || !name.Equals(other.Name) || !index.Together(other.Path, p.Source.Path) {
			continue
		}
		for _, finding := range missing {
			finding.Message += " (unless this is a patch, which nothing lists)"
			finding.As(rules.Warning).SeeAt(other.Locate(other.NameAt), "the object of that name")
		}
		return
	}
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
