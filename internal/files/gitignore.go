package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IgnoreFile is one .gitignore, linked to those of the folders above. A nil one matches nothing.
type IgnoreFile struct {
	folder   string
	patterns []ignorePattern
	above    *IgnoreFile
}

type ignorePattern struct {
	glob                          string
	negated, foldersOnly, hasPath bool
}

// IsIgnored reports whether git ignores a file, which need not exist, or a folder above it.
func IsIgnored(workspace Reader, file string) bool {
	top := Above(workspace, file, ".gitignore")
	if top == "" {
		return false
	}
	var ignores *IgnoreFile
	for _, folder := range slices.Backward(FoldersAbove(workspace, top+"/.gitignore")) {
		text, _ := workspace.Read(path.Join(folder, ".gitignore"))
		ignores = ParseIgnores(text, folder, ignores)
	}
	for name := file; len(name) > len(top); name = Folder(name) {
		if ignores.Match(name, name != file) {
			return true
		}
	}
	return false
}

// ParseIgnores reads the .gitignore of a folder.
func ParseIgnores(text, folder string, above *IgnoreFile) *IgnoreFile {
	// Braces are plain characters to git.
	escapeBraces := strings.NewReplacer("{", `\{`, "}", `\}`)
	file := &IgnoreFile{folder: strings.TrimSuffix(folder, "/") + "/", above: above}
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \r\n"); line == "" || line[0] == '#' {
			continue
		}
		var pattern ignorePattern
		line, pattern.negated = strings.CutPrefix(line, "!")
		line, pattern.foldersOnly = strings.CutSuffix(line, "/")
		pattern.hasPath = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			// To git, "a/**" is what lies inside a, and not a itself.
			line += "/*"
		}
		pattern.glob = escapeBraces.Replace(strings.TrimPrefix(line, "/"))
		file.patterns = append(file.patterns, pattern)
	}
	return file
}

// Match reports whether git ignores the path. The last pattern that matches decides.
func (f *IgnoreFile) Match(full string, isFolder bool) bool {
	for ; f != nil; f = f.above {
		for _, pattern := range slices.Backward(f.patterns) {
			subject := path.Base(full)
			if pattern.hasPath {
				subject = strings.TrimPrefix(full, f.folder)
			}
			if (isFolder || !pattern.foldersOnly) && doublestar.MatchUnvalidated(pattern.glob, subject) {
				return !pattern.negated
			}
		}
	}
	return false
}
