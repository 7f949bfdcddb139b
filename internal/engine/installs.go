package engine

import (
	"context"
	"errors"
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// InstallFinder returns the finder of the installs that some objects declare.
func InstallFinder(known *Knowledge, objects []*rules.Object) *install.Finder {
	return &install.Finder{Files: known.Files, Objects: objects, Index: known.Index.ForChecks(known.record)}
}

func installsOf(known *Knowledge, unit *rules.Unit) []*rules.Install {
	return slices.Concat(unit.Installs, InstallFinder(known, unit.Objects).All())
}

// linkInstalls checks the installs of a file that is part of no target.
func (r *Result) linkInstalls(ctx context.Context, known *Knowledge, report *Report) {
	if r.isJudgedByTarget() || !slices.ContainsFunc(r.parts, func(p part) bool { return p.mayInstall() }) {
		return
	}
	unit := &rules.Unit{}
	if !r.claimed {
		source := manifestSource(r.File)
		for _, p := range r.parts {
			if !slices.ContainsFunc(p.first.Findings, isParseFailure) {
				read := yaml.ParsePart(source, p.Part, rules.ManifestOptions)
				unit.Objects = append(unit.Objects, rules.Manifests(rules.Manifest, read.Roots...)...)
			}
		}
	} else if _, unit = r.engine.Claim(known, r.File); unit == nil {
		return
	}
	findings, rendered := r.engine.checkInstalls(ctx, known, report, installsOf(known, unit))
	if len(rendered) > 0 {
		findings = append(findings, Registry().Across(known.Index.ForChecks(known.record).Within(rendered, nil), r.Summaries())...)
	}
	dropEncryptedFixes(known.Files, r.File, findings)
	report.Findings = append(report.Findings, findings...)
}

func (p *part) mayInstall() bool {
	return p.first.HasInstalls || slices.ContainsFunc(p.first.Summaries, func(summary *index.Object) bool { return install.IsInstaller(summary.Type) })
}

// checkInstalls returns the findings of some installs and the objects that they render, and adds the rest to a report.
func (e *Engine) checkInstalls(ctx context.Context, known *Knowledge, report *Report, installs []*rules.Install) (findings []*rules.Finding, rendered []*index.Object) {
	if len(installs) == 0 {
		return nil, nil
	}
	checker := &install.Checker{
		Files: known.Files, Catalog: e.Catalog, Fetcher: e.Charts,
		CheckTarget: func(target *load.Target) rules.Outcome { return e.CheckTarget(ctx, known, target, nil) },
	}
	outcomes, unread := make([]rules.Outcome, len(installs)), make([][]rules.Unread, len(installs))
	failures := parallel.Failures(ctx, len(installs), func(i int) error {
		outcomes[i], unread[i] = checker.Check(installs[i])
		return nil
	})
	if len(failures) > 0 {
		// A worker panicked. The guard around this file's check reports it.
		panic(errors.Join(failures...))
	}
	for i, outcome := range outcomes {
		findings, rendered = append(findings, outcome.Findings...), append(rendered, outcome.Summaries...)
		report.Masked, report.Unread = append(report.Masked, outcome.Masked...), append(report.Unread, unread[i]...)
		// An ignore comment may be for a finding that only the chart gives.
		report.complete = report.complete && len(unread[i]) == 0
	}
	return findings, rendered
}
