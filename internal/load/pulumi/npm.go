package pulumi

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const npmManifest = "package.json"

// npmPackage is what a folder's package.json says. One that does not parse says nothing.
type npmPackage struct {
	Name, Main, Source            string
	Exports, Workspaces           any
	Imports                       map[string]any
	Dependencies, DevDependencies map[string]string
}

var npmPackages files.Memo[string, *npmPackage]

func npmPackageAt(workspace files.Reader, folder string) *npmPackage {
	return npmPackages.Get(workspace, folder, func(workspace files.Reader, folder string) *npmPackage {
		var manifest npmPackage
		// A field of another type is left out, and the rest still read.
		_ = json.Unmarshal([]byte(readIfFile(workspace, path.Join(folder, npmManifest))), &manifest)
		return &manifest
	})
}

// findInPackages returns the file that a "#" import, or a package of the same workspace, leads to, or "".
func findInPackages(workspace files.Reader, from, module string) string {
	own := files.Above(workspace, from, npmManifest)
	if own == "" {
		return ""
	}
	if strings.HasPrefix(module, "#") {
		return firstSource(workspace, own, mapped(npmPackageAt(workspace, own).Imports, module))
	}
	parts := strings.SplitAfter(module, "/")
	length := 1
	if strings.HasPrefix(module, "@") {
		length = min(2, len(parts))
	}
	name, rest := strings.TrimSuffix(strings.Join(parts[:length], ""), "/"), strings.Join(parts[length:], "")
	for folder := own; folder != ""; folder = files.Above(workspace, folder, npmManifest, pnpmWorkspace) {
		if found := localPackages.Get(workspace, folder, findLocalPackages)[name]; found != "" {
			return packageEntry(workspace, found, strings.TrimSuffix("./"+rest, "/"))
		}
	}
	return ""
}

const pnpmWorkspace = "pnpm-workspace.yaml"

var localPackages files.Memo[string, map[string]string]

// findLocalPackages returns, by name, the folders of a workspace's members and of dependencies on a path.
func findLocalPackages(workspace files.Reader, folder string) map[string]string {
	manifest, found := npmPackageAt(workspace, folder), map[string]string{}
	patterns := manifest.Workspaces
	if object, isObject := patterns.(map[string]any); isObject {
		patterns = object["packages"]
	}
	source := &syntax.Source{Text: readIfFile(workspace, path.Join(folder, pnpmWorkspace))}
	for _, root := range yaml.Parse(source, yaml.Options{}).Roots {
		patterns = root.Get("packages").Value()
	}
	for _, pattern := range targetsOf(patterns) {
		for _, member := range files.Glob(workspace, folder, pattern) {
			if name := npmPackageAt(workspace, member).Name; name != "" && found[name] == "" {
				found[name] = member
			}
		}
	}
	for _, section := range []map[string]string{manifest.DevDependencies, manifest.Dependencies} {
		for name, version := range section {
			protocol, relative, _ := strings.Cut(version, ":")
			if strings.HasPrefix(version, ".") {
				found[name] = files.PathFrom(folder, version)
			} else if protocol == "file" || protocol == "link" || protocol == "portal" {
				found[name] = files.PathFrom(folder, relative)
			}
		}
	}
	if manifest.Exports != nil {
		found[manifest.Name] = folder
	}
	return found
}

// packageEntry returns the source file of a package's subpath, which is "." for the package itself, or "".
func packageEntry(workspace files.Reader, folder, subpath string) string {
	manifest := npmPackageAt(workspace, folder)
	exports, _ := manifest.Exports.(map[string]any)
	targets := mapped(exports, subpath)
	if subpath == "." {
		targets = slices.Concat(targets, targetsOf(manifest.Exports), []string{manifest.Source, manifest.Main, "index"})
	}
	return firstSource(workspace, folder, append(targets, subpath))
}

// mapped returns the targets that a table of exports or imports has for a name.
func mapped(table map[string]any, name string) (targets []string) {
	patterns := aliases{paths: map[string][]string{}}
	for pattern, target := range table {
		patterns.paths[pattern] = targetsOf(target)
	}
	return patterns.targets(name)
}

// targetsOf returns the paths in a string, a list, or a table of conditions.
func targetsOf(target any) (paths []string) {
	switch target := target.(type) {
	case string:
		return []string{target}
	case []any:
		for _, item := range target {
			paths = append(paths, targetsOf(item)...)
		}
	case map[string]any:
		for _, condition := range []string{"source", "node", "import", "require", "default", "types"} {
			paths = append(paths, targetsOf(target[condition])...)
		}
	}
	return paths
}

func firstSource(workspace files.Reader, folder string, targets []string) string {
	for _, target := range targets {
		if file := sourceOf(workspace, folder, target); target != "" && file != "" {
			return file
		}
	}
	return ""
}

// sourceOf returns the file that a path names from a package's folder. For one that a compiler writes, it returns the source.
func sourceOf(workspace files.Reader, folder, target string) string {
	target = path.Clean(strings.TrimSuffix(target, ".d.ts"))
	written := typeScriptFile(workspace, folder, target)
	isTypeScript := func(file string) bool { return strings.Contains(path.Ext(file), "ts") }
	if isTypeScript(written) {
		return written
	}
	// The output lies one or two folders down, as in dist/cjs.
	for rest, depth, more := target, 0, true; more && depth <= 2; depth++ {
		for _, root := range []string{"src", "lib", "."} {
			if file := typeScriptFile(workspace, path.Join(folder, root), rest); isTypeScript(file) {
				return file
			}
		}
		_, rest, more = strings.Cut(rest, "/")
	}
	return written
}
