package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Report is the final word on a file.
type Report struct {
	File
	// Findings are in source order. Those on text that the file imports are in that other file.
	Findings []*rules.Finding
	// Masked lists the values that must not be shown.
	Masked    []syntax.Location
	Objects   int
	Unchecked []rules.TypeName
	Unread    []rules.Unread
	// Release is the one that the file was checked against.
	Release schema.Release

	use rules.Use
}

// Link completes a result with what the workspace knows. It remembers work in
// the result, so calls on one result must not overlap.
func (r *Result) Link(ctx context.Context, known *Knowledge) *Report {
	report := r.link(ctx, known)
	if use := r.linkedUse(known); use != nil {
		return r.engine.readAs(ctx, r.File, use, nil).link(ctx, known)
	}
	return report
}

func (r *Result) link(ctx context.Context, known *Knowledge) *Report {
	report := &Report{File: r.File, use: r.use, Unread: r.unread, Release: r.engine.Catalog.Release()}
	world := rules.World{Catalog: r.engine.Catalog, Files: r.engine.Files, Use: r.use, Index: known.Index, Definition: r.engine.definitions(known)}
	for i := range r.parts {
		outcome := r.linkPart(ctx, world, &r.parts[i])
		report.Findings = append(report.Findings, outcome.Findings...)
		report.Findings = append(report.Findings, Registry().Across(known.Index, r.parts[i].first.Summaries)...)
		report.Masked = append(report.Masked, outcome.Masked...)
		report.Unchecked = append(report.Unchecked, outcome.Unchecked...)
		report.Objects += outcome.Objects
	}
	if len(report.Findings) > 0 {
		r.dropNoise(report)
	}
	r.sift(report)
	r.engine.dropEncryptedFixes(r.File, report.Findings)
	slices.SortStableFunc(report.Findings, func(a, b *rules.Finding) int {
		return cmp.Or(strings.Compare(a.Location.Path, b.Location.Path), a.Location.Start-b.Location.Start)
	})
	return report
}

// linkPart checks a part again only if the workspace could change its outcome.
func (r *Result) linkPart(ctx context.Context, world rules.World, p *part) *rules.Outcome {
	holds := func(outcome *rules.Outcome) bool {
		return outcome != nil && !outcome.UsesIndex && !slices.ContainsFunc(outcome.Lookups, func(lookup rules.Lookup) bool {
			return world.Definition(lookup.APIVersion, lookup.Kind, r.Path) != lookup.Found
		})
	}
	if holds(&p.first) {
		return &p.first
	}
	if holds(p.linked) {
		return p.linked
	}
	var outcome rules.Outcome
	if !r.claimed {
		outcome = r.engine.checkPart(ctx, world, manifestSource(r.File), p.Part)
	} else if source, unit := r.engine.claimAs(r.File, r.use); unit != nil {
		outcome = checkClaimed(ctx, world, source, unit)
	}
	if ctx.Err() == nil {
		p.linked = &outcome
	}
	return &outcome
}

// dropNoise keeps quiet about the syntax of other tools' files, and warns of a template only once.
func (r *Result) dropNoise(report *Report) {
	broken := slices.ContainsFunc(report.Findings, func(finding *rules.Finding) bool {
		return finding.Rule == rules.SyntaxError || finding.Rule == rules.LimitExceeded || finding.Rule == rules.PastedCharacter
	})
	ours := r.claimed || report.Objects > 0 || broken && looksLikeManifest(r.Text)
	// Other tools keep their settings beside objects of their own kinds, or name a schema for them.
	isForKubectl := report.Objects > len(report.Unchecked) && !strings.Contains(r.Text, external.Marker)
	warned := false
	report.Findings = slices.DeleteFunc(report.Findings, func(finding *rules.Finding) bool {
		if finding.Rule == rules.UnrenderedTemplate {
			drop := warned || !ours
			warned = true
			return drop
		}
		if finding.Rule == structure.StrayDocument {
			return !isForKubectl
		}
		return finding.Group == rules.Syntax && !ours && !r.Named
	})
}
