package kustomize

import (
	"path"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// maxFolders bounds the search for kustomizations. A larger workspace is searched around each file instead.
const maxFolders = 20_000

// graph is the kustomizations beneath a folder, and what they make of other files. It never changes.
type graph struct {
	workspace files.Reader
	layers    map[string]*layer
	uses      map[string]*use
	// variables holds the names of all vars, since one may be declared anywhere in a build.
	variables map[string]bool
	// complete is false if the search gave up, which leaves the graph empty.
	complete bool
}

// layer is one kustomization.
type layer struct {
	graph  *graph
	folder string
	root   *syntax.Node
	// includers list this one as a resource or component.
	includers  []*layer
	components []*layer
	changes    func() *changeIndex
	// mentions holds the last word of each line that is, or was, an item of a list.
	mentions func() map[string]*use
}

func layerAt(workspace files.Reader, folder string) *layer {
	return graphAround(workspace, folder).layers[folder]
}

// graphAround returns the graph of the whole workspace or, if that is too large, of a folder's grandparent.
func graphAround(workspace files.Reader, folder string) *graph {
	above := []string{folder}
	for top := folder; files.Folder(top) != top; {
		top = files.Folder(top)
		if _, err := workspace.List(top); err != nil {
			break
		}
		above = append(above, top)
	}
	if g := graphBelow(workspace, above[len(above)-1]); g.complete {
		return g
	}
	return graphBelow(workspace, above[min(2, len(above)-1)])
}

type graphKey string

func graphBelow(workspace files.Reader, top string) *graph {
	return workspace.Memo(graphKey(top), func() any {
		return sync.OnceValue(func() *graph { return newGraph(workspace, top) })
	}).(func() *graph)()
}

func newGraph(workspace files.Reader, top string) *graph {
	g := &graph{workspace: workspace, layers: map[string]*layer{}, uses: map[string]*use{}, variables: map[string]bool{}}
	var layers []*layer
	queue := []string{top}
	var kustomized []string
	for i := 0; i < len(queue); i++ {
		if len(queue) > maxFolders {
			return g
		}
		entries, _ := workspace.List(queue[i])
		if nameAmong(entries) != "" {
			kustomized = append(kustomized, queue[i])
		}
		for _, entry := range entries {
			if entry.IsFolder && !entry.IsLink && !isCache(entry.Name) {
				queue = append(queue, strings.TrimSuffix(queue[i], "/")+"/"+entry.Name)
			}
		}
	}
	for _, folder := range kustomized {
		file := fileIn(workspace, folder)
		text, _ := workspace.Read(file)
		if root, _ := parseKustomization(&syntax.Source{Path: file, Text: text}); root != nil {
			l := g.newLayer(folder, root)
			g.layers[folder], layers = l, append(layers, l)
		}
	}
	for _, l := range layers {
		g.link(l)
	}
	g.complete = true
	return g
}

func (g *graph) newLayer(folder string, root *syntax.Node) *layer {
	l := &layer{graph: g, folder: folder, root: root}
	l.mentions = sync.OnceValue(l.findMentions)
	l.changes = sync.OnceValue(func() *changeIndex { return newChangeIndex(g.changesOf(l)) })
	return l
}

func isCache(name string) bool {
	return slices.Contains([]string{".git", ".cache", ".venv", ".terraform", "node_modules", "site-packages", "__pycache__"}, name)
}

// fileIn returns the path of a folder's kustomization, or "".
func fileIn(workspace files.Reader, folder string) string {
	entries, _ := workspace.List(folder)
	if name := nameAmong(entries); name != "" {
		return path.Join(folder, name)
	}
	return ""
}

func nameAmong(entries []files.Entry) string {
	for _, name := range fileNames {
		if _, found := files.Named(entries, name); found {
			return name
		}
	}
	return ""
}

// link records what a layer makes of the files and folders that it lists.
func (g *graph) link(l *layer) {
	root := l.root
	for _, variable := range root.Get("vars").Elements() {
		g.variables[textOf(variable.Get("name"))] = true
	}
	for _, item := range slices.Concat(root.Get("resources").Elements(), root.Get("bases").Elements(), root.Get("components").Elements()) {
		included := g.layers[path.Join(l.folder, item.Text)]
		if included == nil {
			u := g.useOf(l, item.Text)
			u.owners = append(u.owners, l)
			continue
		}
		if included.includers = append(included.includers, l); item.Parent.Key == "components" {
			l.components = append(l.components, included)
		}
	}
	for _, patch := range g.patchesOf(l) {
		if patch.file != "" {
			u := g.useOf(l, patch.file)
			u.targets = append(u.targets, patch.target)
		}
	}
	for _, generator := range slices.Concat(root.Get("configMapGenerator").Elements(), root.Get("secretGenerator").Elements()) {
		for _, file := range generator.Get("files").Elements() {
			// Such a file is data, even if it looks like a manifest.
			g.useOf(l, file.Text[strings.IndexByte(file.Text, '=')+1:])
		}
	}
}

func (g *graph) useOf(l *layer, name string) *use {
	file := path.Join(l.folder, name)
	if g.uses[file] == nil {
		g.uses[file] = &use{}
	}
	return g.uses[file]
}

// listedPatch is a patch in a file, named from its layer's folder, or else inline.
type listedPatch struct {
	file, text string
	target     *syntax.Node
}

func (g *graph) patchesOf(l *layer) (patches []listedPatch) {
	addEither := func(list *syntax.Node) {
		for _, item := range list.Elements() {
			if isInline(item.Text) {
				patches = append(patches, listedPatch{text: item.Text})
			} else {
				patches = append(patches, listedPatch{file: item.Text})
			}
		}
	}
	entries := slices.Concat(l.root.Get("patches").Elements(), l.root.Get("patchesJson6902").Elements())
	addEither(l.root.Get("patchesStrategicMerge"))
	for _, transformer := range g.transformersOf(l) {
		if kind := textOf(transformer.Get("kind")); kind == "PatchStrategicMergeTransformer" {
			addEither(transformer.Get("paths"))
		} else if strings.HasPrefix(kind, "Patch") {
			entries = append(entries, transformer)
		}
	}
	for _, item := range entries {
		if item.Kind == syntax.String {
			patches = append(patches, listedPatch{file: item.Text})
		} else {
			patches = append(patches, listedPatch{textOf(item.Get("path")), textOf(item.Get("patch")), item.Entry("target")})
		}
	}
	return patches
}

func (g *graph) transformersOf(l *layer) (all []*syntax.Node) {
	for _, item := range l.root.Get("transformers").Elements() {
		if isInline(item.Text) {
			all = append(all, g.documents(l, "", item.Text)...)
		} else {
			all = append(all, g.documents(l, item.Text, "")...)
		}
	}
	return all
}

// documents reads a file that a layer names or, with no name, a text.
func (g *graph) documents(l *layer, name, text string) []*syntax.Node {
	if name != "" {
		text, _ = g.workspace.Read(path.Join(l.folder, name))
	}
	return yaml.Parse(&syntax.Source{Text: text}, yaml.Options{Resolve: yaml.ResolveCore}).Roots
}
