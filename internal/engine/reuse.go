package engine

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// reusable returns the parts of an earlier result that still hold, by their text.
func (r *Result) reusable(next *Result) map[string]part {
	if r == nil || r.claimed || r.engine != next.engine || r.inclusion != next.inclusion || r.Path != next.Path || len(r.parts) < 2 || yaml.DialectOf(r.Text) != yaml.DialectOf(next.Text) {
		return nil
	}
	parts := make(map[string]part, len(r.parts))
	for _, known := range r.parts {
		if known.End > known.Start {
			parts[r.Text[known.Start:known.End]] = known
		}
	}
	return parts
}

// movedTo returns the part for the same text at another place in its file.
func (p part) movedTo(path string, place yaml.Part) part {
	if delta := place.Start - p.Start; delta != 0 {
		p.first = shifted(p.first, path, delta)
		if p.linked != nil {
			linked := shifted(*p.linked, path, delta)
			p.linked = &linked
		}
	}
	p.Part = place
	return p
}

func shifted(outcome rules.Outcome, path string, delta int) rules.Outcome {
	outcome.Findings = slices.Clone(outcome.Findings)
	for i, finding := range outcome.Findings {
		outcome.Findings[i] = finding.Shifted(path, delta)
	}
	outcome.Summaries = slices.Clone(outcome.Summaries)
	for i, summary := range outcome.Summaries {
		outcome.Summaries[i] = summary.Shifted(delta)
	}
	outcome.Masked = slices.Clone(outcome.Masked)
	for i, masked := range outcome.Masked {
		if masked.Path == path {
			outcome.Masked[i] = masked.Shifted(delta)
		}
	}
	return outcome
}
