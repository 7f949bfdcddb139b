package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/workspace"
)

type renderFlags struct {
	catalog catalogFlags
	output  string
	online  bool
	workspace.RenderOptions
}

func renderCommand() *cobra.Command {
	var f renderFlags
	command := &cobra.Command{
		Use:   "render [PATH]",
		Short: "Print the objects of a chart, a kustomization, a program or a file",
		Long: `Print the objects of a chart, a kustomization, a program or a file, as lint sees them.
No path means ".". A value that cannot be told prints as <unknown>.

Exits with 1, and findings on standard error, where the real tool would fail.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.catalog.register(command)
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "yaml", "the `format`: yaml, or json for one List")
	flags.StringArrayVarP(&f.Values, "values", "f", nil, "a `file` of values for a chart, as for helm; repeatable")
	flags.BoolVar(&f.ShowSecrets, "show-secrets", false, "print the values of Secrets, which are otherwise masked")
	flags.BoolVar(&f.online, "online", false, "download the schemas that $schema comments name")
	return command
}

func (f *renderFlags) run(command *cobra.Command, paths []string) error {
	write := report.WriteObjects
	if f.output == "json" {
		write = report.WriteObjectList
	} else if f.output != "yaml" {
		return fmt.Errorf("--output cannot be %q; use yaml or json", f.output)
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	options, err := f.catalog.options()
	if err != nil {
		return err
	}
	options.External = external.Options{Online: f.online, CacheFolder: external.DefaultCacheFolder()}
	w, inputs, failures := workspace.Open(paths, workspace.Stdin{From: command.InOrStdin()}, options)
	rendering, run := w.Render(command.Context(), inputs, f.RenderOptions)
	failures = slices.Concat(failures, w.SettingsFailures(inputs), run.Failures)
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	stderr := command.ErrOrStderr()
	if rendering.Failed {
		if err := report.Write(stderr, "text", run, report.Options{Colour: wantsColour(stderr), Root: inputs.Root()}); err != nil {
			return err
		}
		if rendering.Refusal != "" {
			printError(stderr, errors.New("the chart refuses these values: "+rendering.Refusal))
		}
		return exitFindings
	}
	for _, line := range report.UnreadLines(rendering.Unread) {
		printError(stderr, errors.New(line))
	}
	if len(rendering.Objects)+len(run.Reports)+len(rendering.Unread) == 0 {
		return errors.New("found no Kubernetes object in " + paths[0])
	}
	return write(command.OutOrStdout(), rendering.Objects)
}
