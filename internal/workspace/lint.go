package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// Lint checks the targets: each by itself, then each in the light of the others.
func (w *Workspace) Lint(ctx context.Context, targets *Targets) *engine.Run {
	run := &engine.Run{Failures: slices.Clone(targets.failures)}
	forEachFile := func(work func(i int) error) {
		run.Failures = append(run.Failures, inParallel(ctx, len(targets.files), func(i int) error {
			var failure error
			if crash := guarded(func() error { failure = work(i); return nil }); crash != nil {
				return fmt.Errorf("%s: %w", targets.files[i].name, crash)
			}
			return failure
		})...)
	}

	w.progress.start(len(targets.files))
	var excluded atomic.Int64
	known := engine.NewKnowledge()
	results := make([]*engine.Result, len(targets.files))
	forEachFile(func(i int) error {
		defer w.progress.Read.Add(1)
		file := targets.files[i]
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
	reports := make([]*engine.Report, len(results))
	forEachFile(func(i int) error {
		defer w.progress.Linked.Add(1)
		if results[i] != nil {
			reports[i], results[i] = results[i].Link(ctx, known), nil
		}
		return nil
	})
	if w.adviser != nil {
		heed(run, w.consult(ctx, w.adviser, reports, known))
	}
	w.gather(run, targets, reports)
	if run.Excluded = int(excluded.Load()); w.baseline != nil {
		w.baseline.Apply(run)
	}
	run.Failures = append(run.Failures, w.external.TakeFailures()...)
	return run
}

// readTarget is Disk.Read for a path that the walk or the user has vouched for.
func (w *Workspace) readTarget(path string) (string, error) {
	if text, ok := w.Disk.Overlay(path); ok {
		return text, nil
	}
	return readText(path)
}

func (w *Workspace) gather(run *engine.Run, targets *Targets, reports []*engine.Report) {
	run.Texts, run.Unchecked = make(map[string]*engine.Text, len(reports)), map[rules.TypeName]int{}
	run.Reports = make([]*engine.Report, 0, len(reports))
	for i, report := range reports {
		if report == nil || report.Objects+len(report.Findings) == 0 {
			continue
		}
		run.Reports = append(run.Reports, report)
		run.Texts[report.Path] = &engine.Text{Name: targets.files[i].name, Content: report.Text}
		run.Findings = append(run.Findings, report.Findings...)
		run.Objects += report.Objects
		for _, kind := range report.Unchecked {
			run.Unchecked[kind]++
		}
	}
	for _, finding := range run.Findings {
		for _, path := range pathsOf(finding) {
			if run.Texts[path] == nil {
				// If the file has gone since it was read, its places fall on an empty text.
				content, _ := w.Disk.Read(path)
				run.Texts[path] = &engine.Text{Name: targets.nameOf(path), Content: content}
			}
		}
	}
	run.GatherMasks()

	order := func(a, b *rules.Finding) int {
		return cmp.Or(strings.Compare(run.Texts[a.Location.Path].Name, run.Texts[b.Location.Path].Name),
			a.Location.Start-b.Location.Start, strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(run.Findings, order)
	run.Findings = slices.CompactFunc(run.Findings, sameMistake)
}

// sameMistake finds repeats: two programs that import one constant both report it.
func sameMistake(a, b *rules.Finding) bool {
	return a.Location == b.Location && a.Rule == b.Rule && (a.Message == b.Message || a.Rule != rules.MissingField && a.Group != rules.Cluster)
}

func pathsOf(finding *rules.Finding) []string {
	paths := append(pathsOfFixes(finding), finding.Location.Path)
	for _, related := range finding.Related {
		paths = append(paths, related.Location.Path)
	}
	return paths
}

func pathsOfFixes(finding *rules.Finding) (paths []string) {
	for _, fix := range finding.Fixes {
		for _, edit := range fix.Edits {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}
