package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
)

// Lint checks the inputs, and all that they deploy.
func (w *Workspace) Lint(ctx context.Context, inputs *Inputs) *engine.Run {
	batch := &engine.Batch{Engine: w.Engine, Load: w.readTrusted, Progress: w.progress}
	known := engine.NewKnowledge(loadedDisk{w.Disk, batch}, nil)
	run := &engine.Run{Failures: slices.Clone(inputs.failures), Ledger: engine.NewLedger(known, w.choices, w.Disk.RootOf)}
	batch.Known, batch.Ledger = known, run.Ledger
	if len(inputs.partialRoots) > 0 {
		batch.Others = inputs.others
	}
	batch.Files = make([]engine.File, 0, len(inputs.files))
	for _, file := range inputs.files {
		if w.choices(file.path).Excluded {
			run.Excluded++
		} else {
			batch.Files = append(batch.Files, engine.File{Path: file.path, Named: file.named})
		}
	}
	checked := batch.Check(ctx)
	for _, failure := range checked.Failures {
		run.Failures = append(run.Failures, describe(inputs.nameOf(failure.Path), failure.Err))
	}
	run.Findings = batch.Findings()
	if w.adviser != nil {
		addAdvice(run, w.consultAll(ctx, known, run.Ledger, checked))
	}
	w.gather(run, inputs, checked.Reports)
	w.applyBaselines(run, known.Files)
	run.Failures = slices.Concat(run.Failures, w.external.TakeFailures(), w.since.failures.Take())
	return run
}

// readTrusted is Disk.Read for a resolved path that a walk, a loader or the user has already approved.
func (w *Workspace) readTrusted(path string) (string, error) {
	if text, ok := w.Disk.Overlay(path); ok {
		return text, nil
	}
	return readText(path)
}

// loadedDisk spares loaders a second reading of the files that a batch holds.
type loadedDisk struct {
	*Disk
	batch *engine.Batch
}

func (d loadedDisk) Read(path string) (string, error) {
	if text, isLoaded := d.batch.Text(path); isLoaded {
		return text, nil
	}
	return d.Disk.Read(path)
}
