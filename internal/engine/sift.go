package engine

import (
	"slices"

	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
)

func (e *Engine) choices(path string) settings.Choices {
	if e.Settings == nil {
		return settings.Choices{}
	}
	return e.Settings(path)
}

// sift applies the ignore comments and then the settings, each of the file that a finding lies in.
func (r *Result) sift(report *Report) {
	if len(report.Findings) == 0 && r.comments == nil {
		return
	}
	broken := slices.ContainsFunc(report.Findings, func(finding *rules.Finding) bool {
		return finding.Rule == rules.SyntaxError || finding.Rule == rules.LimitExceeded
	})
	used, elsewhere := ignore.Usage{}, ignore.Usage{}
	silenced := func(finding *rules.Finding) bool {
		if finding.Location.Path == r.Path {
			return r.comments.Silences(finding, used)
		}
		return r.engine.commentsOf(finding.Location.Path).Silences(finding, elsewhere)
	}
	findings := slices.DeleteFunc(report.Findings, silenced)
	if r.comments != nil {
		findings = append(findings, slices.DeleteFunc(r.comments.Misspelt(Registry()), silenced)...)
		// A module of constants gets its findings from the programs that import it.
		if checked := report.Objects > 0 || r.claimed && !r.IsProgram(); checked && !broken && len(report.Unchecked) == 0 {
			findings = append(findings, r.comments.Unused(Registry(), used)...)
		}
	}

	report.Findings = findings[:0]
	var choices settings.Choices
	file := ""
	for _, finding := range findings {
		if finding.Location.Path != file {
			file = finding.Location.Path
			choices = r.engine.choices(file)
		}
		if graded := choices.Grade(finding); graded != nil {
			report.Findings = append(report.Findings, graded)
		}
	}
}

type commentsKey string

// commentsOf returns the ignore comments of a file that another one imports.
func (e *Engine) commentsOf(path string) *ignore.Comments {
	return e.Files.Memo(commentsKey(path), func() any {
		// A file that cannot be read has no comments.
		text, _ := e.Files.Read(path)
		return ignore.Read(path, text, syntax.LanguageOf(path, ""))
	}).(*ignore.Comments)
}
