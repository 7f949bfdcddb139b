package rules

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// The rules for what readers report. Their pages are in package structure.
var (
	SyntaxError        = &Rule{ID: "syntax-error", Group: Syntax, Severity: Error}
	DuplicateKey       = &Rule{ID: "duplicate-key", Group: Syntax, Severity: Error}
	LostSeparator      = &Rule{ID: "lost-separator", Group: Syntax, Severity: Error}
	LimitExceeded      = &Rule{ID: "limit-exceeded", Group: Syntax, Severity: Error}
	MergeClash         = &Rule{ID: "merge-clash", Group: Syntax, Severity: Warning}
	UnrenderedTemplate = &Rule{ID: "unrendered-template", Group: Syntax, Severity: Warning}
	PastedCharacter    = &Rule{ID: "pasted-character", Group: Syntax, Severity: Error}
)

// ReportProblems reports what a reader met.
func (r *Reporter) ReportProblems(problems []syntax.Problem) {
	ruleOf := [...]*Rule{
		syntax.Malformed: SyntaxError, syntax.DuplicateKey: DuplicateKey, syntax.LostSeparator: LostSeparator,
		syntax.LimitExceeded: LimitExceeded, syntax.MergeClash: MergeClash, syntax.Template: UnrenderedTemplate,
		syntax.PastedSpace: PastedCharacter, syntax.PastedInValue: PastedCharacter,
	}
	for _, problem := range problems {
		finding := r.ReportAt(ruleOf[problem.Fault], problem.Span.Location(), "%s", problem.Message).
			SeeAt(problem.Other.Location(), "the other one is here")
		if problem.Fault == syntax.PastedInValue {
			finding.As(Warning)
		}
		if problem.Fault == syntax.LostSeparator || problem.Fault == syntax.PastedSpace {
			finding.Fix(problem.FixTitle, problem.Fix)
		} else {
			finding.Suggest(problem.FixTitle, problem.Fix)
		}
	}
}

// explainPasted lets a pasted character stand for the errors that it causes.
func explainPasted(findings []*Finding) []*Finding {
	var pasted map[syntax.Location]*Finding
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		if f.Rule == PastedCharacter {
			if pasted == nil {
				pasted = map[syntax.Location]*Finding{}
			}
			pasted[f.Location] = f
			return false
		}
		cause := pasted[f.Location]
		if cause != nil {
			cause.Severity, cause.Field = min(cause.Severity, f.Severity), f.Field
		}
		return cause != nil
	})
}
