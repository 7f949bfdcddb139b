package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
)

// consult puts the objects of some reports, of which any may be nil, to an adviser, and sifts its findings.
func (w *Workspace) consult(ctx context.Context, adviser engine.Adviser, reports []*engine.Report, known *engine.Knowledge) *engine.Advice {
	subjects := make([][]*engine.Subject, len(reports))
	failures := inParallel(ctx, len(reports), func(i int) error {
		if reports[i] != nil {
			subjects[i] = w.Engine(reports[i].Path).Subjects(ctx, reports[i], known)
		}
		return nil
	})
	advice := adviser(ctx, slices.Concat(subjects...), known)
	advice.Failures = append(advice.Failures, failures...)
	for _, answer := range advice.Answers {
		answer.Findings = w.Engine(answer.Report.Path).Sift(answer.Findings)
	}
	return advice
}

// heed adds advice to a run, and to the reports that the run is about to be gathered from.
func heed(run *engine.Run, advice *engine.Advice) {
	run.Advice, run.Failures = advice, append(run.Failures, advice.Failures...)
	for _, answer := range advice.Answers {
		report := answer.Report
		report.Findings = append(report.Findings, answer.Findings...)
		if i := slices.Index(report.Unchecked, answer.Type); i >= 0 && answer.Judged {
			report.Unchecked = slices.Delete(report.Unchecked, i, i+1)
		}
	}
}
