package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/rules"
)

// consultAll asks the adviser about the objects of a batch's own files.
func (w *Workspace) consultAll(ctx context.Context, known *engine.Knowledge, ledger *engine.Ledger, checked *engine.Checked) *engine.Advice {
	own := make(map[string]*engine.Report, len(checked.Reports))
	for _, report := range checked.Reports {
		own[report.Path] = report
	}
	return w.consult(ctx, w.adviser, known, slices.Concat(checked.Reports, checked.Outside), own, ledger.Filter)
}

// consult asks an adviser about the objects written in the wanted files, in the form that the senders deploy.
func (w *Workspace) consult(ctx context.Context, adviser engine.Adviser, known *engine.Knowledge, senders []*engine.Report, wanted map[string]*engine.Report, filter engine.FilterFunc) *engine.Advice {
	subjects := make([][]*engine.Subject, len(senders))
	failures := parallel.Failures(ctx, len(senders), func(i int) error {
		subjects[i] = w.Engine(senders[i].Path).Subjects(ctx, known, senders[i], func(path string) *engine.Report { return wanted[path] }, filter)
		return nil
	})
	advice := adviser(ctx, slices.Concat(subjects...), known)
	advice.Failures = append(advice.Failures, failures...)
	for _, answer := range advice.Answers {
		answer.Findings = filter(answer.Findings)
	}
	return advice
}

// addAdvice adds advice to a run, and to the reports that the run is about to be gathered from.
func addAdvice(run *engine.Run, advice *engine.Advice) {
	run.Advice, run.Failures = advice, append(run.Failures, advice.Failures...)
	for _, answer := range advice.Answers {
		run.Findings = append(run.Findings, answer.Findings...)
		report := answer.Report
		if i := slices.Index(report.Unchecked, answer.Type); i >= 0 && answer.Judged {
			report.Unchecked = slices.Delete(report.Unchecked, i, i+1)
		}
	}
	run.Findings = rules.Distinct(run.Findings)
}
