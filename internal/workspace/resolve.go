package workspace

import (
	"os"
	"path/filepath"
)

// Resolve returns a path's identity: absolute, slash-separated, with links followed.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Not joined, which would cancel ".." against a link.
		path = folder + string(filepath.Separator) + path
	}
	if isResolved(path) {
		return path, nil
	}
	resolved, err := filepath.EvalSymlinks(path)
	return filepath.ToSlash(resolved), err
}
