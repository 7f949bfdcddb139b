// Package helm reads the templates and values files of charts.
//
// It renders nothing, and follows no dependency that is not unpacked in the workspace.
package helm

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/substitution"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax/template"
)

// Set holds the check of names. It has no rules of its own.
var Set = rules.Set{Checks: []rules.Check{{Kind: rules.AnyKind, Run: checkName}}}

// Loader reads the files of charts.
type Loader struct{ load.Declining }

// Read claims a chart's values files and templates.
func (Loader) Read(input *load.Input) *rules.Unit {
	if unit := readValues(input); unit != nil {
		return unit
	}
	return readTemplate(input)
}

const chartFile = "Chart.yaml"

func readTemplate(input *load.Input) *rules.Unit {
	treatment := treatmentOf(input.Files, input.Source.Path)
	if treatment == ignored {
		return &rules.Unit{}
	}
	if treatment != parsedOnly && !isTemplate(input) {
		return nil
	}
	read := template.Parse(input.Source, template.Go, rules.ManifestOptions)
	if treatment == parsedOnly || isPartial(input.Source.Path) {
		read.Roots = nil
	}
	unit := substitution.NewUnit(input, read)
	// Outside the templates folder, only a manifest is sure to be rendered whole: values hold actions in their strings.
	if len(unit.Objects) == 0 && !strings.Contains(input.Source.Path, "/templates/") && input.Language != "helm" {
		return nil
	}
	return unit
}

func isTemplate(input *load.Input) bool {
	file, text := input.Source.Path, input.Source.Text
	// A chart's plain manifests are read as such, which finds their syntax errors and keeps typing incremental.
	if !strings.Contains(text, "{{") || !substitution.IsYAML(input) {
		return false
	}
	if input.Language == "helm" && strings.Contains(file, "/templates/") {
		return true
	}
	for rest := file; ; {
		cut := strings.LastIndex(rest, "/templates/")
		if cut < 0 {
			break
		}
		// The folder above is out of sight when the template itself is the whole workspace.
		rest = rest[:max(cut, 1)]
		if !files.CanList(input.Files, rest) && usesHelm(text) || isChart(input.Files, rest) {
			return true
		}
	}
	// A chart's other files reach the cluster through tpl.
	return usesHelm(text) && (input.Language == "helm" || isChartFile(input.Files, file))
}

func isChart(workspace files.Reader, folder string) bool {
	_, found := files.Find(workspace, folder, chartFile)
	return found
}

// isChartFile reports whether a file lies in a folder of a chart that Helm does not send as it is.
func isChartFile(workspace files.Reader, file string) bool {
	chart := files.Above(workspace, file, chartFile)
	return chart != "" && chart != path.Dir(file) && !strings.HasPrefix(file[len(chart):], "/crds/")
}

func usesHelm(text string) bool {
	return strings.Contains(text, ".Values") || strings.Contains(text, ".Release.") || strings.Contains(text, ".Chart.") || strings.Contains(text, `include "`)
}
