package helm

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// treatment is what Helm does with a file.
type treatment uint8

const (
	// usual is for a template that is rendered, and for a file outside any templates folder.
	usual treatment = iota
	// parsedOnly is for a template of which nothing is sent, so that only its actions can be wrong.
	parsedOnly
	// ignored is for a template that Helm does not even parse.
	ignored
)

func treatmentOf(workspace files.Reader, file string) treatment {
	if !strings.Contains(file, "/templates/") {
		return usual
	}
	chart := files.Above(workspace, file, chartFile)
	name := strings.TrimPrefix(file[len(chart):], "/")
	switch {
	case chart == "" || !strings.HasPrefix(name, "templates/"):
		return usual
	case ignoreRulesOf(workspace, chart).excludes(name):
		return ignored
	case strings.HasPrefix(path.Base(name), "_"):
		return parsedOnly
	case isLibrary(workspace, chart):
		return ignored
	case isPartial(name):
		return parsedOnly
	}
	return usual
}

func isPartial(file string) bool {
	return strings.HasPrefix(path.Base(file), "_") || path.Base(file) == "NOTES.txt"
}

func isLibrary(workspace files.Reader, chart string) bool {
	text, _ := workspace.Read(path.Join(chart, chartFile))
	if !strings.Contains(text, "library") {
		return false
	}
	roots := yaml.Parse(&syntax.Source{Text: text}, yaml.Options{}).Roots
	return len(roots) > 0 && roots[0].Get("type").Equals("library")
}
