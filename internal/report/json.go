package report

import (
	"bufio"
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

type jsonReport struct {
	Version   int             `json:"version"`
	Findings  []jsonFinding   `json:"findings"`
	Summary   jsonSummary     `json:"summary"`
	Unchecked []uncheckedKind `json:"unchecked"`
	Unread    []jsonUnread    `json:"unread"`
	Cluster   *jsonAdvice     `json:"cluster,omitempty"`
}

type jsonFinding struct {
	File     string        `json:"file"`
	Rule     string        `json:"rule"`
	Group    rules.Group   `json:"group"`
	Severity string        `json:"severity"`
	Message  string        `json:"message"`
	Field    string        `json:"field"`
	Template string        `json:"template,omitempty"`
	Targets  []string      `json:"targets,omitempty"`
	Start    position      `json:"start"`
	End      position      `json:"end"`
	Related  []jsonRelated `json:"related"`
	Fixes    []jsonFix     `json:"fixes"`
}

type jsonRelated struct {
	place
	Message string `json:"message"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	place
	Text string `json:"text"`
}

type jsonSummary struct {
	Files     int `json:"files"`
	Objects   int `json:"objects"`
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Baselined int `json:"baselined,omitempty"`

	KubernetesVersion string `json:"kubernetesVersion"`
}

type jsonUnread struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type uncheckedKind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Objects    int    `json:"objects"`
}

func writeJSON(out *bufio.Writer, run *engine.Run, _ Options) error {
	report := jsonReport{
		Version: 1, Findings: []jsonFinding{}, Unchecked: uncheckedKinds(run), Cluster: adviceOf(run),
		Unread: []jsonUnread{},
		Summary: jsonSummary{
			Files: len(run.Reports), Objects: run.Objects, Unchecked: run.UncheckedObjects(),
			Errors: run.Count(rules.Error), Warnings: run.Count(rules.Warning), Baselined: run.Baselined,
		},
	}
	if len(run.Releases) > 0 {
		report.Summary.KubernetesVersion = run.Releases[0].String()
	}
	for _, entry := range run.Unread {
		report.Unread = append(report.Unread, jsonUnread{entry.Path, entry.Reason})
	}
	locate := newLocator(run)
	return writeJSONList(out, report, "findings", len(run.Findings), func(i int) any { return findingInJSON(locate, run.Findings[i]) })
}

func findingInJSON(locate *locator, finding *rules.Finding) jsonFinding {
	at := locate.place(finding.Location)
	written := jsonFinding{
		File: at.File, Rule: finding.Rule.ID, Group: finding.Group, Severity: finding.Severity.String(),
		Message: finding.Message, Field: finding.Field, Template: locate.template(finding.Location), Start: at.Start, End: at.End,
		Targets: finding.Targets, Related: []jsonRelated{}, Fixes: []jsonFix{},
	}
	for _, related := range finding.Related {
		written.Related = append(written.Related, jsonRelated{locate.place(related.Location), related.Message})
	}
	for _, fix := range showableFixes(locate.run, finding) {
		edits := make([]jsonEdit, len(fix.Edits))
		for i, edit := range fix.Edits {
			edits[i] = jsonEdit{locate.place(edit.Location), edit.Text}
		}
		written.Fixes = append(written.Fixes, jsonFix{fix.Title, fix.Safe, edits})
	}
	return written
}

// uncheckedKinds returns the kinds that have no schema, commonest first.
func uncheckedKinds(run *engine.Run) []uncheckedKind {
	kinds := []uncheckedKind{}
	for name, count := range run.Unchecked {
		kinds = append(kinds, uncheckedKind{name.APIVersion, name.Kind, count})
	}
	slices.SortFunc(kinds, func(a, b uncheckedKind) int {
		return cmp.Or(b.Objects-a.Objects, strings.Compare(a.APIVersion, b.APIVersion), strings.Compare(a.Kind, b.Kind))
	})
	return kinds
}
