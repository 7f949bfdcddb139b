package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

// linter is one run of lint.
type linter struct {
	*lintFlags
	command *cobra.Command
	paths   []string
	// known is the baseline that --baseline names or --write-baseline writes, or nil.
	known *workspace.Baseline

	targets   *workspace.Inputs
	workspace *workspace.Workspace
	// stopProgress must be called before anything is printed.
	stopProgress func()
}

func (l *linter) run(options workspace.Options) error {
	l.stopProgress, options.Progress = func() {}, &engine.Progress{}
	// While standard input is being read, the program that writes it may be using the terminal.
	piped := slices.Contains(l.paths, "-")
	if !piped {
		l.startProgress(options.Progress)
	}
	var failures []error
	l.workspace, l.targets, failures = workspace.Open(l.paths, workspace.Stdin{From: l.command.InOrStdin(), Name: l.stdinName}, options)
	if piped {
		l.startProgress(options.Progress)
	}
	if l.skipForeign {
		l.targets.SkipForeign()
	}
	if l.writeBaseline && l.known == nil {
		if err := l.findBaselineToWrite(); err != nil {
			l.stopProgress()
			return err
		}
	}
	badSettings := l.workspace.SettingsFailures(l.targets)

	result := outcome{reportTo: l.command.OutOrStdout()}
	if (l.fix || l.diff) && len(badSettings) == 0 {
		result = l.repair()
	} else {
		result.Run = l.workspace.Lint(l.command.Context(), l.targets)
	}
	l.stopProgress()
	// Standard output carries the fixed text or the diff, so the report goes to standard error, even after a failure.
	if l.diff || l.fix && (piped || len(l.targets.Piped()) > 0) {
		result.reportTo = l.command.ErrOrStderr()
	}
	if l.fix && !l.diff {
		result.Failures = append(result.Failures, l.passPipedText()...)
	}
	result.Failures = slices.Concat(failures, badSettings, result.Failures)
	if len(result.Reports) == 0 && len(result.Failures) == 0 && !l.allowEmpty {
		result.Failures = append(result.Failures, l.nothingToCheck(result.Run))
	}
	if l.writeBaseline {
		l.record(result.Run)
	}
	return l.conclude(result)
}

// outcome is a run that is ready to be reported.
type outcome struct {
	*engine.Run
	fixed    int
	reportTo io.Writer
}

func (l *linter) startProgress(progress *engine.Progress) {
	if out := l.command.ErrOrStderr(); isTerminal(out) {
		l.stopProgress = showProgress(out, progress, progressDelay)
	}
}

func (l *linter) nothingToCheck(run *engine.Run) error {
	where := strings.Join(l.paths, ", ")
	if run.Excluded > 0 {
		where += ", apart from files that " + settings.Name + " excludes"
	}
	return fmt.Errorf("found no Kubernetes object in %s; if that is fine, pass --allow-empty", where)
}

// findBaselineToWrite reads the baseline that the settings file names, when --baseline names none.
func (l *linter) findBaselineToWrite() (err error) {
	if l.baseline = l.workspace.BaselineSetting(l.targets); l.baseline == "" {
		return errors.New("--write-baseline needs --baseline FILE, or a baseline in " + settings.Name)
	}
	l.known, err = l.readBaseline()
	return err
}

// record writes the baseline, unless the run may have missed findings.
func (l *linter) record(run *engine.Run) {
	if len(run.Failures) > 0 {
		run.Failures = append(run.Failures, errors.New("the baseline was not written, since the run is incomplete"))
	} else if err := l.known.Record(run, l.targets); err != nil {
		run.Failures = append(run.Failures, err)
	} else {
		l.known.Apply(run)
	}
}

// conclude prints the report and the failures, and returns the exit status.
func (l *linter) conclude(result outcome) error {
	threshold, stderr := thresholds[l.failOn], l.command.ErrOrStderr()
	options := report.Options{
		Colour: wantsColour(result.reportTo), Fixed: result.fixed, Root: l.targets.Root(), Version: ownVersion(),
		FailOn: threshold, FailOnUnchecked: l.failOnUnchecked,
	}
	if err := report.Write(result.reportTo, l.output, result.Run, options); err != nil {
		result.Failures = append(result.Failures, fmt.Errorf("cannot write the report: %w", err))
	}
	if l.output != "text" {
		for _, line := range append(report.UnreadLines(result.Unread), report.AdviceLines(result.Advice)...) {
			printError(stderr, errors.New(line))
		}
	}
	for _, failure := range result.Failures {
		printError(stderr, failure)
	}
	unchecked := l.failOnUnchecked && len(result.NeedSchemas) > 0
	if unchecked {
		printError(stderr, errors.New("--fail-on-unchecked: these files hold a kind with no schema:\n"+uncheckedFiles(result.Run)))
	}
	switch {
	case len(result.Failures) > 0:
		return exitFailure
	case unchecked || slices.ContainsFunc(result.Findings, func(finding *rules.Finding) bool { return finding.Severity <= threshold }):
		return exitFindings
	}
	return nil
}

// uncheckedFiles names the first file that holds each kind with no schema.
func uncheckedFiles(run *engine.Run) string {
	var lines strings.Builder
	named := map[rules.TypeName]bool{}
	for _, file := range run.Reports {
		for _, kind := range run.NeedSchemas[file.Path] {
			if !named[kind] {
				named[kind] = true
				line := fmt.Sprintf("%s: %s %s (%d in all)", run.Texts[file.Path].Name, kind.APIVersion, kind.Kind, run.Unchecked[kind])
				lines.WriteString(report.Printable(line) + "\n")
			}
		}
	}
	return lines.String()
}

func wantsColour(out io.Writer) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(out) }
