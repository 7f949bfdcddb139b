package report

import (
	"bufio"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bufio.Writer, run *engine.Run, options Options) error {
	ids, locate := fingerprints(run, options), newLocator(run)
	return writeJSONList(out, []gitlabIssue{}, "", len(run.Findings), func(i int) any {
		finding := run.Findings[i]
		issue, at := gitlabIssue{}, locate.place(finding.Location)
		issue.Description, issue.CheckName, issue.Fingerprint = withoutControls(locate.message(finding)), finding.Rule.ID, ids[i]
		issue.Severity = [...]string{rules.Error: "major", rules.Warning: "minor", rules.Info: "info", rules.Hint: "info"}[finding.Severity]
		issue.Location.Path, _ = options.inRepository(finding.Location.Path)
		issue.Location.Lines.Begin, issue.Location.Lines.End = at.Start.Line, at.End.Line
		return issue
	})
}
