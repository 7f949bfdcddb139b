package engine

import (
	"context"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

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

// mutedIn returns the documents of a file whose comment switches checks off.
func mutedIn(file File) (muted []yaml.Part) {
	if !strings.Contains(file.Text, external.Marker) {
		return nil
	}
	source := &syntax.Source{Path: file.Path, Text: file.Text}
	return slices.DeleteFunc(yaml.Split(file.Text), func(stretch yaml.Part) bool { return !external.FindModeline(source, stretch).Off() })
}
