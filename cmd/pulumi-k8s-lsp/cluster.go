package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/internal/cluster"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

func registerConnection(command *cobra.Command, options *cluster.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default: $KUBECONFIG, or ~/.kube/config)")
	flags.StringVar(&options.Context, "context", "", "the kubeconfig's `context` (default: the current one)")
	flags.DurationVar(&options.Timeout, "request-timeout", cluster.DefaultTimeout, "how long to wait for each answer from the cluster")
}

// clusterFlags are lint's flags for asking a cluster.
type clusterFlags struct {
	wanted bool
	cluster.Options
}

func (f *clusterFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&f.wanted, "cluster", false, "also ask a cluster, by dry runs, what it would add or refuse")
	command.Flags().StringVarP(&f.Namespace, "namespace", "n", "",
		"with --cluster, the `namespace` of objects that name none (default: the context's)")
	registerConnection(command, &f.Options)
}

// apply connects to the cluster if --cluster is given. If that fails, the run goes on offline and reports the failure at its end.
func (f *clusterFlags) apply(command *cobra.Command, options *workspace.Options) error {
	flags := command.Flags()
	for _, name := range []string{"kubeconfig", "context", "namespace", "request-timeout"} {
		if flags.Changed(name) && !f.wanted {
			return fmt.Errorf("--%s needs --cluster", name)
		}
	}
	if !f.wanted {
		return nil
	}
	if flags.Changed("fix") || flags.Changed("diff") {
		return errors.New("--cluster cannot be used with --fix or --diff; fix first, then ask the cluster")
	}
	// Standard input may hold the manifests.
	f.Unattended = slices.Contains(flags.Args(), "-")
	client, err := cluster.Connect(command.Context(), f.Options)
	if err != nil {
		options.Adviser = func(context.Context, []*engine.Subject, *engine.Knowledge) *engine.Advice {
			return &engine.Advice{Failures: []error{err}}
		}
		return nil
	}
	options.Adviser, options.Editor.Release = client.Advise, pulled.Release(client.Version)
	return nil
}

func schemasPullCommand() *cobra.Command {
	var options cluster.Options
	command := &cobra.Command{
		Use:   "pull [FOLDER]",
		Short: "Store a cluster's schemas in a folder, for use offline",
		Long: `Store a cluster's version, CRDs and OpenAPI documents in a folder that can be
committed. The default folder is ` + pulled.DefaultFolder + `. An earlier pull there is replaced.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return pull(command.Context(), options, append(args, pulled.DefaultFolder)[0], command.OutOrStdout())
		},
	}
	registerConnection(command, &options)
	return command
}

func pull(ctx context.Context, options cluster.Options, folder string, out io.Writer) error {
	client, err := cluster.Connect(ctx, options)
	if err != nil {
		return err
	}
	lines, err := client.Pull(ctx, folder)
	if err != nil {
		return err
	}
	lines = append(lines, fmt.Sprintf(`To use them, pass --schemas %s, or list the folder under "schemas" in %s.`, folder, settings.Name))
	for _, line := range lines {
		if _, err := fmt.Fprintln(out, report.Printable(line)); err != nil {
			return err
		}
	}
	return nil
}
