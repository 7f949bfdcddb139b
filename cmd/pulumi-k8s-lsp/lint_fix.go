package main

import (
	"io"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/workspace"
)

// repair carries out --fix or --diff, and returns the run that describes the files as they now are.
func (f *lintFlags) repair(command *cobra.Command, w *workspace.Workspace, targets *workspace.Targets) (*engine.Run, error) {
	daring := engine.SafeFixes
	if f.unsafeFixes {
		daring = engine.AllFixes
	}
	repair, out := w.Fix(command.Context(), targets, daring), command.OutOrStdout()
	if f.diff {
		for _, change := range repair.Changes {
			if err := report.WriteDiff(out, change.Before, change.After, report.Options{Colour: wantsColour(out)}); err != nil {
				return repair.Before, err
			}
		}
		return repair.Before, f.report(command.ErrOrStderr(), repair.Before, 0)
	}

	run := repair.After
	if failures := w.Save(repair); len(failures) > 0 {
		run, repair.Fixed = w.Lint(command.Context(), targets), 0
		run.Failures = append(run.Failures, failures...)
	}
	for _, text := range targets.Piped() {
		if _, err := io.WriteString(command.OutOrStdout(), text); err != nil {
			return run, err
		}
		out = command.ErrOrStderr()
	}
	return run, f.report(out, run, repair.Fixed)
}
