package helm

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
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

// templateOf returns the chart whose templates folder holds a file, and the file's path from there. Otherwise both are "".
func templateOf(workspace files.Reader, file string) (chart, name string) {
	if !strings.Contains(file, "/templates/") {
		return "", ""
	}
	chart = files.Above(workspace, file, chartFile)
	name = strings.TrimPrefix(file[len(chart):], "/")
	if chart == "" || !strings.HasPrefix(name, "templates/") {
		return "", ""
	}
	return chart, name
}

// IsTemplateFile reports whether a file lies in a chart's templates folder.
func IsTemplateFile(workspace files.Reader, file string) bool {
	chart, _ := templateOf(workspace, file)
	return chart != ""
}

func treatmentOf(workspace files.Reader, file string) treatment {
	switch chart, name := templateOf(workspace, file); {
	case chart == "":
		return usual
	case ignoreRulesOf(workspace, chart).excludes(name):
		return ignored
	case strings.HasPrefix(path.Base(name), "_"):
		return parsedOnly
	case isLibrary(documentAt(workspace, path.Join(chart, chartFile)).root):
		return ignored
	case isPartial(name), isStarter(documentAt(workspace, path.Join(chart, chartFile)).root):
		return parsedOnly
	}
	return usual
}

func isPartial(file string) bool {
	return strings.HasPrefix(path.Base(file), "_") || path.Base(file) == "NOTES.txt"
}

func isLibrary(metadata *syntax.Node) bool { return metadata.Get("type").Equals("library") }

// isStarter reports whether a chart is a pattern for `helm create --starter`, which fills in the name.
func isStarter(metadata *syntax.Node) bool { return metadata.Get("name").Equals("<CHARTNAME>") }
