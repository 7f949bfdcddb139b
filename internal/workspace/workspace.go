// Package workspace is where files come from: it walks folders, reads and
// writes text without leaving its roots, loads schemas, and feeds the engine.
//
// It holds no rule, and knows no protocol or output format.
package workspace

import (
	"slices"

	"pulumi-k8s-lsp/internal/chartrepo"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
)

// Options are the user's choices.
type Options struct {
	// Release is 0 if none was chosen.
	Release schema.Release
	// Schemas are CRDs, OpenAPI documents, or folders of them.
	Schemas []string
	// External says where other schemas may come from. Nothing in a workspace may set it.
	External external.Options
	// Adviser, which may be nil, is asked about every object that Lint finds. Nothing in a workspace may set it.
	Adviser engine.Adviser
	// Since is the git revision against which changes are checked as updates, or "". Nothing in a workspace may set it.
	Since string
	// Editor applies where nothing else makes a choice.
	Editor EditorSettings
	// Baseline and Progress, which may be nil, are for Lint and Fix.
	Baseline *Baseline
	Progress *engine.Progress
}

// EditorSettings are the choices of the lowest precedence.
type EditorSettings struct {
	Release schema.Release
	Schemas []string
	// OpenFilesOnly keeps the findings of closed files from the listener.
	OpenFilesOnly bool
	// Rules gives rules another severity, by id; 0 is off.
	Rules map[string]rules.Severity
}

// Workspace is a set of folders with the means to check their files. It is safe for concurrent use.
type Workspace struct {
	Disk     *Disk
	external *external.Store
	// charts is nil when offline.
	charts   install.Fetcher
	since    *revisions
	adviser  engine.Adviser
	baseline *Baseline
	progress *engine.Progress
	// flags beat a settings file, which beats defaults.
	flags, defaults settings.Choices

	// settings are by folder, and schemas by path.
	settings once[string, folderSettings]
	schemas  once[string, loadedSchemas]
	engines  once[catalogKey, *engine.Engine]
}

// New returns a workspace over disk. Schemas that cannot be loaded are left out and returned as failures.
func New(disk *Disk, options Options) (w *Workspace, failures []error) {
	w = &Workspace{
		Disk: disk, external: external.New(options.External), adviser: options.Adviser,
		baseline: options.Baseline, progress: options.Progress,
		flags:    settings.Choices{Release: options.Release, Schemas: options.Schemas},
		defaults: settings.Choices{Release: options.Editor.Release, Schemas: options.Editor.Schemas},
	}
	w.since = &revisions{name: options.Since, disk: disk, byRoot: map[string]*engine.Revision{}}
	if options.External.Online {
		w.charts = chartrepo.New(options.External.CacheFolder, options.External.Downloaded)
	}
	if len(options.Editor.Rules) > 0 {
		w.defaults.Rules = append(w.defaults.Rules, options.Editor.Rules)
	}
	for _, given := range slices.Concat(options.Editor.Schemas, options.Schemas) {
		failures = append(failures, w.schemasAt(given).failures...)
	}
	return w, failures
}
