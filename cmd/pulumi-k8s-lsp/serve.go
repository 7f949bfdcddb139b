package main

import (
	"errors"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/collector"
	"pulumi-k8s-lsp/lsp"
)

func serveCommand() *cobra.Command {
	var clientProcessID int
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			collector.PaceServer()
			options := lsp.Options{Version: ownVersion(), Log: command.ErrOrStderr(), ClientProcessID: clientProcessID}
			err := lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), options)
			if errors.Is(err, lsp.ErrNoShutdown) {
				printError(command.ErrOrStderr(), err)
				// The protocol asks for status 1 here.
				return exitStatus(1)
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport; many editors pass this flag")
	command.Flags().IntVar(&clientProcessID, "clientProcessId", 0, "exit when the editor's process, with this `ID`, ends")
	return command
}
