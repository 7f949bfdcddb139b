package main

import (
	"fmt"
	"io"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
)

// repair carries out --fix or --diff. The outcome describes the files as they now are.
func (l *linter) repair() outcome {
	level := engine.SafeFixes
	if l.unsafeFixes {
		level = engine.AllFixes
	}
	repair, out := l.workspace.Fix(l.command.Context(), l.targets, level), l.command.OutOrStdout()
	l.stopProgress()
	if l.diff {
		result := outcome{Run: repair.Before, reportTo: out}
		for _, change := range repair.Changes {
			if err := report.WriteDiff(out, change.Before, change.After, report.Options{Colour: wantsColour(out)}); err != nil {
				result.Failures = append(result.Failures, fmt.Errorf("cannot write the diff: %w", err))
				break
			}
		}
		return result
	}

	result := outcome{repair.After, repair.Fixed, out}
	if failures := l.workspace.Save(repair); len(failures) > 0 {
		result.Run, result.fixed = l.workspace.Lint(l.command.Context(), l.targets), 0
		result.Failures = append(result.Failures, failures...)
	}
	return result
}

// passPipedText prints what came through pipes, with any fixes.
func (l *linter) passPipedText() (failures []error) {
	for _, text := range l.targets.Piped() {
		if _, err := io.Copy(l.command.OutOrStdout(), text); err != nil {
			failures = append(failures, fmt.Errorf("cannot write the fixed text: %w", err))
		}
	}
	return failures
}
