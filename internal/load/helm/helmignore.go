package helm

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
)

// ignoreRules are the patterns of a .helmignore file. They only resemble git's.
type ignoreRules []string

func ignoreRulesOf(workspace files.Reader, chart string) ignoreRules {
	text := ""
	if _, found := files.Find(workspace, chart, ".helmignore"); found {
		text, _ = workspace.Read(path.Join(chart, ".helmignore"))
	}
	return parseIgnoreRules(text)
}

func parseIgnoreRules(text string) (patterns ignoreRules) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	return append(patterns, "templates/.?*")
}

// excludes reports whether Helm leaves out a file, which is named from the chart's folder.
func (r ignoreRules) excludes(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if r.matches(folder, true) {
			return true
		}
	}
	return r.matches(name, false)
}

func (r ignoreRules) matches(name string, isFolder bool) bool {
	for _, pattern := range r {
		pattern, negated := strings.CutPrefix(pattern, "!")
		pattern, foldersOnly := strings.CutSuffix(pattern, "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matched, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject)
		// A negated pattern brings nothing back: it excludes all that it does not match.
		if (matched && (isFolder || !foldersOnly)) != negated {
			return true
		}
	}
	return false
}
