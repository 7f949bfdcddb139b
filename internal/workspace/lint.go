package workspace

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/engine"
)

// Lint checks the targets: each by itself, then each in the light of the others.
func (w *Workspace) Lint(ctx context.Context, targets *Targets) *engine.Run {
	run, known := &engine.Run{Failures: slices.Clone(targets.failures)}, engine.NewKnowledge()
	var results []*engine.Result
	for len(results) < len(targets.files) {
		w.progress.start(len(targets.files))
		more := w.readAll(ctx, &Targets{files: targets.files[len(results):]}, known, run)
		results = append(results, more...)
		targets.admitDeployed(more)
	}
	reports := w.linkAll(ctx, targets, results, known, run)
	if w.adviser != nil {
		heed(run, w.consult(ctx, w.adviser, reports, known))
	}
	w.gather(run, targets, reports)
	if w.baseline != nil {
		w.baseline.Apply(run)
	}
	run.Failures = append(run.Failures, w.external.TakeFailures()...)
	return run
}

// readAll returns a result for each target, nil where it is excluded or unreadable.
func (w *Workspace) readAll(ctx context.Context, targets *Targets, known *engine.Knowledge, run *engine.Run) []*engine.Result {
	results := make([]*engine.Result, len(targets.files))
	var excluded atomic.Int64
	failures := targets.each(ctx, func(i int, file target) error {
		defer w.progress.Read.Add(1)
		chosen := w.choices(file.path)
		if chosen.Excluded {
			excluded.Add(1)
			return nil
		}
		text, err := w.readTarget(file.path)
		if err != nil {
			return describe(file.name, err)
		}
		results[i] = w.engineFor(chosen).Read(ctx, engine.File{Path: file.path, Text: text, Named: file.named}, nil)
		known.Learn(results[i])
		return nil
	})
	run.Failures = append(run.Failures, failures...)
	run.Excluded += int(excluded.Load())
	return results
}

// linkAll drops each result as it goes, so that its memory is free for the reports.
func (w *Workspace) linkAll(ctx context.Context, targets *Targets, results []*engine.Result, known *engine.Knowledge, run *engine.Run) []*engine.Report {
	reports := make([]*engine.Report, len(results))
	run.Failures = append(run.Failures, targets.each(ctx, func(i int, _ target) error {
		defer w.progress.Linked.Add(1)
		if results[i] != nil {
			reports[i], results[i] = results[i].Link(ctx, known), nil
		}
		return nil
	})...)
	return reports
}

// each calls work for the targets in parallel. It catches a panic itself, to name the file.
func (t *Targets) each(ctx context.Context, work func(int, target) error) []error {
	return inParallel(ctx, len(t.files), func(i int) (failure error) {
		if crash := guarded(func() error { failure = work(i, t.files[i]); return nil }); crash != nil {
			return fmt.Errorf("%s: %w", t.files[i].name, crash)
		}
		return failure
	})
}

// readTarget is Disk.Read for a path that the walk or the user has vouched for.
func (w *Workspace) readTarget(path string) (string, error) {
	if text, ok := w.Disk.Overlay(path); ok {
		return text, nil
	}
	return readText(path)
}
