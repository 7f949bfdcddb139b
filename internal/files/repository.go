package files

import (
	"path"
	"strings"
)

// FoldersAbove returns those of a file's repository, or else of the workspace, nearest first.
func FoldersAbove(workspace Reader, file string) (folders []string) {
	for folder := path.Dir(file); CanList(workspace, folder); folder = path.Dir(folder) {
		folders = append(folders, folder)
		if _, isTop := Find(workspace, folder, ".git"); isTop || folder == path.Dir(folder) {
			break
		}
	}
	return folders
}

// IsRemote reports whether an address is that of a file's own repository, and whether that can be told.
// It goes by the last name of each, which a fork or a mirror keeps too.
func IsRemote(workspace Reader, file, address string) (isOwn, isKnown bool) {
	folders := FoldersAbove(workspace, file)
	if len(folders) == 0 || address == "" {
		return false, false
	}
	name := func(address string) string {
		return strings.ToLower(strings.TrimSuffix(path.Base(strings.TrimSpace(address)), ".git"))
	}
	config, _ := workspace.Read(path.Join(folders[len(folders)-1], ".git/config"))
	for line := range strings.Lines(config) {
		if key, remote, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "url" && name(remote) == name(address) {
			return true, true
		}
	}
	return false, strings.Contains(config, "[remote")
}
