// Package engine turns a file's text into findings, for the editor and for lint
// alike. It does no I/O, and knows no protocol or output format.
//
// A file is checked in two steps. Read needs no other object, so files are read
// in parallel and in any order. Link then adds what depends on the workspace.
package engine

import (
	"context"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/index"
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
	Files   files.Reader
	// External supplies the schemas of modelines and locations. Without it only "none" is honoured.
	External *external.Store
	// Settings, which may be nil, says which files are excluded and how their findings are graded.
	Settings func(path string) settings.Choices
}

// Result is what Read found in a file. It holds no tree.
type Result struct {
	File
	engine *Engine
	// claimed means that a reader took the whole file as one part.
	claimed bool
	// use is what other files said of this one when it was read.
	use      rules.Use
	parts    []part
	comments *ignore.Comments
	unread   []rules.Unread
}

// part is the outcome of a stretch of text that can be checked by itself.
type part struct {
	yaml.Part
	first rules.Outcome
	// linked is the outcome with the workspace known, if that was needed.
	linked *rules.Outcome
}

// Read checks a file by itself. Documents that are unchanged since previous,
// which may be nil, are not read again. If ctx ends, the result is incomplete.
func (e *Engine) Read(ctx context.Context, file File, previous *Result) *Result {
	if e.choices(file.Path).Excluded {
		return &Result{File: file, engine: e}
	}
	if declined, unread := e.declines(file); declined {
		return &Result{File: file, engine: e, unread: unread}
	}
	reach := rules.Near
	if previous != nil && previous.use != nil {
		reach = rules.Far
	}
	result := e.readAs(ctx, file, Registry().FindUse(e.Files, file.Path, reach), previous)
	if use := result.farUse(); use != nil {
		return e.readAs(ctx, file, use, nil)
	}
	return result
}

func (e *Engine) readAs(ctx context.Context, file File, use rules.Use, previous *Result) *Result {
	result := &Result{File: file, engine: e, use: use, comments: ignore.Read(file.Path, file.Text, file.WrittenIn())}
	world := rules.World{Catalog: e.Catalog, Files: e.Files, Use: use}
	if len(file.Text) > syntax.MaxFileSize {
		result.parts = []part{{first: tooLarge(file)}}
		return result
	}
	result.unread = unreadProgram(file)
	source, unit := e.claimAs(file, use)
	if unit != nil {
		result.claimed = true
		result.parts = []part{{Part: yaml.Part{End: len(file.Text)}, first: checkClaimed(ctx, world, source, unit)}}
		return result
	}
	if file.IsProgram() || !file.Named && !mayHoldManifest(file.Text) {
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

// Claim returns what a special reader finds in the file, or a nil unit for a plain manifest.
func (e *Engine) Claim(file File) (*syntax.Source, *rules.Unit) {
	return e.claimAs(file, Registry().FindUse(e.Files, file.Path, rules.Near))
}

func (e *Engine) claimAs(file File, use rules.Use) (*syntax.Source, *rules.Unit) {
	source := &syntax.Source{Path: file.Path, Text: file.Text}
	return source, Registry().Claim(&rules.Input{Source: source, Language: file.Language, Catalog: e.Catalog, Files: e.Files, Use: use})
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
