package engine

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
)

// Batch is a set of files that are checked together, once.
type Batch struct {
	// Files need no text yet. What they deploy is checked along with them.
	Files  []File
	Known  *Knowledge
	Ledger *Ledger
	// Engine returns the engine for a file, and Load its text.
	Engine func(path string) *Engine
	Load   func(path string) (string, error)
	// Others lists the rest of the workspace, in which further targets may build the files.
	// It is nil if there is none, and is called only if those could make a difference.
	Others func() []string
	// Targets, if set, gives each file's targets in place of the loaders.
	Targets func(path string) []*load.Target
	// Progress, which may be nil, is kept current.
	Progress *Progress

	entries []*entry
	byPath  map[string]*entry
}

// Progress counts the files of a batch that have been through each step.
type Progress struct{ Total, Read, Linked atomic.Int64 }

// entry is a file on its way through the steps.
type entry struct {
	File
	// outside marks a file that was not asked for, but whose targets build one that was.
	outside  bool
	isLoaded bool
	includes []load.Include
	result   *Result
	report   *Report
	failure  error
}

// Checked is the outcome of a batch.
type Checked struct {
	// Reports are those of the given files, in order, and then of those that they deploy.
	Reports []*Report
	// Outside are those of the other files whose targets build the given ones.
	Outside  []*Report
	Failures []Failure
}

// Failure is a file that could not be checked.
type Failure struct {
	Path string
	Err  error
}

// Check takes the files through every step, and puts their reports in the ledger.
func (b *Batch) Check(ctx context.Context) *Checked {
	if b.Progress == nil {
		b.Progress = &Progress{}
	}
	b.byPath = make(map[string]*entry, len(b.Files))
	for _, file := range b.Files {
		b.add(&entry{File: file})
	}
	if b.Others != nil {
		b.Known.Index.SetPartial()
	}
	b.discoverDeployed(ctx)
	if b.Others != nil {
		b.discoverDeployers(ctx, b.nearbyDeployers())
	}

	// Searching the workspace costs far more than checking a few files. It is done only if a target may build them.
	searched := b.Others == nil
	if !searched && b.hasKustomizationAbove() {
		b.discoverDeployers(ctx, b.Others())
		searched = true
	}
	b.checkAll(ctx)
	if !searched && slices.ContainsFunc(b.entries, b.mayBeFixedByBuild) && b.discoverDeployers(ctx, b.Others()) {
		b.checkAll(ctx)
	}

	checked := &Checked{}
	for _, e := range b.entries {
		switch {
		case e.failure != nil:
			checked.Failures = append(checked.Failures, Failure{e.Path, e.failure})
		case e.report == nil:
		case e.outside:
			checked.Outside = append(checked.Outside, e.report)
		default:
			checked.Reports = append(checked.Reports, e.report)
		}
		if e.report != nil {
			b.Ledger.Put(e.Path, e.report)
		}
	}
	return checked
}

func (b *Batch) add(e *entry) {
	if b.byPath[e.Path] == nil {
		b.byPath[e.Path] = e
		b.entries = append(b.entries, e)
	}
}

// each runs a step in parallel for the entries that have not failed.
func each(ctx context.Context, entries []*entry, step func(*entry) error) {
	parallel.Each(ctx, len(entries), func(i int) {
		if e := entries[i]; e.failure == nil {
			e.failure = parallel.Guarded(func() error { return step(e) })
		}
	})
}

// discover loads some files, and declares what they include. Declaring in order lets lists of includers grow at their end.
func (b *Batch) discover(ctx context.Context, entries []*entry) {
	each(ctx, entries, func(e *entry) (err error) {
		if e.Text, err = b.Load(e.Path); err != nil {
			return err
		}
		e.includes = b.Engine(e.Path).Discover(b.Known, e.File)
		if e.outside && len(e.includes) == 0 {
			e.Text = ""
		}
		return nil
	})
	for _, e := range entries {
		e.isLoaded = e.failure == nil && !e.outside && ctx.Err() == nil
		if len(e.includes) > 0 {
			b.Known.Declare(e.Path, e.includes)
		}
	}
}

// Text returns that of one of the batch's files, if it has been loaded. Loaders may call it during Check.
func (b *Batch) Text(path string) (string, bool) {
	if e := b.byPath[path]; e != nil && e.isLoaded {
		return e.Text, true
	}
	return "", false
}

// discoverDeployed loads the files, and adds all that they deploy.
func (b *Batch) discoverDeployed(ctx context.Context) {
	for done := 0; done < len(b.entries); {
		latest := b.entries[done:]
		done = len(b.entries)
		b.discover(ctx, latest)
		for _, e := range latest {
			for _, include := range e.includes {
				if include.Role.IsDeployed() && !b.Engine(include.Path).choices(include.Path).Excluded {
					b.add(&entry{File: File{Path: include.Path}})
				}
			}
		}
	}
}

// nearbyDeployers returns the charts and projects that the files lie in, and the settings that may install those. They need no search.
func (b *Batch) nearbyDeployers() (found []string) {
	tried, triedForProject := map[string]bool{}, map[string]bool{}
	for _, file := range b.Files {
		if folder := files.Folder(file.Path); file.IsProgram() && !triedForProject[folder] {
			triedForProject[folder] = true
			found = append(found, pulumi.Above(b.Known.Files, file.Path)...)
		}
		if folder := files.Folder(file.Path); !tried[folder] {
			tried[folder] = true
			found = append(found, helm.Above(b.Known.Files, file.Path)...)
			if top := files.Above(b.Known.Files, file.Path, settings.Name); top != "" {
				found = append(found, strings.TrimSuffix(top, "/")+"/"+settings.Name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// discoverDeployers adds those of some other files that include the given ones, and reports whether there are any.
func (b *Batch) discoverDeployers(ctx context.Context, candidates []string) bool {
	var others []*entry
	for _, path := range candidates {
		if other := (&entry{File: File{Path: path}, outside: true}); b.byPath[path] == nil && !other.IsProgram() {
			others = append(others, other)
		}
	}
	b.discover(ctx, others)
	given := make([]string, len(b.Files))
	for i, file := range b.Files {
		given[i] = file.Path
	}
	isDeployer := map[string]bool{}
	for _, path := range b.Known.Deployers(given...) {
		isDeployer[path] = true
	}
	before := len(b.entries)
	for _, other := range others {
		if isDeployer[other.Path] {
			b.add(other)
		}
	}
	return len(b.entries) > before
}

func (b *Batch) hasKustomizationAbove() bool {
	tried := map[string]bool{}
	return slices.ContainsFunc(b.Files, func(file File) bool {
		folder := files.Folder(file.Path)
		isNew := !tried[folder]
		tried[folder] = true
		return isNew && len(kustomize.Above(b.Known.Files, file.Path)) > 0
	})
}

func (b *Batch) mayBeFixedByBuild(e *entry) bool {
	mayBeFixed := func(finding *rules.Finding) bool {
		return finding.Severity == rules.Error && finding.Group != rules.Syntax || finding.Group == rules.References
	}
	return e.report != nil && !e.IsProgram() && slices.ContainsFunc(e.report.Findings, mayBeFixed) && !helm.IsTemplateFile(b.Known.Files, e.Path)
}

func (b *Batch) checkAll(ctx context.Context) {
	b.Progress.Total.Store(int64(len(b.entries)))
	b.Progress.Read.Store(0)
	b.Progress.Linked.Store(0)
	each(ctx, b.entries, func(e *entry) error {
		e.result = b.Engine(e.Path).Read(ctx, b.Known, e.File, nil)
		b.Known.Learn(e.result)
		b.Progress.Read.Add(1)
		return nil
	})
	each(ctx, b.entries, func(e *entry) error {
		if b.Targets == nil {
			e.report = e.result.Link(ctx, b.Known)
		} else {
			e.report = e.result.LinkAlone(ctx, b.Known)
			e.result.engine.checkTargets(ctx, b.Known, e.report, b.Targets(e.Path))
		}
		// This frees its memory for the reports.
		e.result = nil
		b.Progress.Linked.Add(1)
		return nil
	})
}

// Findings returns those of the batch's own files, and of the files that those import or build.
func (b *Batch) Findings() (findings []*rules.Finding) {
	isOwn := func(path string) bool { return b.byPath[path] != nil && !b.byPath[path].outside }
	for _, path := range b.Ledger.TakeChanged() {
		if isOwn(path) || slices.ContainsFunc(b.Ledger.Contributors(path), isOwn) {
			findings = append(findings, b.Ledger.In(path)...)
		}
	}
	return findings
}
