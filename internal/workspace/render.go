package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/syntax"
)

// RenderOptions are the choices for Render.
type RenderOptions struct {
	ShowSecrets bool
	// Values are the files of a chart's values, as the user names them.
	Values []string
}

// Render returns the objects of the chart, kustomization or Pulumi project, or else of the files, at the one path of the inputs.
// The run has the findings of what was rendered.
func (w *Workspace) Render(ctx context.Context, inputs *Inputs, options RenderOptions) (*engine.Rendering, *engine.Run) {
	known := engine.NewKnowledge(w.Disk, nil)
	// It is rendered by itself, whatever else builds it.
	alone := *inputs
	alone.partialRoots = nil
	var targets []*load.Target
	if folder := chartOf(known, inputs); folder != "" {
		return w.renderChart(ctx, known, &alone, folder, options)
	}
	if len(options.Values) > 0 {
		return &engine.Rendering{}, &engine.Run{Failures: append(inputs.failures, errors.New("--values needs the path of a chart"))}
	}
	if file := kustomizationOf(known, inputs); file != "" {
		alone.files, alone.fixtures = []input{{path: file, name: inputs.nameOf(file), named: true}}, nil
		targets = append(targets, kustomize.Build(known.Files, file))
	}
	if file := projectOf(known, inputs); file != "" && len(targets) == 0 {
		text, _ := known.Files.Read(file)
		if target := pulumi.Build(known.Files, w.Engine(file).Catalog, &syntax.Source{Path: file, Text: text}); target != nil {
			alone.files, alone.fixtures = []input{{path: file, name: inputs.nameOf(file), named: true}}, nil
			targets = append(targets, target)
		}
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

// projectOf returns the Pulumi project file that the first path is, or holds, or "".
func projectOf(known *engine.Knowledge, inputs *Inputs) string {
	if len(inputs.given) == 0 || inputs.given[0] == "" {
		return ""
	}
	if given := inputs.given[0]; given == pulumi.ProjectIn(known.Files, files.Folder(given)) {
		return given
	}
	return pulumi.ProjectIn(known.Files, inputs.given[0])
}

// chartOf returns the folder of the chart that the first path is, or "".
func chartOf(known *engine.Knowledge, inputs *Inputs) string {
	if len(inputs.given) == 0 || inputs.given[0] == "" {
		return ""
	}
	if folder := strings.TrimSuffix(inputs.given[0], "/Chart.yaml"); helm.IsChart(known.Files, folder) {
		return folder
	}
	return ""
}

func (w *Workspace) renderChart(ctx context.Context, known *engine.Knowledge, inputs *Inputs, folder string, options RenderOptions) (*engine.Rendering, *engine.Run) {
	metadata := folder + "/Chart.yaml"
	checker, install := w.Engine(metadata), helm.Install{Chart: folder}
	run := &engine.Run{Failures: inputs.failures, Ledger: engine.NewLedger(known, w.choices, w.Disk.RootOf)}
	for _, name := range options.Values {
		file, err := Resolve(name)
		if err != nil {
			run.Failures = append(run.Failures, describe(name, err))
			continue
		}
		// The user named it, so it is trusted wherever it lies.
		w.Disk.include(file)
		values, sound := helm.ValuesAt(known.Files, file)
		if !sound {
			run.Failures = append(run.Failures, errors.New(name+" is not a YAML mapping"))
		}
		install.Values = append(install.Values, values)
	}
	render := func() *load.Target { return helm.RenderInstall(known.Files, checker.Catalog, install) }
	batch := &engine.Batch{Known: known, Ledger: run.Ledger, Engine: w.Engine, Load: w.readTrusted, Files: []engine.File{{Path: metadata}}}
	// The target that is asked for replaces the chart's own.
	batch.Targets = func(path string) []*load.Target {
		if path != metadata {
			return nil
		}
		return []*load.Target{render()}
	}
	checked := batch.Check(ctx)
	run.Findings = batch.Findings()
	w.gather(run, inputs, checked.Reports)
	rendering := checker.Render(ctx, known, render(), options.ShowSecrets)
	rendering.Unread = run.Unread
	rendering.Failed = rendering.Failed || slices.ContainsFunc(run.Findings, func(f *rules.Finding) bool { return f.Rule == conform.Mismatch && f.Severity == rules.Error })
	return rendering, run
}
