// Package helm renders charts, and traces each value of their objects to where it was written.
// It also checks templates and values files by themselves, which reaches the branches that no values take.
//
// It fetches nothing: a dependency that is not in the workspace leaves what it defines unknown.
package helm

import (
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/substitution"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax/template"
)

// Set holds the rules on charts.
var Set = rules.Set{
	Rules:  []*rules.Rule{invalidChart, RenderFailure, unreadValue, unsetValue, versionInSelector},
	Pages:  pages,
	Checks: []rules.Check{{Kind: rules.AnyKind, Run: checkName}},
}

var (
	invalidChart      = &rules.Rule{ID: "invalid-chart", Group: rules.Structure, Severity: rules.Error}
	unreadValue       = &rules.Rule{ID: "unread-value", Group: rules.Structure, Severity: rules.Warning}
	unsetValue        = &rules.Rule{ID: "unset-value", Group: rules.Structure, Severity: rules.Warning}
	versionInSelector = &rules.Rule{ID: "version-in-selector", Group: rules.Structure, Severity: rules.Warning}
)

// RenderFailure is the rule for what stops Helm as it renders.
var RenderFailure = &rules.Rule{ID: "helm-render-failure", Group: rules.Structure, Severity: rules.Error}

//go:embed pages
var pages embed.FS

// Loader reads the files of charts.
type Loader struct{}

// Read handles a chart's metadata, values files and templates.
func (Loader) Read(input *load.Input) *rules.Unit {
	if unit := readMetadata(input); unit != nil {
		return unit
	}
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
	check := unit.Check
	unit.Check = func(p *rules.Pass) {
		check(p)
		checkActions(p, input)
		downgradeSwitchedOff(p, read)
		relocateKeysAmongItems(p)
	}
	return unit
}

// checkActions reports what Go's own parser refuses, unless the reader, which words it better, has.
func checkActions(p *rules.Pass, input *load.Input) {
	source := input.Source
	chart, name := templateOf(input.Files, source.Path)
	isSyntaxError := func(finding *rules.Finding) bool {
		return finding.Group == rules.Syntax && finding.Severity == rules.Error
	}
	if chart == "" || slices.ContainsFunc(p.Findings(), isSyntaxError) {
		return
	}
	if failure := templateWith(input.Files, chart, name, source.Text).failure; failure != nil {
		problem{rule: rules.SyntaxError, severity: rules.Error, at: failure.At, message: failure.Message, meant: failure.Meant}.reportOn(p)
	}
}

// keyAfterItems matches from the colon of a key, over the actions that print its items, to a key that is written after them.
var keyAfterItems = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^:\s*\{\{.*indent.*\}\}(?:\s*(?:\{\{.*\}\}|#.*\n))*\s*([\w.-]+:)`)
})

// relocateKeysAmongItems moves a finding from a list that an action prints to the key which is written among its items.
func relocateKeysAmongItems(p *rules.Pass) {
	for _, finding := range p.Findings() {
		if finding.Rule != structure.WrongType || finding.Location.Path != p.Source.Path {
			continue
		}
		list := finding.Location
		if found := keyAfterItems().FindStringSubmatchIndex(p.Source.Text[list.End:]); found != nil {
			finding.SeeAt(list, "the list").FormerText = p.Source.Text[list.Start:list.End]
			finding.Location, finding.Fixes = p.Source.Span(list.End+found[2], list.End+found[3]).Location(), nil
			finding.Message, _, _ = strings.Cut(finding.Message, ";")
			finding.Message += "; this key stands among its items"
		}
	}
}

// downgradeSwitchedOff makes a warning of a removed API under a condition. A target that renders it still has the error.
func downgradeSwitchedOff(p *rules.Pass, read *template.Result) {
	for _, finding := range p.Findings() {
		if finding.Rule == structure.RemovedAPI && finding.Severity == rules.Error && len(read.Conditions(finding.Location.Start)) > 0 {
			finding.Severity = rules.Warning
			finding.Message += " (if it is switched on)"
		}
	}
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
		// The folder above cannot be read when the template itself is the whole workspace.
		rest = rest[:max(cut, 1)]
		if !files.CanList(input.Files, rest) && usesHelm(text) || IsChart(input.Files, rest) {
			return true
		}
	}
	// A chart's other files reach the cluster through tpl.
	return usesHelm(text) && (input.Language == "helm" || isChartFile(input.Files, file))
}

// IsChart reports whether a folder holds a chart.
func IsChart(workspace files.Reader, folder string) bool {
	entry, found := files.Find(workspace, folder, chartFile)
	return found && (entry.IsRegular || entry.IsLink)
}

// isChartFile reports whether a file lies in a folder of a chart that Helm does not send as it is.
func isChartFile(workspace files.Reader, file string) bool {
	chart := files.Above(workspace, file, chartFile)
	return chart != "" && chart != path.Dir(file) && !strings.HasPrefix(file[len(chart):], "/crds/")
}

func usesHelm(text string) bool {
	return strings.Contains(text, ".Values") || strings.Contains(text, ".Release.") || strings.Contains(text, ".Chart.") || strings.Contains(text, `include "`)
}
