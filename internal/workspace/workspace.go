// Package workspace is where files come from: it walks folders, reads and
// writes text without leaving its roots, loads schemas, and feeds the engine.
//
// It holds no rule, and knows no protocol or output format.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
)

// Options are the user's choices.
type Options struct {
	// Release is 0 if none was chosen.
	Release schema.Release
	// Schemas are CRDs, OpenAPI documents, or folders of them.
	Schemas []string
	// External says where other schemas may come from. Nothing in a workspace may set it.
	External external.Options
	// Adviser, which may be nil, is asked about every object that Lint finds. Nothing in a workspace may set it.
	Adviser engine.Adviser
	// Editor applies where nothing else makes a choice.
	Editor EditorSettings
	// Baseline and Progress, which may be nil, are for Lint and Fix.
	Baseline *Baseline
	Progress *Progress
}

// EditorSettings are the choices of the lowest precedence.
type EditorSettings struct {
	Release schema.Release
	Schemas []string
	// Rules gives rules another severity, by id; 0 is off.
	Rules map[string]rules.Severity
}

// Workspace is a set of folders with the means to check their files. It is safe for concurrent use.
type Workspace struct {
	Disk     *Disk
	external *external.Store
	adviser  engine.Adviser
	baseline *Baseline
	progress *Progress
	// flags beat a settings file, which beats defaults.
	flags, defaults settings.Choices

	// settings are by folder, and schemas by path.
	settings once[string, folderSettings]
	schemas  once[string, loadedSchemas]
	engines  once[catalogKey, *engine.Engine]
}

// New returns a workspace over disk. Schemas that cannot be loaded are left out and returned as failures.
func New(disk *Disk, options Options) (w *Workspace, failures []error) {
	w = &Workspace{
		Disk: disk, external: external.New(options.External), adviser: options.Adviser,
		baseline: options.Baseline, progress: cmp.Or(options.Progress, &Progress{}),
		flags:    settings.Choices{Release: options.Release, Schemas: options.Schemas},
		defaults: settings.Choices{Release: options.Editor.Release, Schemas: options.Editor.Schemas},
	}
	if len(options.Editor.Rules) > 0 {
		w.defaults.Rules = append(w.defaults.Rules, options.Editor.Rules)
	}
	for _, given := range slices.Concat(options.Editor.Schemas, options.Schemas) {
		failures = append(failures, w.schemasAt(given).failures...)
	}
	return w, failures
}

// inParallel calls work for each index below count, and returns the errors in
// that order. A panic becomes an error, so one file cannot end the run.
func inParallel(ctx context.Context, count int, work func(i int) error) (failures []error) {
	errs := make([]error, count)
	// Neighbouring files tend to need the same schema, so workers that took them in turn would wait for each other.
	stride := 1 + min(count/(32*runtime.GOMAXPROCS(0)), 63)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for start := int(next.Add(int64(stride))) - stride; start < count; start = int(next.Add(int64(stride))) - stride {
				for i := start; i < min(start+stride, count) && ctx.Err() == nil; i++ {
					errs[i] = guarded(func() error { return work(i) })
				}
			}
		})
	}
	workers.Wait()
	for _, err := range errs {
		if err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
