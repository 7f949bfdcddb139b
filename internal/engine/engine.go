// Package engine turns files into findings, for the editor and for lint alike.
// It does no I/O, and knows no protocol or output format.
//
// Each file goes through three steps. Discover finds the files that it includes.
// Read checks it by itself, so files are read in parallel and in any order. Link
// adds what depends on the workspace, and checks the targets that the file declares.
// A Ledger then merges the reports of all files. Check drives the steps once, over
// a batch; an editor's session repeats each when something that it read changes.
package engine

import (
	"context"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Engine checks files against one catalog. It is safe for concurrent use.
type Engine struct {
	Catalog *schema.Catalog
	// External supplies the schemas of modelines and locations. Without it only "none" is honoured.
	External *external.Store
	// Charts fetches the charts that are not in the workspace. It is nil when offline.
	Charts install.Fetcher
	// Since, which may be nil, returns the revision that a file is compared with, or nil.
	Since func(path string) *Revision
	// Settings, which may be nil, says which files are excluded and how their findings are graded.
	Settings func(path string) settings.Choices
}

// Result is what Read found in a file. It holds no tree.
type Result struct {
	File
	engine *Engine
	// files keeps recording for as long as the result lives, since later results reuse its parts.
	files files.Reader
	// claimed means that a loader read the whole file, as one part.
	claimed bool
	// deploys means that the file includes others, and so may declare targets.
	deploys   bool
	inclusion rules.Inclusion
	parts     []part
	comments  *ignore.Comments
	muted     []yaml.Part
	unread    []rules.Unread
}

// part is the outcome of a stretch of text that can be checked by itself.
type part struct {
	yaml.Part
	first rules.Outcome
	// linked is the outcome with the workspace known, if that was needed.
	linked *rules.Outcome
}

// Read checks a file by itself. Documents that are unchanged since previous, which may be nil, are not
// read again, so all else that previous read must be as it was. If ctx ends, the result is incomplete.
func (e *Engine) Read(ctx context.Context, known *Knowledge, file File, previous *Result) *Result {
	result := &Result{File: file, engine: e, files: known.Files}
	if e.choices(file.Path).Excluded {
		return result
	}
	if declined, unread := declines(known.Files, file); declined {
		result.unread = unread
		return result
	}
	result.inclusion = known.inclusionOf(file.Path)
	result.deploys = len(known.Includes(file.Path)) > 0 || kustomize.IsKustomization(file.Path)
	result.comments = ignore.Read(file.Path, file.Text, file.WrittenIn())
	world := rules.World{Schemas: rules.Resolver{Catalog: e.Catalog}, Files: known.Files, Inclusion: result.inclusion}
	if len(file.Text) > syntax.MaxFileSize {
		result.parts = []part{{first: tooLarge(file)}}
		return result
	}
	result.muted, result.unread = mutedIn(file), unreadProgram(file)
	source, unit := e.Claim(known, file)
	if unit != nil {
		result.claimed, result.unread = true, append(result.unread, unit.Unread...)
		result.parts = []part{{Part: yaml.Part{End: len(file.Text)}, first: Registry().Run(ctx, world, source, unit)}}
		return result
	}
	if file.IsProgram() || !file.Named && result.inclusion.Role != rules.Built && !mayHoldManifest(file.Text) {
		return result
	}
	source.Dialect = yaml.DialectOf(file.Text)
	unchanged := previous.reusable(result)
	stretches := yaml.Split(file.Text)
	result.parts = make([]part, 0, len(stretches))
	for _, stretch := range stretches {
		next, found := unchanged[file.Text[stretch.Start:stretch.End]]
		if found {
			next = next.movedTo(file.Path, stretch)
		} else if ctx.Err() == nil {
			next = part{Part: stretch, first: e.checkPart(ctx, world, source, stretch)}
		}
		result.parts = append(result.parts, next)
	}
	return result
}

// Claim returns what a loader finds in the file by itself, or a nil unit for a plain manifest.
func (e *Engine) Claim(known *Knowledge, file File) (*syntax.Source, *rules.Unit) {
	input := e.Input(known, file)
	for _, loader := range loaders {
		if unit := loader.Read(input); unit != nil {
			return input.Source, unit
		}
	}
	return input.Source, nil
}

// Input returns a file as loaders get it.
func (e *Engine) Input(known *Knowledge, file File) *load.Input {
	input := e.input(known, file)
	input.Inclusion, input.Includers = known.inclusionOf(file.Path), known.Includers
	return input
}

func (e *Engine) input(known *Knowledge, file File) *load.Input {
	source := &syntax.Source{Path: file.Path, Text: file.Text}
	return &load.Input{Source: source, Language: file.Language, Catalog: e.Catalog, Files: known.Files, Registry: Registry()}
}

// Schemas returns the resolver from a kind to its schema.
func (e *Engine) Schemas(known *Knowledge) rules.Resolver {
	resolver := rules.Resolver{Catalog: e.Catalog, Defined: known.definition}
	if e.External != nil {
		resolver.Located = func(name rules.TypeName) *schema.Kind {
			return e.External.Kind(name.APIVersion, name.Kind, e.Catalog.Release())
		}
	}
	return resolver
}

func (e *Engine) choices(path string) settings.Choices {
	if e.Settings == nil {
		return settings.Choices{}
	}
	return e.Settings(path)
}

func manifestSource(file File) *syntax.Source {
	return &syntax.Source{Path: file.Path, Text: file.Text, Dialect: yaml.DialectOf(file.Text)}
}

func (e *Engine) checkPart(ctx context.Context, world rules.World, source *syntax.Source, stretch yaml.Part) rules.Outcome {
	if modeline := external.FindModeline(source, stretch); modeline.Off() || e.External.CanFollow(modeline) {
		return e.checkWithModeline(ctx, world, source, stretch, modeline)
	}
	// An outcome holds no tree, so the next part can have this one's memory.
	options := rules.ManifestOptions
	options.Arena = yaml.NewArena()
	defer options.Arena.Release()
	read := yaml.ParsePart(source, stretch, options)
	unit := &rules.Unit{Objects: rules.Manifests(rules.Manifest, read.Roots...), Problems: read.Problems}
	if strays := rules.Strays(read.Roots...); len(strays) > 0 && len(read.Problems) == 0 {
		unit.Check = func(p *rules.Pass) { structure.ReportStrays(p, strays) }
	}
	return checkDocuments(ctx, world, source, stretch, unit)
}

func checkDocuments(ctx context.Context, world rules.World, source *syntax.Source, stretch yaml.Part, unit *rules.Unit) rules.Outcome {
	outcome := Registry().Run(ctx, world, source, unit)
	if len(unit.Problems) > 0 {
		outcome.Masked = append(outcome.Masked, maskBrokenSecret(source, stretch)...)
	}
	return outcome
}

func tooLarge(file File) rules.Outcome {
	var reporter rules.Reporter
	reporter.ReportAt(rules.LimitExceeded, syntax.Location{Path: file.Path}, "this file is larger than the limit of %d MiB", syntax.MaxFileSize>>20)
	return rules.Outcome{Findings: reporter.Findings()}
}

// Summaries returns the summaries of the file's objects.
func (r *Result) Summaries() (all []*index.Object) {
	for i := range r.parts {
		all = append(all, r.parts[i].first.Summaries...)
	}
	return all
}

// Definitions returns the kinds that the file's CRDs define.
func (r *Result) Definitions() (all []*schema.Kind) {
	for i := range r.parts {
		all = append(all, r.parts[i].first.Definitions...)
	}
	return all
}
