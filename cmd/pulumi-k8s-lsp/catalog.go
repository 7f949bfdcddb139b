package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	compiled "pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/schema"
)

// catalogFlags choose the schemas, alike for every command.
type catalogFlags struct {
	release string
	schemas []string
}

func (f *catalogFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.release, "kubernetes-version", "",
		fmt.Sprintf("the `release` of Kubernetes, %s to %s (default: the newest)", schema.Oldest, schema.Newest))
	flags.StringArrayVar(&f.schemas, "schemas", nil, "`path` of CRDs, an OpenAPI document, or a folder of them; repeatable")
}

func (f *catalogFlags) options() (options workspace.Options, err error) {
	options.Schemas = f.schemas
	if f.release != "" {
		options.Release, err = compiled.ParseRelease(f.release)
	}
	return options, err
}

// load returns the catalog that lint would use for a file in the working directory.
func (f *catalogFlags) load() (*schema.Catalog, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	catalog, failures := workspace.CatalogHere(options)
	return (*schema.Catalog)(catalog), errors.Join(failures...)
}
