package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
)

// RenderOptions are the choices for Render.
type RenderOptions struct {
	ShowSecrets bool
}

// Render returns the objects of the kustomization, or else of the files, at the one path of the inputs.
// The run has the findings of what was rendered.
func (w *Workspace) Render(ctx context.Context, inputs *Inputs, options RenderOptions) (*engine.Rendering, *engine.Run) {
	known := engine.NewKnowledge(w.Disk, nil)
	// It is rendered by itself, whatever else builds it.
	alone := *inputs
	alone.partialRoots = nil
	var targets []*load.Target
	if file := kustomizationOf(known, inputs); file != "" {
		alone.files, alone.fixtures = []input{{path: file, name: inputs.nameOf(file), named: true}}, nil
		targets = append(targets, kustomize.Build(known.Files, file))
	}
	run := w.Lint(ctx, &alone)
	failed := false
	if len(targets) == 0 {
		for _, report := range run.Reports {
			if _, isGiven := inputs.names[report.Path]; isGiven {
				targets = append(targets, w.Engine(report.Path).Written(known, report.File))
			}
		}
		failed = slices.ContainsFunc(run.Findings, func(f *rules.Finding) bool { return f.Group == rules.Syntax && f.Severity == rules.Error })
	}
	all := &engine.Rendering{Failed: failed, Unread: run.Unread}
	for _, target := range targets {
		rendering := w.Engine(target.Path+"/-").Render(ctx, known, target, options.ShowSecrets)
		all.Objects = append(all.Objects, rendering.Objects...)
		all.Failed = all.Failed || rendering.Failed
	}
	return all, run
}

// kustomizationOf returns the kustomization that the first path is, or holds, or "".
func kustomizationOf(known *engine.Knowledge, inputs *Inputs) string {
	if len(inputs.given) == 0 || inputs.given[0] == "" {
		return ""
	}
	if given := inputs.given[0]; kustomize.IsKustomization(given) && !files.CanList(known.Files, given) {
		return given
	}
	return kustomize.FileIn(known.Files, inputs.given[0])
}
