package rules

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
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

// explainPasted drops the errors that a pasted character causes, and keeps the finding on the character.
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
