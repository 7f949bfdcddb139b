package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/workspace"
)

type lintFlags struct {
	catalog                                     catalogFlags
	output, failOn, stdinName                   string
	fix, unsafeFixes, diff, allowEmpty          bool
	external                                    external.Options
	cluster                                     clusterFlags
	baseline, since                             string
	writeBaseline, failOnUnchecked, skipForeign bool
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
	f.catalog.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.external.Locations, "schema-location", nil,
		"`template` of the path or URL of a kind's JSON Schema, as for kubeconform; repeatable")
	flags.BoolVar(&f.external.Online, "online", false,
		"download the charts that are installed, and the schemas that --schema-location and $schema comments name")
	flags.StringVarP(&f.output, "output", "o", "text", "report `format`: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.failOn, "fail-on", "error", "the mildest `severity` that fails the run: error, warning or never")
	flags.StringVar(&f.stdinName, "stdin-filename", "", "the `path` that standard input stands for")
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes; fixed standard input goes to standard output")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also take fixes that guess at what was meant")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a diff, and change nothing")
	flags.BoolVar(&f.allowEmpty, "allow-empty", false, "do not fail when there is nothing to check")
	flags.BoolVar(&f.skipForeign, "skip-foreign", false, "pass over named files that belong to other tools, as in a folder; for hooks")
	flags.BoolVar(&f.failOnUnchecked, "fail-on-unchecked", false, "fail if an object's kind has no schema")
	flags.StringVar(&f.baseline, "baseline", "", "report only the findings that are not in this `file`")
	flags.StringVar(&f.since, "since", "", "also check each change since this git `revision`, as an update")
	flags.BoolVar(&f.writeBaseline, "write-baseline", false, "record the present findings in the baseline file")
	f.cluster.register(command)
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
	case f.writeBaseline && (f.fix || f.diff):
		err = errors.New("--write-baseline cannot be used with --fix or --diff; fix first, then write it")
	default:
		options, err = f.catalog.options()
	}
	options.External, options.Since = f.external, f.since
	options.External.CacheFolder = external.DefaultCacheFolder()
	return options, err
}

func (f *lintFlags) run(command *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	options, err := f.options(paths)
	if err != nil {
		return err
	}
	l := &linter{lintFlags: f, command: command, paths: paths}
	if l.known, err = f.readBaseline(); err != nil {
		return err
	}
	options.Baseline = l.known
	if f.writeBaseline {
		// The baseline that the settings name would otherwise hide findings that must be recorded.
		options.Baseline = &workspace.Baseline{}
	}
	if err := f.cluster.apply(command, &options); err != nil {
		return err
	}
	return l.run(options)
}

// readBaseline returns nil if none was asked for.
func (f *lintFlags) readBaseline() (*workspace.Baseline, error) {
	if f.baseline == "" {
		return nil, nil
	}
	known, err := workspace.ReadBaseline(f.baseline)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case absent && f.writeBaseline:
		return known, nil
	case absent:
		return nil, fmt.Errorf("%w; --write-baseline creates it", err)
	case err != nil && f.writeBaseline:
		return nil, fmt.Errorf("%w; it was left as it is, so remove it to start afresh", err)
	}
	return known, err
}
