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
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/workspace"
)

type lintFlags struct {
	release, output, failOn, stdinName string
	schemas                            []string
	fix, unsafeFixes, diff, allowEmpty bool
	external                           external.Options
}

// thresholds gives the mildest severity that fails a run.
var thresholds = map[string]rules.Severity{"error": rules.Error, "warning": rules.Warning, "never": 0}

func lintCommand() *cobra.Command {
	var f lintFlags
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check files and folders",
		Long: `Check files and folders. No path means ".", and "-" is standard input.

Exits with 0 when clean, 1 on findings at or above --fail-on, and 2 on bad
usage, an unreadable path, an internal error, or nothing to check.`,
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringVar(&f.release, "kubernetes-version", "", fmt.Sprintf("the `release` to check against, %s to %s (default: the newest)", schema.Oldest, schema.Newest))
	flags.StringArrayVar(&f.schemas, "schemas", nil, "`path` of CRDs, an OpenAPI document, or a folder of them; repeatable")
	flags.StringArrayVar(&f.external.Locations, "schema-location", nil, "`template` of the path or URL of a kind's JSON Schema, as for kubeconform; repeatable")
	flags.BoolVar(&f.external.Online, "online", false, "download the schemas that --schema-location and $schema comments name")
	flags.StringVarP(&f.output, "output", "o", "text", "report `format`: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.failOn, "fail-on", "error", "the mildest `severity` that fails the run: error, warning or never")
	flags.StringVar(&f.stdinName, "stdin-filename", "", "the `path` that standard input stands for")
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes; fixed standard input goes to standard output")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also take fixes that guess at what was meant")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a diff, and change nothing")
	flags.BoolVar(&f.allowEmpty, "allow-empty", false, "do not fail when there is nothing to check")
	return command
}

func (f *lintFlags) options(paths []string) (options workspace.Options, err error) {
	_, knownThreshold := thresholds[f.failOn]
	switch {
	case !slices.Contains(report.Formats(), f.output):
		err = fmt.Errorf("--output cannot be %q; use one of %s", f.output, strings.Join(report.Formats(), ", "))
	case !knownThreshold:
		err = fmt.Errorf("--fail-on cannot be %q; use error, warning or never", f.failOn)
	case f.unsafeFixes && !f.fix && !f.diff:
		err = errors.New("--unsafe-fixes needs --fix or --diff")
	case f.diff && f.output != "text":
		err = errors.New("--diff prints a diff, so it cannot be used with --output " + f.output)
	case f.stdinName != "" && !slices.Contains(paths, "-"):
		err = errors.New(`--stdin-filename needs the path "-"`)
	case f.release != "":
		options.Release, err = schema.ParseRelease(f.release)
	}
	options.Schemas, options.External = f.schemas, f.external
	options.External.CacheFolder = external.DefaultCacheFolder()
	return options, err
}

func (f *lintFlags) run(command *cobra.Command, paths []string) error {
	delayFirstCollection()
	if len(paths) == 0 {
		paths = []string{"."}
	}
	options, err := f.options(paths)
	if err != nil {
		return err
	}
	targets := workspace.FindTargets(paths, workspace.Stdin{From: command.InOrStdin(), Name: f.stdinName})
	w, failures := workspace.New(targets.Disk, options)
	badSettings := w.SettingsFailures(targets)
	failures = append(failures, badSettings...)

	var run *engine.Run
	if (f.fix || f.diff) && len(badSettings) == 0 {
		run, err = f.repair(command, w, targets)
	} else {
		run = w.Lint(command.Context(), targets)
		err = f.report(command.OutOrStdout(), run, 0)
	}
	if failures = append(failures, run.Failures...); err != nil {
		failures = append(failures, fmt.Errorf("cannot write the report: %w", err))
	}
	if len(run.Reports) == 0 && len(failures) == 0 && !f.allowEmpty {
		failures = append(failures, fmt.Errorf("found no Kubernetes object in %s; if that is fine, pass --allow-empty", strings.Join(paths, ", ")))
	}
	for _, failure := range failures {
		complain(command.ErrOrStderr(), failure)
	}
	switch {
	case len(failures) > 0:
		return exitFailure
	case slices.ContainsFunc(run.Findings, func(finding *rules.Finding) bool { return finding.Severity <= thresholds[f.failOn] }):
		return exitFindings
	}
	return nil
}

func (f *lintFlags) report(out io.Writer, run *engine.Run, fixed int) error {
	return report.Write(out, f.output, run, report.Options{Colour: wantsColour(out), Fixed: fixed})
}

func wantsColour(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
