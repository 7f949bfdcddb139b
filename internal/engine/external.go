package engine

import (
	"context"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// definitions looks for a kind in the workspace's CRDs and, if the catalog lacks it too, in the schema locations.
func (e *Engine) definitions(known *Knowledge) func(apiVersion, kind, path string) *schema.Kind {
	return func(apiVersion, kind, path string) *schema.Kind {
		if found := known.Definition(apiVersion, kind, path); found != nil || e.External == nil || e.Catalog.Kind(apiVersion, kind) != nil {
			return found
		}
		if name := (rules.TypeName{APIVersion: apiVersion, Kind: kind}); name == name.AnyVersion() {
			return nil
		}
		return e.External.Kind(apiVersion, kind, e.Catalog.Release())
	}
}

// checkWithModeline is checkPart for a document whose comment names a schema, or none.
func (e *Engine) checkWithModeline(ctx context.Context, world rules.World, source *syntax.Source, stretch yaml.Part, modeline *external.Modeline) rules.Outcome {
	read := yaml.ParsePart(source, stretch, rules.ManifestOptions)
	objects := rules.Manifests(rules.Manifest, read.Roots...)
	if len(objects) == 0 {
		// Other tools do not read "on" as true, as kubectl does.
		read = yaml.ParsePart(source, stretch, yaml.Options{Resolve: yaml.ResolveCore})
	}
	unit := &rules.Unit{Objects: objects, Problems: read.Problems}
	followed := false
	// The schema may change while the document does not, so it is looked at only when linking, and then each time.
	if !modeline.Off() && len(read.Roots) > 0 {
		unit.Check = func(p *rules.Pass) {
			followed = p.Index() != nil && e.External.Check(p, modeline, read.Roots[0], objects)
		}
	}
	outcome := checkDocuments(ctx, world, source, stretch, unit)
	switch {
	case modeline.Off():
		// What it defines is still of use to other documents.
		outcome.Findings, outcome.Summaries, outcome.Unchecked, outcome.Objects = nil, nil, nil, 0
	case followed:
		outcome.Unchecked, outcome.Objects = nil, max(outcome.Objects, 1)
	}
	return outcome
}

// checkClaimed checks what a reader found, but for the documents whose comment switches checks off.
func checkClaimed(ctx context.Context, world rules.World, source *syntax.Source, unit *rules.Unit) rules.Outcome {
	outcome := Registry().Run(ctx, world, source, unit)
	if len(outcome.Findings) == 0 || !strings.Contains(source.Text, external.Marker) {
		return outcome
	}
	for _, stretch := range yaml.Split(source.Text) {
		if external.FindModeline(source, stretch).Off() {
			outcome.Findings = slices.DeleteFunc(outcome.Findings, func(finding *rules.Finding) bool {
				at := finding.Location
				return at.Path == source.Path && stretch.Start <= at.Start && at.Start < stretch.End
			})
		}
	}
	return outcome
}
