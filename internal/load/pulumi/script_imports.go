package pulumi

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// Import finds a module among the workspace's files. Pulumi's libraries get names such as @kubernetes in both languages.
func (h *host) Import(from *script.File, module string) (*script.File, []string) {
	var file string
	var library []string
	if h.Language == syntax.Python {
		file, library = h.findPython(from.Source.Path, module), pythonLibrary(module)
	} else {
		file, library = h.findTypeScript(from.Source.Path, module), typeScriptLibrary(module)
	}
	if file == "" {
		return nil, library
	}
	parsed := modules.Get(h.files, moduleKey{file, h.Language}, parseModule)
	if parsed == nil {
		return nil, []string{generatedLibrary}
	}
	return parsed, nil
}

type moduleKey struct {
	file     string
	language syntax.Language
}

var modules files.Memo[moduleKey, *script.File]

// parseModule returns nil for a module that is generated, or cannot be read.
func parseModule(workspace files.Reader, key moduleKey) *script.File {
	text, err := workspace.Read(key.file)
	if isGenerated(text) || err != nil && path.Base(key.file) != packageFile || len(text) > syntax.MaxFileSize {
		return nil
	}
	return parseScript(key.language, &syntax.Source{Path: key.file, Text: text})
}

// generatedLibrary stands for any SDK that is generated into the workspace.
const generatedLibrary = "@generated"

func typeScriptLibrary(module string) []string {
	parts := strings.Split(strings.TrimSuffix(module, ".js"), "/")
	switch {
	case strings.HasPrefix(module, "."):
		return nil
	case len(parts) > 1 && (parts[0] == "@pulumi" || parts[0] == "@pulumiverse"):
		return append([]string{"@" + parts[1]}, parts[2:]...)
	}
	return []string{"npm:" + module}
}

func pythonLibrary(module string) []string {
	parts := strings.Split(module, ".")
	if parts[0] == "" {
		return nil
	}
	for _, prefix := range []string{"pulumi_", "pulumiverse_"} {
		if name, found := strings.CutPrefix(parts[0], prefix); found {
			parts[0] = "@" + name
		}
	}
	if parts[0] == "pulumi" {
		parts[0] = "@pulumi"
	}
	return parts
}

// findTypeScript returns the file that a relative import or an alias leads to, or "".
func (h *host) findTypeScript(from, module string) string {
	if strings.HasPrefix(module, ".") {
		return typeScriptFile(h.files, path.Dir(from), module)
	}
	// An alias for one of Pulumi's packages leads to an SDK, which is known better by its name.
	if strings.HasPrefix(typeScriptLibrary(module)[0], "@") {
		return ""
	}
	return aliasesFor(h.files, from).resolve(h.files, module)
}

// typeScriptFile returns the file that a path names from a folder, or "".
func typeScriptFile(reader files.Reader, folder, name string) string {
	base := resolvePath(folder, name)
	stems := []string{path.Join(base, "index")}
	// A name such as ".." or "./lib/" is a folder, even if a file is named alike.
	if last := name[strings.LastIndexByte(name, '/')+1:]; last != "" && last != "." && last != ".." {
		// An import may name the compiled file.
		stems = slices.Insert(stems, 0, strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, ".js"), ".mjs"), ".cjs"))
	}
	for _, stem := range stems {
		for _, extension := range []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs", ""} {
			if _, isScript := scriptLanguage(stem+extension, ""); isScript && isFile(reader, stem+extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// resolvePath returns the path that a name has from a folder.
func resolvePath(folder, name string) string {
	// On Windows an absolute path starts with its drive.
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

const packageFile = "__init__.py"

func (h *host) findPython(from, module string) string {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return pythonFile(h.files, path.Join(path.Dir(from), strings.Repeat("../", dots-1), relative))
	}
	if first, _, _ := strings.Cut(name, "."); first == "" || first == "pulumi" || first == "pulumi_kubernetes" {
		return ""
	}
	// The search path is not known: it may be the program's folder, or any above that is no package.
	for folder := range ancestors(h.files, path.Dir(from)) {
		if isFile(h.files, path.Join(folder, packageFile)) && !isFile(h.files, path.Join(folder, "__main__.py")) {
			continue
		}
		if file := pythonFile(h.files, path.Join(folder, relative)); file != "" && file != from {
			return file
		}
	}
	return ""
}

// pythonFile returns the file of a module or package. That of a package need not exist.
func pythonFile(reader files.Reader, base string) string {
	if isFile(reader, base+".py") {
		return base + ".py"
	}
	entries, _ := reader.List(base)
	if slices.ContainsFunc(entries, func(entry files.Entry) bool { return strings.HasSuffix(entry.Name, ".py") }) {
		return path.Join(base, packageFile)
	}
	return ""
}

// Exports answers for "from pulumi_kubernetes… import *".
func (h *host) Exports(library []string, name string) bool {
	if library[0] != "@kubernetes" {
		return false
	}
	if len(library) == 1 {
		return name == "Provider" || h.groupOf(name) != ""
	}
	group := h.groupOf(library[1])
	if len(library) != 3 || group == "" {
		return false
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "Dict"), "Args"), "Patch")
	apiVersion := strings.TrimPrefix(group+"/"+library[2], "core/")
	return h.catalog.Kind(apiVersion, name) != nil || h.catalog.Type(library[1]+"/"+library[2]+"."+name) != nil
}
