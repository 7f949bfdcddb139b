package engine

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Run is the outcome of checking many files.
type Run struct {
	// Findings are sorted by file and place.
	Findings []*rules.Finding
	// Reports has the report of each file that holds an object or a finding, in the order given.
	Reports []*Report
	// Texts has every file that a finding points to, by path.
	Texts   map[string]*Text
	Objects int
	// Unchecked counts the objects of each kind that has no schema.
	Unchecked map[rules.TypeName]int
	// Baselined counts the findings that a baseline took out, and Excluded the files that settings did.
	Baselined, Excluded int
	// Advice is nil unless a cluster was asked. Its findings and failures are among the run's.
	Advice *Advice
	// Failures are what went wrong with the run itself, such as an unreadable file.
	Failures []error

	masked map[string][]syntax.Location
}

// Text is a file as it is shown to the user.
type Text struct {
	// Name is the path as the user would write it.
	Name    string
	Content string
	// Masked lists the values that must not be shown, sorted and disjoint.
	Masked []syntax.Location
}

// Count returns the number of findings of a severity.
func (r *Run) Count(severity rules.Severity) (count int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// UncheckedObjects returns the number of objects that have no schema.
func (r *Run) UncheckedObjects() (count int) {
	for _, objects := range r.Unchecked {
		count += objects
	}
	return count
}

// GatherMasks collects what the reports mask, by file, and gives it to the texts.
func (r *Run) GatherMasks() {
	r.masked = map[string][]syntax.Location{}
	for _, report := range r.Reports {
		for _, masked := range report.Masked {
			r.masked[masked.Path] = append(r.masked[masked.Path], masked)
		}
	}
	for path, ranges := range r.masked {
		if r.masked[path] = merged(ranges); r.Texts[path] != nil {
			r.Texts[path].Masked = r.masked[path]
		}
	}
}

// MaskedIn returns what must not be shown of a file, even one that no finding points to.
func (r *Run) MaskedIn(path string) []syntax.Location { return r.masked[path] }

// merged sorts ranges, and joins those that overlap.
func merged(ranges []syntax.Location) (joined []syntax.Location) {
	slices.SortFunc(ranges, func(a, b syntax.Location) int { return a.Start - b.Start })
	for _, next := range ranges {
		if last := len(joined) - 1; last >= 0 && next.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
