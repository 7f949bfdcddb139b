package report

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
)

// masksIn returns the hidden ranges that overlap a range of the text.
func masksIn(text *engine.Text, start, end int) []secrecy.Range {
	return secrecy.Overlapping(text.Hidden(), start, end)
}

// shown returns a range of the text with its masked values hidden, line by line.
func shown(text *engine.Text, start, end int) string {
	var visible strings.Builder
	for _, mask := range masksIn(text, start, end) {
		from, to := max(mask.Start, start), min(mask.End, end)
		visible.WriteString(text.Content[start:from])
		for line := range strings.Lines(text.Content[from:to]) {
			content := strings.TrimSpace(line)
			if content != "" {
				line = strings.Replace(line, content, secrecy.Hidden, 1)
			}
			visible.WriteString(line)
		}
		start = to
	}
	visible.WriteString(text.Content[start:end])
	return visible.String()
}

// showableFixes returns the fixes of a finding that hold no masked value.
func showableFixes(run *engine.Run, finding *rules.Finding) []rules.Fix {
	return slices.DeleteFunc(slices.Clone(finding.Fixes), func(fix rules.Fix) bool {
		return slices.ContainsFunc(fix.Edits, func(edit syntax.Edit) bool {
			return len(masksIn(run.Texts[edit.Path], edit.Start, edit.End)) > 0
		})
	})
}
