package kustomize

import (
	"errors"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file is named as one.
func IsKustomization(file string) bool {
	return slices.Contains(fileNames, file[strings.LastIndexByte(file, '/')+1:])
}

// kustomization is a parsed kustomization file, or the same settings as Flux or Argo CD give them.
type kustomization struct {
	file string
	// folder is what its paths start from.
	folder   string
	root     *syntax.Node
	problems []syntax.Problem
	// isDeployer marks the settings of Flux or Argo CD.
	isDeployer bool
}

// parseKustomization returns nil for a file that has the name but holds something else, such as Flux's Kustomization.
func parseKustomization(source *syntax.Source) *kustomization {
	read := yaml.Parse(source, yaml.Options{Kubectl: true})
	if len(read.Roots) == 0 || !read.Roots[0].Kind.IsCollection() || hasFault(read.Problems, syntax.Template) {
		return nil
	}
	root := read.Roots[0]
	respell(root, kustomizationKind.Type())
	apiVersion := textOf(root.Get("apiVersion"))
	isForeign := apiVersion != "" && !strings.HasPrefix(apiVersion, kustomizeGroup)
	if isForeign && (root.Entry("spec") != nil || !root.Get("kind").Equals("Kustomization") && !root.Get("kind").Equals("Component")) {
		return nil
	}
	return &kustomization{file: source.Path, folder: path.Dir(source.Path), root: root, problems: read.Problems}
}

func hasFault(problems []syntax.Problem, faults ...syntax.Fault) bool {
	return slices.ContainsFunc(problems, func(problem syntax.Problem) bool { return slices.Contains(faults, problem.Fault) })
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

func (k *kustomization) isComponent() bool { return k.root.Get("kind").Equals("Component") }

func (k *kustomization) isEmpty() bool {
	return !slices.ContainsFunc(k.root.Items, func(entry *syntax.Node) bool {
		return entry.Key != "apiVersion" && entry.Key != "kind" && !entry.Absent()
	})
}

// items returns those of several lists, in order.
func (k *kustomization) items(keys ...string) (all []*syntax.Node) {
	for _, key := range keys {
		all = append(all, k.root.Get(key).Elements()...)
	}
	return all
}

var kustomizations files.Memo[string, *kustomization]

// kustomizationAt returns the kustomization in a file, or nil. It is shared, and must not be changed.
func kustomizationAt(workspace files.Reader, file string) *kustomization {
	if !IsKustomization(file) {
		return nil
	}
	return kustomizations.Get(workspace, file, func(workspace files.Reader, file string) *kustomization {
		source, err := sourceAt(workspace, file)
		if err != nil {
			return nil
		}
		return parseKustomization(source)
	})
}

// sourceAt reads a file for a build.
func sourceAt(workspace files.Reader, file string) (*syntax.Source, error) {
	text, err := workspace.Read(file)
	if len(text) > syntax.MaxFileSize {
		return nil, errors.New("it is too large")
	}
	return &syntax.Source{Path: file, Text: text, Dialect: syntax.InPlace{Written: yaml.DialectOf(text)}}, err
}

// IsComponent reports whether a file holds a Component.
func IsComponent(workspace files.Reader, file string) bool {
	k := kustomizationAt(workspace, file)
	return k != nil && k.isComponent()
}

// FileIn returns the path of a folder's kustomization, or "".
func FileIn(workspace files.Reader, folder string) string {
	for _, name := range fileNames {
		if entry, found := files.Find(workspace, folder, name); found && (entry.IsRegular || entry.IsLink && !entry.IsFolder) {
			return path.Join(folder, name)
		}
	}
	return ""
}

// Above returns the kustomizations of a file's folder and of those above it, nearest first.
func Above(workspace files.Reader, file string) (found []string) {
	for folder := files.Folder(file); folder != file && strings.Contains(folder, "/"); file, folder = folder, files.Folder(folder) {
		if kustomization := FileIn(workspace, folder); kustomization != "" {
			found = append(found, kustomization)
		}
	}
	return found
}

// place is what a path in a kustomization leads to.
type place struct {
	// path has no links in it.
	path string
	kind placeKind
}

type placeKind uint8

const (
	// absent is a path that names nothing, or that some tool has yet to fill in.
	absent placeKind = iota
	remote
	outsideWorkspace
	regularFile
	directory
)

// locate follows a path from a folder. It reads only listings, unless there is a link on the way.
func locate(workspace files.Reader, folder, name string) place {
	if name == "" || isInline(name) {
		return place{}
	}
	target := path.Join(folder, name)
	if path.IsAbs(name) {
		target = path.Clean(name)
	}
	// Names are looked up from the last folder that both paths share.
	at := folder
	for !isWithin(at, target) && at != path.Dir(at) {
		at = path.Dir(at)
	}
	if !files.CanList(workspace, at) {
		return place{kind: outsideWorkspace}
	}
	kind := directory
	for step := range strings.FieldsFuncSeq(target[min(len(at), len(target)):], func(r rune) bool { return r == '/' }) {
		entry, found := files.Find(workspace, at, step)
		switch {
		case !found && isRemote(name):
			return place{kind: remote}
		case !found || !entry.IsFolder && !entry.IsRegular && !entry.IsLink:
			return place{}
		case !entry.IsFolder:
			kind = regularFile
		}
		if at = path.Join(at, step); entry.IsLink {
			resolved, err := workspace.Resolve(at)
			if err != nil {
				return place{kind: outsideWorkspace}
			}
			at = resolved
		}
	}
	return place{at, kind}
}

func isWithin(folder, file string) bool {
	rest, found := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return found && (rest == "" || rest[0] == '/')
}
