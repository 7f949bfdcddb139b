// Command pulumi-k8s-lsp checks Kubernetes objects in YAML, JSON and Pulumi
// programs: as a language server, and from the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	_ "pulumi-k8s-lsp/internal/collector" // sets the garbage collector's pace
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/schema"
)

// version is set when a release is built.
var version = ""

// exitStatus ends a command that has already said why.
type exitStatus int

const (
	exitFindings exitStatus = 1
	exitFailure  exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	err := rootCommand().ExecuteContext(context.Background())
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	} else if err != nil {
		printError(os.Stderr, err)
		os.Exit(int(exitFailure))
	}
}

func rootCommand() *cobra.Command {
	var wantsVersion bool
	root := &cobra.Command{
		Use:           "pulumi-k8s-lsp",
		Short:         "Check Kubernetes YAML, Pulumi Stacks and Pulumi programs, offline",
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, args []string) error {
			if wantsVersion {
				return printVersion(command, args)
			}
			return command.Help()
		},
	}
	// Cobra's own flag would need a template, and a program that runs one keeps every
	// exported method through linking, which makes it larger and slower to start.
	root.Flags().BoolVarP(&wantsVersion, "version", "v", false, "print the version")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(
		serveCommand(),
		lintCommand(),
		renderCommand(),
		explainCommand(),
		schemasCommand(),
		versionCommand(),
	)
	addCompletions(root)
	return root
}

// printError prints an error, which may hold untrusted file names.
func printError(out io.Writer, err error) {
	prefix := "pulumi-k8s-lsp: "
	for line := range strings.Lines(err.Error()) {
		// There is nowhere left to report a failure to report.
		_, _ = fmt.Fprintln(out, prefix+report.Printable(strings.TrimSuffix(line, "\n")))
		prefix = "  | "
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the Kubernetes releases that are built in",
		Args:  cobra.NoArgs,
		RunE:  printVersion,
	}
}

func printVersion(command *cobra.Command, _ []string) error {
	_, err := fmt.Fprintf(command.OutOrStdout(), "pulumi-k8s-lsp %s (Kubernetes %s to %s)\n", ownVersion(), schema.Oldest, schema.Newest)
	return err
}

func ownVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version
	}
	return "devel"
}
