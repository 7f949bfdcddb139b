package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const (
	fluxGroup = "kustomize.toolkit.fluxcd.io"
	argoGroup = "argoproj.io"
	// fluxSelf is the name that Flux gives the source which it is installed from.
	fluxSelf = "flux-system"
)

// deployment is a Flux Kustomization, or one source of an Argo CD Application.
type deployment struct {
	// spec holds the path.
	spec   *syntax.Node
	isFlux bool
	// file is the one that the object is written in.
	file string
}

// mayDeploy is asked of every file at each keystroke. A search that starts with a rare letter is several times as fast.
func mayDeploy(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	return has("xcd.io/") && has(fluxGroup+"/") || has("URL") && has("repoURL") && has(argoGroup+"/")
}

// deploymentsOf returns the deployments that an object declares.
func deploymentsOf(root *syntax.Node) (all []deployment) {
	kind, spec := root.Get("kind"), root.Get("spec")
	isFlux := kind.Equals("Kustomization") && strings.HasPrefix(textOf(root.Get("apiVersion")), fluxGroup+"/")
	isArgo := kind.Equals("Application") && strings.HasPrefix(textOf(root.Get("apiVersion")), argoGroup+"/")
	if !isFlux && !isArgo || !spec.Present() || root.Span.Source == nil {
		return nil
	}
	if isFlux {
		return []deployment{{spec, true, root.Span.Source.Path}}
	}
	sources := spec.Get("sources").Elements()
	if len(sources) == 0 {
		sources = []*syntax.Node{spec.Get("source")}
	}
	for _, source := range sources {
		if source.Get("path").Filled() && source.Get("plugin").Absent() {
			all = append(all, deployment{source, false, root.Span.Source.Path})
		}
	}
	return all
}

// writtenDeployments returns the deployments in a file, as it is written.
func writtenDeployments(file, text string) (all []deployment) {
	if !mayDeploy(text) || syntax.LanguageOf(file, "") != syntax.YAML {
		return nil
	}
	source := &syntax.Source{Path: file, Text: text, Dialect: syntax.InPlace{Written: yaml.DialectOf(text)}}
	for _, part := range yaml.Split(text) {
		// Flux's own manifests are large, and mention its group only in CRDs.
		document := text[part.Start:part.End]
		if !mayDeploy(document) || strings.Contains(document, "openAPIV3Schema") {
			continue
		}
		read := yaml.ParsePart(source, part, rules.ManifestOptions)
		if hasFault(read.Problems, syntax.Malformed, syntax.Template) {
			continue
		}
		for _, object := range rules.Manifests(rules.Manifest, read.Roots...) {
			all = append(all, deploymentsOf(object.Root)...)
		}
	}
	return all
}

var anyVariable = regexp.MustCompile(`\$\{[^}]*\}`)

// steps returns the names in the path, with "*" for each variable, or false if it is a template.
func (d deployment) steps() ([]string, bool) {
	written, known := d.spec.Get("path").StrOr("")
	written = anyVariable.ReplaceAllString(written, "*")
	if !known || strings.ContainsAny(written, "${[") {
		return nil, false
	}
	return strings.FieldsFunc(path.Clean("/"+written), func(r rune) bool { return r == '/' }), true
}

func isWildcard(step string) bool { return strings.Contains(step, "*") }

// folders returns what the path leads to in this repository: with variables in it, all that it may lead to.
func (d deployment) folders(workspace files.Reader) []string {
	steps, known := d.steps()
	if !known || d.isFlux && d.spec.At("sourceRef", "kind").Equals("Bucket") {
		return nil
	}
	fixed := steps
	if first := slices.IndexFunc(steps, isWildcard); first >= 0 {
		fixed = steps[:first]
	}
	found, count := followFromRoot(workspace, d.file, fixed)
	if count < len(fixed) || found == "" || d.mayMeanOtherRepository(workspace, found, count) {
		return nil
	}
	folders := []string{found}
	for _, step := range steps[count:] {
		folders = matchingIn(workspace, folders, step)
	}
	return folders
}

// mayMeanOtherRepository reports whether a path of some steps, which leads to a folder here, is too short to prove that it is meant to.
// Other repositories have a top, and folders such as "deploy", too.
func (d deployment) mayMeanOtherRepository(workspace files.Reader, found string, steps int) bool {
	if steps > 1 || d.namesThisRepository(workspace) {
		return false
	}
	top := files.Above(workspace, found, ".git")
	return steps == 0 || d.namesOtherRepository(workspace) || top != "" && top != path.Dir(found)
}

// matchingIn returns the subfolders whose names match a pattern.
func matchingIn(workspace files.Reader, folders []string, pattern string) (found []string) {
	for _, folder := range folders {
		entries, _ := workspace.List(folder)
		for _, entry := range entries {
			if matches, _ := path.Match(pattern, entry.Name); matches && entry.IsFolder && !entry.IsLink && !load.IsCache(entry.Name) {
				found = append(found, path.Join(folder, entry.Name))
			}
		}
	}
	return found
}

// followFromRoot follows as many steps as it can from the top of a file's repository. The workspace
// may hold several, so each folder above the file is tried, the outermost first.
func followFromRoot(workspace files.Reader, file string, steps []string) (folder string, count int) {
	for _, top := range slices.Backward(files.FoldersAbove(workspace, file)) {
		reached, followed := top, 0
		for ; followed < len(steps); followed++ {
			next := locate(workspace, reached, steps[followed])
			if next.kind != directory {
				break
			}
			reached = next.path
		}
		if folder == "" || followed > count {
			folder, count = reached, followed
		}
		if count == len(steps) {
			break
		}
	}
	return folder, count
}

// address returns the URL of the source, if the file gives it.
func (d deployment) address(workspace files.Reader) string {
	if !d.isFlux {
		return textOf(d.spec.Get("repoURL"))
	}
	source, err := sourceAt(workspace, d.file)
	if err != nil || !strings.Contains(source.Text, "url:") {
		return ""
	}
	wanted := d.spec.Get("sourceRef")
	for _, root := range yaml.Parse(source, yaml.Options{}).Roots {
		if named := idOf(root); wanted.Get("kind").Equals(named.kind) && wanted.Get("name").Equals(named.name) {
			return textOf(root.At("spec", "url"))
		}
	}
	return ""
}

func (d deployment) namesThisRepository(workspace files.Reader) bool {
	if d.isFlux && d.spec.At("sourceRef", "name").Equals(fluxSelf) {
		return true
	}
	isOwn, _ := files.IsRemote(workspace, d.file, d.address(workspace))
	return isOwn
}

func (d deployment) namesOtherRepository(workspace files.Reader) bool {
	_, isKnown := files.IsRemote(workspace, d.file, d.address(workspace))
	return isKnown && !d.namesThisRepository(workspace)
}

// destination returns an Application's destination, or "".
func (d deployment) destination() string {
	for holder := d.spec.Parent; holder != nil && !d.isFlux; holder = holder.Parent {
		if to := holder.Entry("destination"); to != nil {
			return textOf(to.Get("server")) + " " + textOf(to.Get("name")) + " " + textOf(to.Get("namespace"))
		}
	}
	return ""
}

// settings returns what the deployment adds to its folder, as a kustomization.
func (d deployment) settings(folder string) *kustomization {
	root := &syntax.Node{Kind: syntax.Mapping, Span: d.spec.Span, KeySpan: d.spec.KeySpan}
	take := func(node *syntax.Node, key string) {
		if node.Present() {
			entry := node.Clone()
			entry.Key = key
			root.Add(entry)
		}
	}
	options := d.spec
	if !d.isFlux {
		options = d.spec.Get("kustomize")
		for _, key := range [...]string{"namespace", "commonLabels", "commonAnnotations"} {
			take(options.Get(key), key)
		}
		take(argoImages(options.Get("images")), "images")
	} else {
		take(options.Get("targetNamespace"), "namespace")
		for _, key := range [...]string{"images", "patchesJson6902"} {
			take(options.Get(key), key)
		}
	}
	for _, key := range [...]string{"namePrefix", "nameSuffix", "patches", "components"} {
		take(options.Get(key), key)
	}
	return &kustomization{file: d.file, folder: folder, root: root, isDeployer: true}
}

// argoImages turns a list of "name=newName:tag" into kustomize's entries.
func argoImages(list *syntax.Node) *syntax.Node {
	entries := &syntax.Node{Kind: syntax.List}
	for _, item := range list.Elements() {
		name, replacement, renames := strings.Cut(item.Text, "=")
		if !renames {
			name, replacement = splitImage(item.Text).name, item.Text
		}
		parts, entry := splitImage(replacement), &syntax.Node{Kind: syntax.Mapping, Span: item.Span}
		for _, field := range [...][2]string{{"name", name}, {"newName", parts.name}, {"newTag", parts.tag}, {"digest", parts.digest}} {
			entry.Add(&syntax.Node{Kind: syntax.String, Key: field[0], Text: field[1], Span: item.Span, Extra: &syntax.Extra{Dialect: syntax.ReadOnly{}}})
		}
		entries.Add(entry)
	}
	return entries
}
