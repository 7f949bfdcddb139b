package engine

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/admit"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// TargetReport is what checking one target found. It holds no tree.
type TargetReport struct {
	// IsDefault, Path, Files and Quoted are the target's.
	IsDefault bool
	Path      string
	Files     []string
	Quoted    []syntax.Location
	Findings  []*rules.Finding
	// Unchanged are the objects that were not checked again, since the target leaves them as they are written.
	Unchanged []UnchangedObject
}

// UnchangedObject is where such an object is written, and included.
type UnchangedObject struct{ Extent, IncludedAt syntax.Location }

// Targets loads what a file deploys.
func (e *Engine) Targets(known *Knowledge, file File) (targets []*load.Target) {
	if len(file.Text) > syntax.MaxFileSize {
		return nil
	}
	input := e.Input(known, file)
	for _, loader := range loaders {
		targets = append(targets, loader.Targets(input)...)
	}
	return targets
}

// checkTargets adds the targets of a report's file to it.
func (e *Engine) checkTargets(ctx context.Context, known *Knowledge, report *Report, targets []*load.Target) {
	formerOf := e.formerTargets(known, report.File)
	for _, target := range targets {
		var unchanged []UnchangedObject
		for _, object := range target.Objects {
			if object.Unchanged && object.Origin == rules.Manifest {
				unchanged = append(unchanged, UnchangedObject{object.Root.Span.Location(), object.IncludedAt})
			}
		}
		// Installs come first, since checks change the trees that they get.
		installed, rendered := e.checkInstalls(ctx, known, report, installsOf(known, &target.Unit))
		outcome := e.checkTargetBeside(ctx, known, target, rules.World{Former: formerOf(target)}, rendered)
		outcome.Findings = append(outcome.Findings, installed...)
		dropEncryptedFixes(known.Files, report.File, outcome.Findings)
		report.Targets = append(report.Targets, &TargetReport{
			IsDefault: target.IsDefault, Path: target.Path, Files: target.Files, Quoted: target.Quoted, Findings: outcome.Findings, Unchanged: unchanged,
		})
		report.Masked = append(report.Masked, outcome.Masked...)
		report.Unread = append(report.Unread, target.Unread...)
	}
}

// CheckTarget runs every rule on a target's objects, and so changes their trees. See rules.World for checked, which may be nil.
func (e *Engine) CheckTarget(ctx context.Context, known *Knowledge, target *load.Target, checked func(*rules.Object)) rules.Outcome {
	return e.checkTargetBeside(ctx, known, target, rules.World{Checked: checked}, nil)
}

// checkTargetBeside is CheckTarget for a target whose objects may refer to those that its installs render. It completes the world.
func (e *Engine) checkTargetBeside(ctx context.Context, known *Knowledge, target *load.Target, world rules.World, rendered []*index.Object) rules.Outcome {
	workspace := known.Index.ForChecks(known.record)
	world.Schemas, world.Files, world.InTarget = e.Schemas(known), known.Files, true
	world.Index = workspace.Within(summariesOf(target), target.Files)
	outcome := Registry().Run(ctx, world, &syntax.Source{Path: target.Path}, &target.Unit)
	// These summaries leave out what the checks found invalid, so that one mistake gives one finding.
	objects := workspace.Within(slices.Concat(outcome.Summaries, rendered), target.Files)
	outcome.Findings = append(outcome.Findings, Registry().Across(objects, outcome.Summaries)...)
	outcome.Findings = slices.DeleteFunc(outcome.Findings, func(finding *rules.Finding) bool { return finding.Rule == rules.UnrenderedTemplate })
	return outcome
}

// summariesOf lets the checks of one object see the others. Only the operator's kinds ask for all.
func summariesOf(target *load.Target) (summaries []*index.Object) {
	needsAll := slices.ContainsFunc(target.Objects, isOperators)
	for _, object := range target.Objects {
		if needsAll || admit.Governs(object) {
			summaries = append(summaries, object.Summaries()...)
		}
	}
	return summaries
}

func isOperators(object *rules.Object) bool {
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	return group == index.Stack.Group || group == index.Workspace.Group
}
