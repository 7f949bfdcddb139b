package files

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxGlobbed bounds the folders that one pattern searches.
const maxGlobbed = 4096

// Glob returns the files and folders that a pattern names from a folder. As in a
// shell, a wildcard passes over hidden names, and "**" is any number of folders.
func Glob(workspace Reader, folder, pattern string) (found []string) {
	if path.IsAbs(pattern) {
		folder = "/"
	}
	searched := 0
	var search func(at string, steps []string)
	search = func(at string, steps []string) {
		if len(steps) == 0 {
			if _, exists := Find(workspace, path.Dir(at), path.Base(at)); exists || CanList(workspace, at) {
				found = append(found, at)
			}
			return
		}
		if !IsPattern(steps[0]) {
			search(path.Join(at, steps[0]), steps[1:])
			return
		}
		if searched++; searched > maxGlobbed {
			return
		}
		if steps[0] == "**" {
			search(at, steps[1:])
		}
		entries, _ := workspace.List(at)
		for _, entry := range entries {
			switch {
			case entry.Name[0] == '.' || entry.Name == "node_modules":
			case steps[0] != "**":
				if doublestar.MatchUnvalidated(steps[0], entry.Name) {
					search(path.Join(at, entry.Name), steps[1:])
				}
			case entry.IsFolder && !entry.IsLink:
				search(path.Join(at, entry.Name), steps)
			}
		}
	}
	search(folder, strings.Split(pattern, "/"))
	return found
}

// IsPattern reports whether a path has wildcards.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }
