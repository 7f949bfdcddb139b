package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreFile is one .gitignore, linked to those of the folders above. A nil one matches nothing.
type ignoreFile struct {
	folder   string
	patterns []ignorePattern
	above    *ignoreFile
}

type ignorePattern struct {
	glob                          string
	negated, foldersOnly, hasPath bool
}

// ignoresAbove returns the .gitignore files between a folder and the root of its repository.
func (d *Disk) ignoresAbove(folder string) *ignoreFile {
	parent := path.Dir(folder)
	if parent == folder || !d.Holds(parent) {
		return nil
	}
	return d.readIgnores(parent, d.ignoresAbove(parent))
}

func (d *Disk) readIgnores(folder string, above *ignoreFile) *ignoreFile {
	text, err := d.Read(folder + "/.gitignore")
	if err != nil {
		return above
	}
	// Braces are plain characters to git.
	escapeBraces := strings.NewReplacer("{", `\{`, "}", `\}`)
	file := &ignoreFile{folder: strings.TrimSuffix(folder, "/") + "/", above: above}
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

// match reports whether git ignores the path. The last pattern that matches decides.
func (f *ignoreFile) match(full string, isFolder bool) bool {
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
