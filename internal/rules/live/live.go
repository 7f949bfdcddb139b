// Package live names the rules whose findings come from a cluster, so that
// settings, ignore comments and explain know them. It holds no check, and talks to nothing.
package live

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

// Set holds the rules and their pages.
var Set = rules.Set{Rules: []*rules.Rule{Refuses, Warns, AddsField, NoNode, FieldOwner}, Pages: pages}

// The rules.
var (
	Refuses    = &rules.Rule{ID: "cluster-refuses", Group: rules.Cluster, Severity: rules.Error}
	Warns      = &rules.Rule{ID: "cluster-warns", Group: rules.Cluster, Severity: rules.Warning}
	AddsField  = &rules.Rule{ID: "cluster-adds-field", Group: rules.Cluster, Severity: rules.Warning}
	NoNode     = &rules.Rule{ID: "cluster-no-node", Group: rules.Cluster, Severity: rules.Warning}
	FieldOwner = &rules.Rule{ID: "cluster-field-owner", Group: rules.Cluster, Severity: rules.Warning}
)

//go:embed pages
var pages embed.FS
