package kustomize

import (
	"cmp"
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

// deployedIncludes returns what the Flux and Argo CD objects of a file deploy.
func deployedIncludes(input *load.Input) (includes []load.Include) {
	for _, d := range writtenDeployments(input.Source.Path, input.Source.Text) {
		for _, folder := range d.folders(input.Files) {
			includes = append(includes, d.includes(input.Files, folder)...)
		}
	}
	return includes
}

func (d deployment) includes(workspace files.Reader, folder string) []load.Include {
	c := &includer{workspace: workspace, folder: folder}
	if !d.isBuilt(workspace, folder) {
		for _, file := range load.ManifestsIn(workspace, folder) {
			c.add(file, rules.Part, rules.Selector{})
		}
		return c.includes
	}
	for _, file := range contentsOf(workspace, folder) {
		role := rules.Built
		if kustomizationAt(workspace, file) != nil {
			role = rules.Base
		}
		c.add(file, role, rules.Selector{})
	}
	for _, component := range d.settings(folder).items("components") {
		c.source(textOf(component), rules.Part)
	}
	return c.includes
}

// builtFolders returns those of a deployment's folders that are targets. Where a variable leaves
// a choice, a folder that is the base of some kustomization is not meant to be deployed as it is.
func (d deployment) builtFolders(input *load.Input) []string {
	folders := d.folders(input.Files)
	isBase := func(folder string) bool {
		return slices.ContainsFunc(buildersOf(input, FileIn(input.Files, folder)), IsKustomization)
	}
	hasChoice := len(folders) > 1
	return slices.DeleteFunc(folders, func(folder string) bool { return !d.isBuilt(input.Files, folder) || hasChoice && isBase(folder) })
}

// isBuilt reports whether kustomize comes between a folder and the cluster. Argo CD applies a plain one as it is.
func (d deployment) isBuilt(workspace files.Reader, folder string) bool {
	return d.isFlux || FileIn(workspace, folder) != ""
}

var contents files.Memo[string, []string]

// contentsOf returns a folder's kustomization or, if it has none, what Flux lists in the one that it writes.
func contentsOf(workspace files.Reader, folder string) []string {
	return contents.Get(workspace, folder, func(workspace files.Reader, folder string) (found []string) {
		if file := FileIn(workspace, folder); kustomizationAt(workspace, file) != nil {
			return []string{file}
		}
		entries, _ := workspace.List(folder)
		if _, isChart := files.Named(entries, "Chart.yaml"); isChart {
			return nil
		}
		for _, entry := range entries {
			switch file := path.Join(folder, entry.Name); {
			case strings.HasPrefix(entry.Name, ".") || load.IsCache(entry.Name):
			case entry.IsFolder && !entry.IsLink:
				found = append(found, contentsOf(workspace, file)...)
			case entry.IsRegular && load.IsManifestName(entry.Name):
				// Whatever else lies there may be left out by a .sourceignore.
				if text, _ := workspace.Read(file); strings.Contains(text, "apiVersion") && strings.Contains(text, "metadata") {
					found = append(found, file)
				}
			}
		}
		return found
	})
}

var folderBases files.Memo[string, *built]

// baseOfFolder is baseAt for a folder that may have no kustomization.
func baseOfFolder(workspace files.Reader, folder string) *built {
	if file := FileIn(workspace, folder); kustomizationAt(workspace, file) != nil {
		return baseAt(workspace, file)
	}
	return folderBases.Get(workspace, folder, func(workspace files.Reader, folder string) *built {
		b := newBuilder(workspace)
		for _, file := range contentsOf(workspace, folder) {
			if k := kustomizationAt(workspace, file); k == nil {
				b.addManifests(file, syntax.Span{})
			} else if !k.isComponent() {
				b.addBase(baseAt(workspace, file), syntax.Span{}, nil)
			}
		}
		return b.built
	})
}

// baseWithComponents builds a deployment's folder. Flux and Argo CD write their components into the folder's own
// kustomization, whose patches may then change what those add. If so, they are taken out of the settings.
func baseWithComponents(workspace files.Reader, settings *kustomization) *built {
	own := kustomizationAt(workspace, FileIn(workspace, settings.folder))
	components := settings.items("components")
	if own == nil || own.root.Kind != syntax.Mapping || len(components) == 0 {
		return baseOfFolder(workspace, settings.folder)
	}
	list := &syntax.Node{Kind: syntax.List, Key: "components"}
	for _, item := range slices.Concat(own.items("components"), components) {
		list.Add(item.Clone())
	}
	edited := *own
	edited.root = own.root.Clone()
	put(edited.root, list)
	dropEntries(settings.root, func(key string) bool { return key == "components" })
	b := newBuilder(workspace)
	b.apply(&edited)
	return b.built
}

// build returns what a deployment makes of its folder: all of it, or the objects that keep, if set, chooses.
func (d deployment) build(workspace files.Reader, folder string, keep func(*resource) bool) *builder {
	b := newBuilder(workspace)
	at := cmp.Or(d.spec.Entry("path"), d.spec).Mention()
	settings := d.settings(folder)
	base := baseWithComponents(workspace, settings)
	b.addBase(base, at, keep)
	if keep == nil && FileIn(workspace, folder) != "" {
		b.keepInclusions(base)
	}
	b.apply(settings)
	b.finish()
	if d.isFlux {
		// One with no source has yet to be patched itself, perhaps with patches for its objects.
		b.incomplete = b.incomplete || d.spec.Get("sourceRef").Absent()
		b.addPairs(d.spec.At("commonMetadata", "labels"), builtin().labels)
		b.addPairs(d.spec.At("commonMetadata", "annotations"), builtin().annotations[:1])
		b.substitute(d.spec.At("postBuild", "substitute"))
		// Flux lifts kustomize's restriction to the folder.
		b.failures = slices.DeleteFunc(b.failures, func(f *failure) bool { return f.rule == outsideFolder })
	}
	return b
}

// deployedTargets builds what a file's objects deploy.
func deployedTargets(input *load.Input) (targets []*load.Target) {
	// Each level of parents may patch the next, and Flux deploys the very file that installs it.
	const maxParents = 3
	for _, d := range deploymentsIn(input, input.Source.Path, maxParents) {
		for _, folder := range d.builtFolders(input) {
			target := d.build(input.Files, folder, nil).target(folder)
			target.Destination, target.IsForced = d.destination(), d.spec.Get("force").True()
			targets = append(targets, target)
		}
	}
	return targets
}

// deploymentsIn returns those of a file as each build that takes them in makes them, through some levels of parents.
func deploymentsIn(input *load.Input, file string, parents int) (all []deployment) {
	text, _ := input.Files.Read(file)
	if !mayDeploy(text) {
		return nil
	}
	isOwn := func(r *resource) bool { return r.file() == file }
	collect := func(resources []*resource) {
		for _, r := range resources {
			if !isOwn(r) {
				continue
			}
			for _, d := range deploymentsOf(r.root) {
				// Several clusters often take in one object and change nothing.
				if !slices.ContainsFunc(all, func(other deployment) bool {
					return other.spec.Span.Start == d.spec.Span.Start && syntax.Equal(other.spec, d.spec)
				}) {
					all = append(all, d)
				}
			}
		}
	}
	tops, passed := topsOf(input, file)
	for _, top := range tops {
		if kustomizationAt(input.Files, top) != nil {
			collect(baseAt(input.Files, top).resources)
			continue
		}
		if parents == 0 {
			continue
		}
		for _, parent := range deploymentsIn(input, top, parents-1) {
			for _, folder := range parent.builtFolders(input) {
				if slices.ContainsFunc(contentsOf(input.Files, folder), func(content string) bool { return passed[content] }) {
					collect(parent.build(input.Files, folder, isOwn).resources)
				}
			}
		}
	}
	if len(all) == 0 {
		return writtenDeployments(file, text)
	}
	return all
}

// topsOf returns the outermost kustomizations, and the deploying files, that take in a file. Passed holds all on the way.
func topsOf(input *load.Input, file string) (tops []string, passed map[string]bool) {
	const maxTops = 16
	passed = map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0 && len(tops) < maxTops; queue = queue[1:] {
		for _, builder := range buildersOf(input, queue[0]) {
			isTop := kustomizationAt(input.Files, builder) == nil || len(buildersOf(input, builder)) == 0
			if isTop && !slices.Contains(tops, builder) {
				tops = append(tops, builder)
			} else if !isTop && !passed[builder] {
				passed[builder] = true
				queue = append(queue, builder)
			}
		}
	}
	return tops, passed
}

var fluxVariable = regexp.MustCompile(`\$?\$\{[A-Za-z_]\w*\}`)

// substitute fills in the variables that a Flux Kustomization gives itself. All others stay unknown.
func (b *builder) substitute(variables *syntax.Node) {
	if len(variables.Entries()) == 0 {
		return
	}
	b.nextLayer()
	const optOut = fluxGroup + "/substitute"
	for _, r := range b.resources {
		metadata := r.root.Get("metadata")
		if metadata.At("labels", optOut).Equals("disabled") || metadata.At("annotations", optOut).Equals("disabled") || r.id.kind == "Secret" {
			continue
		}
		r.edit().Visit(func(n *syntax.Node) {
			if n.Kind != syntax.String || !strings.Contains(n.Text, "${") {
				return
			}
			var cause *syntax.Node
			text := fluxVariable.ReplaceAllStringFunc(n.Text, func(use string) string {
				value := variables.Entry(use[2 : len(use)-1])
				if !value.Scalar() || !b.mayCopy(value, value) {
					return use
				}
				cause = value
				return value.Text
			})
			// Flux works on the text of the YAML, so anything but a plain word may take another type or shape.
			if kind, _ := yaml.ResolveCore(text); cause != nil && kind == syntax.String && plainWords.MatchString(text) {
				b.rewrite(n, text, cause)
			}
		})
		b.changed(r)
	}
}

var plainWords = regexp.MustCompile(`^[\w./][\w./:@=-]{3,}$`)
