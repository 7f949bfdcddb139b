package main

import (
	"slices"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/schema"
)

// flagValues lists what the shell offers for a flag, in whichever command. Other flags get file names.
var flagValues = map[string]func() []string{
	"output":  report.Formats,
	"fail-on": func() []string { return []string{"error", "warning", "never"} },
	"kubernetes-version": func() (releases []string) {
		for release := schema.Newest; release >= schema.Oldest; release-- {
			releases = append(releases, release.String())
		}
		return releases
	},
	"api-version": func() []string { return bundledNames((*schema.Kind).APIVersion) },
}

// addCompletions registers shell completion for the flags of a command and of its subcommands.
func addCompletions(command *cobra.Command) {
	for name, values := range flagValues {
		if command.Flags().Lookup(name) != nil {
			// This fails only for a flag that is missing or has a function already.
			_ = command.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
				return values(), cobra.ShellCompDirectiveNoFileComp
			})
		}
	}
	for _, below := range command.Commands() {
		addCompletions(below)
	}
}

// completeSubject offers the rules and kinds that can be explained.
func completeSubject(_ *cobra.Command, args []string, _ string) (subjects []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, rule := range engine.Registry().Rules() {
		subjects = append(subjects, cobra.CompletionWithDesc(rule.ID, engine.Registry().Summary(rule.ID)))
	}
	return append(subjects, bundledNames(func(kind *schema.Kind) string { return kind.Kind })...), cobra.ShellCompDirectiveNoFileComp
}

func bundledNames(nameOf func(*schema.Kind) string) (names []string) {
	for _, kind := range schema.Bundled(schema.Newest).Kinds() {
		if kind.Served {
			names = append(names, nameOf(kind))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
