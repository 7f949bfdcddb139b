package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/report"
	compiled "pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/workspace"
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
		rows = append(rows, []string{kind.APIVersion, kind.Name, scopeOf(kind), kind.Origin, standingOf(kind, release)})
	}
	return printInert(out, table("", rows))
}

// printInert breaks the "::" with which a line of a stranger's CRD would pass for a CI runner's command.
func printInert(out io.Writer, text string) error {
	_, err := io.WriteString(out, regexp.MustCompile(`(?m)^([\s\pZ]*):(:)`).ReplaceAllString(text, "$1: $2"))
	return err
}

// table aligns cells, which may hold a stranger's text, in columns.
func table(indent string, rows [][]string) string {
	var padded, trimmed strings.Builder
	columns := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			// Writes to a strings.Builder do not fail.
			_, _ = io.WriteString(columns, report.Printable(cell)+"\t")
		}
		_, _ = io.WriteString(columns, "\n")
	}
	_ = columns.Flush()
	for line := range strings.Lines(padded.String()) {
		trimmed.WriteString(indent + strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

func scopeOf(kind schema.Kind) string {
	if kind.Namespaced {
		return "namespaced"
	}
	return "cluster"
}

// standingOf says why a kind should not be used in a release, or returns "".
func standingOf(kind schema.Kind, release schema.Release) string {
	var standing string
	switch {
	case kind.Removed != 0 && kind.Removed <= release:
		standing = fmt.Sprintf("removed in %s", kind.Removed)
	case kind.Introduced > release:
		standing = fmt.Sprintf("arrives in %s", kind.Introduced)
	case !kind.Served:
		standing = "not served by default"
	case kind.Deprecated != 0 && kind.Deprecated <= release:
		standing = fmt.Sprintf("deprecated since %s", kind.Deprecated)
	default:
		return kind.Warning
	}
	if kind.Replacement != "" {
		standing += "; use " + kind.Replacement
	}
	return standing
}

// catalogFlags choose schemas as lint's flags of the same names do.
type catalogFlags struct {
	release string
	schemas []string
}

func (f *catalogFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.release, "kubernetes-version", "", fmt.Sprintf("the `release` to describe, %s to %s (default: the newest)", schema.Oldest, schema.Newest))
	flags.StringArrayVar(&f.schemas, "schemas", nil, "`path` of CRDs, an OpenAPI document, or a folder of them; repeatable")
}

// load returns the catalog that lint would use for a file in the working directory.
func (f *catalogFlags) load() (_ *schema.Catalog, err error) {
	options := workspace.Options{Schemas: f.schemas}
	if f.release != "" {
		if options.Release, err = compiled.ParseRelease(f.release); err != nil {
			return nil, err
		}
	}
	catalog, failures := workspace.CatalogHere(options)
	return (*schema.Catalog)(catalog), errors.Join(failures...)
}
