package load

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
)

// IsManifestName reports whether a file is named as YAML.
func IsManifestName(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

// ManifestsAt returns the YAML file at a path, or those directly in the folder there.
func ManifestsAt(workspace files.Reader, name string) []string {
	entry, found := files.Find(workspace, path.Dir(name), path.Base(name))
	if !found {
		return nil
	}
	if !entry.IsFolder {
		if entry.IsRegular && IsManifestName(name) {
			return []string{name}
		}
		return nil
	}
	return ManifestsIn(workspace, name)
}

// ManifestsIn returns the YAML files directly in a folder.
func ManifestsIn(workspace files.Reader, folder string) (manifests []string) {
	entries, _ := workspace.List(folder)
	for _, entry := range entries {
		if entry.IsRegular && IsManifestName(entry.Name) {
			manifests = append(manifests, path.Join(folder, entry.Name))
		}
	}
	return manifests
}

// IsCache reports whether a folder's name is that of another tool's cache.
func IsCache(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__", ".terraform":
		return true
	}
	return false
}
