package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/schema"
)

func schemasCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "schemas",
		Short: "Work with the schemas that objects are checked against",
		// Without these two, a misspelt subcommand would print the help and succeed.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(schemasListCommand(), schemasPullCommand())
	return command
}

func schemasListCommand() *cobra.Command {
	var source catalogFlags
	var all bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the kinds that have a schema, and where each comes from",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			catalog, err := source.load()
			if err != nil {
				return err
			}
			var kinds []schema.Kind
			for _, kind := range catalog.Kinds() {
				if kind.Served || all {
					kinds = append(kinds, kind)
				}
			}
			return listKinds(command.OutOrStdout(), kinds, catalog.Release())
		},
	}
	source.register(command)
	command.Flags().BoolVar(&all, "all", false, "also list kinds that the release does not serve by default")
	return command
}

func listKinds(out io.Writer, kinds []schema.Kind, release schema.Release) error {
	rows := [][]string{{"API VERSION", "KIND", "SCOPE", "FROM", "NOTE"}}
	for _, kind := range kinds {
		rows = append(rows, []string{kind.APIVersion, kind.Name, scopeOf(kind), kind.Origin, availabilityOf(kind, release)})
	}
	return printUntrusted(out, table("", rows))
}

func scopeOf(kind schema.Kind) string {
	if kind.Namespaced {
		return "namespaced"
	}
	return "cluster"
}

// availabilityOf says why a kind should not be used in a release, or returns "".
func availabilityOf(kind schema.Kind, release schema.Release) string {
	var availability string
	switch {
	case kind.Removed != 0 && kind.Removed <= release:
		availability = fmt.Sprintf("removed in %s", kind.Removed)
	case kind.Introduced > release:
		availability = fmt.Sprintf("arrives in %s", kind.Introduced)
	case !kind.Served:
		availability = "not served by default"
	case kind.Deprecated != 0 && kind.Deprecated <= release:
		availability = fmt.Sprintf("deprecated since %s", kind.Deprecated)
	default:
		return kind.Warning
	}
	if kind.Replacement != "" {
		availability += "; use " + kind.Replacement
	}
	return availability
}
