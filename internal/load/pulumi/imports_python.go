package pulumi

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
)

const (
	packageFile = "__init__.py"
	pythonMain  = "__main__.py"
)

var pythonManifests = []string{"requirements.txt", "pyproject.toml", "Pipfile"}

func (pythonSDK) find(workspace files.Reader, from, module string) string {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return pythonFile(workspace, path.Join(path.Dir(from), strings.Repeat("../", dots-1), relative))
	}
	first, _, _ := strings.Cut(name, ".")
	if first == "" || first == "pulumi" || first == "pulumi_kubernetes" {
		return ""
	}
	for _, folder := range slices.Concat(searchPaths.Get(workspace, path.Dir(from), searchPath), addedPaths.Get(workspace, from, addedPath)) {
		_, isModule := files.Find(workspace, folder, first+".py")
		if _, isPackage := files.Find(workspace, folder, first); !isModule && !isPackage {
			continue
		}
		if file := pythonFile(workspace, path.Join(folder, relative)); file != "" && file != from {
			return file
		}
	}
	return ""
}

var searchPaths, addedPaths files.Memo[string, []string]

// searchPath returns the folders in which a folder's files may find a module. The real ones are not known: it may be
// the program's folder, any above that is no package, or a local package that a manifest there installs.
func searchPath(workspace files.Reader, start string) (folders []string) {
	var installed []string
	for folder := range ancestors(workspace, start) {
		if !files.IsFile(workspace, path.Join(folder, packageFile)) || files.IsFile(workspace, path.Join(folder, pythonMain)) {
			folders = append(folders, folder)
		}
		for _, name := range pythonManifests {
			if text := readIfFile(workspace, path.Join(folder, name)); text != "" {
				for _, root := range append(localRequirements(workspace, folder, text), folder) {
					installed = append(installed, path.Join(root, "src"), root)
				}
			}
		}
	}
	return append(folders, installed...)
}

var (
	// localRequirement matches a relative path that stands for a package, in any of the manifests.
	localRequirement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^(?:-e|--editable)[ \t]+|\b(?:path|from)[ \t]*=[ \t]*["']|file:(?://\$\{\w+\}/)?)([\w./-]+)|^(\.[\w./-]*)`)
	})
	workspaceMembers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^members[ \t]*=[ \t]*\[([^\]]*)`) })
	quotedPath       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']([\w./*-]+)["']`) })
)

func localRequirements(workspace files.Reader, folder, manifest string) (roots []string) {
	for _, match := range localRequirement().FindAllStringSubmatch(manifest, -1) {
		roots = append(roots, files.PathFrom(folder, match[1]+match[2]))
	}
	for _, member := range quotedPath().FindAllStringSubmatch(workspaceMembers().FindString(manifest), -1) {
		roots = append(roots, files.Glob(workspace, folder, member[1])...)
	}
	return roots
}

// addedPath returns the folders that a file adds to sys.path, taking the strings of each such line as a path from its own.
func addedPath(workspace files.Reader, file string) (folders []string) {
	text, _ := workspace.Read(file)
	for _, after := range strings.Split(text, "sys.path.")[1:] {
		line, _, _ := strings.Cut(after, "\n")
		folder := path.Dir(file)
		for _, part := range quotedPath().FindAllStringSubmatch(line, -1) {
			folder = path.Join(folder, part[1])
		}
		folders = append(folders, folder)
	}
	return folders
}

// pythonFile returns the file of a module or package. That of a package need not exist.
func pythonFile(reader files.Reader, base string) string {
	if files.IsFile(reader, base+".py") {
		return base + ".py"
	}
	entries, _ := reader.List(base)
	if slices.ContainsFunc(entries, func(entry files.Entry) bool { return strings.HasSuffix(entry.Name, ".py") }) {
		return path.Join(base, packageFile)
	}
	return ""
}
