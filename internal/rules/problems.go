package rules

import "pulumi-k8s-lsp/internal/syntax"

// The rules for what readers report. Their pages are in package structure.
var (
	SyntaxError        = &Rule{ID: "syntax-error", Group: Syntax, Severity: Error}
	DuplicateKey       = &Rule{ID: "duplicate-key", Group: Syntax, Severity: Error}
	LostSeparator      = &Rule{ID: "lost-separator", Group: Syntax, Severity: Error}
	LimitExceeded      = &Rule{ID: "limit-exceeded", Group: Syntax, Severity: Error}
	MergeClash         = &Rule{ID: "merge-clash", Group: Syntax, Severity: Warning}
	UnrenderedTemplate = &Rule{ID: "unrendered-template", Group: Syntax, Severity: Warning}
)

// ReportProblems reports what a reader met.
func (r *Reporter) ReportProblems(problems []syntax.Problem) {
	ruleOf := [...]*Rule{
		syntax.Malformed: SyntaxError, syntax.DuplicateKey: DuplicateKey, syntax.LostSeparator: LostSeparator,
		syntax.LimitExceeded: LimitExceeded, syntax.MergeClash: MergeClash, syntax.Template: UnrenderedTemplate,
	}
	for _, problem := range problems {
		finding := r.ReportAt(ruleOf[problem.Fault], problem.Span.Location(), "%s", problem.Message).
			SeeAt(problem.Other.Location(), "the other one is here")
		if problem.Fault == syntax.LostSeparator {
			finding.Fix(problem.FixTitle, problem.Fix)
		} else {
			finding.Suggest(problem.FixTitle, problem.Fix)
		}
	}
}
