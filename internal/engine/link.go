package engine

import (
	"context"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Report is what one file contributes to the findings of a workspace. A Ledger merges it with the others.
type Report struct {
	File
	// Findings are those of the file's text as it is written. Those on text that it imports are in that other file.
	Findings []*rules.Finding
	Targets  []*TargetReport
	// Masked lists the values that must not be shown.
	Masked    []syntax.Location
	Objects   int
	Unchecked []rules.TypeName
	Unread    []rules.Unread
	// Release is the one that the file was checked against.
	Release schema.Release
	// Built means that targets build the file's objects, so its own findings count only if a target has them too.
	Built bool

	// complete means that every rule ran, so an ignore comment that silences nothing can be reported as unused.
	complete bool
	comments *ignore.Comments
	muted    []yaml.Part
}

// Link completes a result with what the workspace knows, and checks the file's targets.
// It remembers work in the result, so calls on one result must not overlap.
func (r *Result) Link(ctx context.Context, known *Knowledge) *Report {
	report := r.LinkAlone(ctx, known)
	r.linkInstalls(ctx, known, report)
	if r.deploys {
		r.engine.checkTargets(ctx, known, report, r.engine.Targets(known, r.File))
	}
	return report
}

// LinkAlone is Link without the installs and targets.
func (r *Result) LinkAlone(ctx context.Context, known *Knowledge) *Report {
	report := &Report{
		File: r.File, Unread: slices.Clip(r.unread), Release: r.engine.Catalog.Release(),
		Built: r.inclusion.Role == rules.Built, comments: r.comments, muted: r.muted,
	}
	world := rules.World{Schemas: r.engine.Schemas(known), Files: r.files, Inclusion: r.inclusion, Index: known.Index.ForChecks(known.record)}
	if len(r.parts) > 0 && !r.isJudgedByTarget() {
		world.Former = r.engine.formerIn(known, r.File)
	}
	for i := range r.parts {
		outcome := r.linkPart(ctx, known, world, &r.parts[i])
		report.Findings = append(report.Findings, outcome.Findings...)
		if !report.Built {
			report.Findings = append(report.Findings, Registry().Across(world.Index, r.parts[i].first.Summaries)...)
		}
		report.Masked = append(report.Masked, outcome.Masked...)
		report.Unchecked = append(report.Unchecked, outcome.Unchecked...)
		report.Objects += outcome.Objects
	}
	if len(report.Findings) > 0 {
		r.dropNoise(report)
		dropEncryptedFixes(known.Files, r.File, report.Findings)
	}
	// A module of constants gets its findings from the programs that import it.
	isChecked := report.Objects > 0 || r.claimed && !r.IsProgram()
	report.complete = isChecked && len(report.Unchecked) == 0 && !slices.ContainsFunc(report.Findings, isParseFailure)
	return report
}

// isJudgedByTarget reports whether the file's objects take their final form in a build or a project.
func (r *Result) isJudgedByTarget() bool {
	return r.inclusion.Role == rules.Built || r.IsProgram() && r.inclusion.Role == rules.Part
}

func isParseFailure(finding *rules.Finding) bool {
	return finding.Rule == rules.SyntaxError || finding.Rule == rules.LimitExceeded
}

// validOutcome returns an outcome of a part that the workspace cannot change, or nil.
func (r *Result) validOutcome(p *part, world rules.World) *rules.Outcome {
	isOutdated := func(lookup rules.Lookup) bool {
		kind, _ := world.Schemas.Resolve(lookup.TypeName, r.Path)
		return kind != lookup.Found
	}
	holds := func(test func(*index.Index) bool) bool { return test(world.Index) }
	for _, outcome := range [...]*rules.Outcome{&p.first, p.linked} {
		if outcome != nil && !outcome.UsesIndex && !slices.ContainsFunc(outcome.Lookups, isOutdated) && !slices.ContainsFunc(outcome.NeedsIndexIf, holds) {
			return outcome
		}
	}
	return nil
}

// linkPart checks a part again only if the workspace could change its outcome.
func (r *Result) linkPart(ctx context.Context, known *Knowledge, world rules.World, p *part) *rules.Outcome {
	if outcome := r.validOutcome(p, world); outcome != nil && world.Former == nil {
		return outcome
	}
	var outcome rules.Outcome
	if !r.claimed {
		outcome = r.engine.checkPart(ctx, world, manifestSource(r.File), p.Part)
	} else if source, unit := r.engine.Claim(known, r.File); unit != nil {
		outcome = Registry().Run(ctx, world, source, unit)
	}
	if ctx.Err() == nil && world.Former == nil {
		p.linked = &outcome
	}
	return &outcome
}

// dropNoise drops the syntax errors of other tools' files, and warns of a template only once.
func (r *Result) dropNoise(report *Report) {
	broken := slices.ContainsFunc(report.Findings, func(finding *rules.Finding) bool {
		return isParseFailure(finding) || finding.Rule == rules.PastedCharacter
	})
	isKubernetes := r.claimed || report.Built || report.Objects > 0 || broken && looksLikeManifest(r.Text)
	// Other tools keep their settings beside objects of their own kinds, or name a schema for them.
	isForKubectl := report.Objects > len(report.Unchecked) && !strings.Contains(r.Text, external.Marker)
	warned := false
	report.Findings = slices.DeleteFunc(report.Findings, func(finding *rules.Finding) bool {
		if finding.Rule == rules.UnrenderedTemplate {
			drop := warned || !isKubernetes
			warned = true
			return drop
		}
		if finding.Rule == structure.StrayDocument {
			return !isForKubectl && !report.Built
		}
		return finding.Group == rules.Syntax && !isKubernetes && !r.Named
	})
}
