package engine

import (
	"slices"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// filter applies a file's ignore comments and then its settings to all the findings that stand in it.
func (l *Ledger) filter(path string, findings []*rules.Finding) []*rules.Finding {
	own := l.reports[path]
	if len(findings) == 0 && !own.mayHaveFindings() {
		return nil
	}
	comments, used := l.commentsOf(path), ignore.Usage{}
	isSilenced := func(finding *rules.Finding) bool { return comments.Silences(finding, used) }
	findings = slices.DeleteFunc(findings, isSilenced)
	if own != nil && comments != nil {
		findings = append(findings, slices.DeleteFunc(comments.Misspelt(Registry()), isSilenced)...)
		if own.complete {
			findings = append(findings, comments.Unused(Registry(), used)...)
		}
	}
	choices := l.settings(path)
	var graded []*rules.Finding
	for _, finding := range findings {
		if finding = choices.Grade(finding); finding != nil {
			graded = append(graded, finding)
		}
	}
	return rules.Distinct(graded)
}

// Filter is the ledger's FilterFunc. It is the only method that may be called concurrently.
func (l *Ledger) Filter(findings []*rules.Finding) (kept []*rules.Finding) {
	for _, finding := range findings {
		path := finding.Location.Path
		if l.commentsOf(path).Silences(finding, ignore.Usage{}) {
			continue
		}
		if graded := l.settings(path).Grade(finding); graded != nil {
			kept = append(kept, graded)
		}
	}
	return kept
}

var commentsByFile files.Memo[string, *ignore.Comments]

func (l *Ledger) commentsOf(path string) *ignore.Comments {
	if own := l.reports[path]; own != nil {
		return own.comments
	}
	return commentsByFile.Get(l.known.Files, path, func(workspace files.Reader, path string) *ignore.Comments {
		// A file that cannot be read has no comments.
		text, _ := workspace.Read(path)
		return ignore.Read(path, text, syntax.LanguageOf(path, ""))
	})
}
