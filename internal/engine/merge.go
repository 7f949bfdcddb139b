package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// merge returns one finding for each mistake that any report has found in a file, at the place where it belongs.
func (l *Ledger) merge(file string) []*rules.Finding {
	own := l.reports[file]
	if own == nil {
		own = &Report{}
	}
	var final []*rules.Finding
	var targets []*TargetReport
	for _, contributor := range l.Contributors(file) {
		final = append(final, l.shares[file][contributor].written...)
		targets = append(targets, l.shares[file][contributor].built...)
	}
	// A provisional finding counts only if a target has it too. It is then the one shown,
	// since its fixes were made for the text as it is written.
	provisional := map[rules.Mistake]*rules.Finding{}
	for _, finding := range own.Findings {
		switch {
		case finding.Location.Path != file, finding.Rule == structure.WrongType && isQuotedByAll(targets, finding.Location):
		case !own.Built || finding.Group == rules.Syntax:
			final = append(final, finding)
		case len(targets) > 0:
			provisional[finding.Mistake()] = finding
		case finding.Rule != rules.MissingField:
			// No target could read the file, but one may yet supply what it lacks.
			final = append(final, finding)
		}
	}
	final = append(final, l.mergeTargets(targets, provisional, final)...)
	return slices.DeleteFunc(final, func(finding *rules.Finding) bool {
		at := finding.Location
		return at.Path == file && slices.ContainsFunc(own.muted, func(part yaml.Part) bool { return part.Start <= at.Start && at.Start < part.End })
	})
}

func isQuotedByAll(targets []*TargetReport, at syntax.Location) bool {
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(target *TargetReport) bool { return !slices.Contains(target.Quoted, at) })
}

// occurrence is one mistake, with the targets that have it.
type occurrence struct {
	finding *rules.Finding
	targets []string
	// includedAt has the line that brings the object into each of those targets.
	includedAt []syntax.Location
	// asWritten means that the text has the mistake before any target builds it.
	asWritten bool
	// byDefault means that a chart has it with its own values.
	byDefault bool
}

func (l *Ledger) mergeTargets(targets []*TargetReport, provisional map[rules.Mistake]*rules.Finding, final []*rules.Finding) (merged []*rules.Finding) {
	refused, reported := map[syntax.Location]bool{}, map[rules.Mistake]*rules.Finding{}
	refusedBy := map[*rules.Rule][]syntax.Location{}
	for _, finding := range final {
		reported[finding.Mistake()] = finding
		if isRefusal(finding) {
			refused[finding.Location] = true
			refusedBy[finding.Rule] = append(refusedBy[finding.Rule], finding.Location)
		}
	}
	refusedAsWritten := map[syntax.Location]*rules.Finding{}
	for _, finding := range provisional {
		if other := refusedAsWritten[finding.Location]; isRefusal(finding) && (other == nil || finding.Rule.ID < other.Rule.ID) {
			refusedAsWritten[finding.Location] = finding
		}
	}
	inOrder := rules.Distinct(slices.Collect(maps.Values(provisional)))
	var order []*occurrence
	sightings, all := map[rules.Mistake]*occurrence{}, map[string]bool{}
	for _, target := range targets {
		all[target.Path] = true
		for _, finding := range slices.Concat(target.Findings, target.inherited(inOrder)) {
			// A build may show that what was only suspect is sure to fail.
			suspected := reported[finding.Mistake()]
			if refused[finding.Location] || suspected != nil && suspected.Severity <= finding.Severity {
				continue
			}
			if suspected != nil {
				// Its fingerprint must not depend on the name that it is rendered with.
				confirmed := *finding
				confirmed.Object = suspected.Object
				finding = &confirmed
			}
			// A template by itself may mark more or less of the same text than a rendering does.
			at := finding.Location
			overlaps := func(other syntax.Location) bool { return other.Start < at.End && at.Start < other.End }
			if slices.ContainsFunc(refusedBy[finding.Rule], overlaps) ||
				finding.Rule == rules.SyntaxError && slices.ContainsFunc(refusedBy[structure.WrongType], overlaps) {
				continue
			}
			written := provisional[finding.Mistake()]
			if written == nil && isRefusal(finding) {
				// What a build adds may change which rule objects to the same text.
				written = refusedAsWritten[finding.Location]
			}
			shown := placed(finding, written)
			seen := sightings[shown.Mistake()]
			if seen == nil {
				seen = &occurrence{finding: shown, asWritten: written != nil}
				sightings[shown.Mistake()] = seen
				order = append(order, seen)
			} else if shown.Severity < seen.finding.Severity {
				seen.finding = shown
			}
			seen.byDefault = seen.byDefault || target.IsDefault
			if len(seen.targets) == 0 || seen.targets[len(seen.targets)-1] != target.Path {
				seen.targets = append(seen.targets, target.Path)
				seen.includedAt = append(seen.includedAt, includedAt(finding))
			}
		}
	}
	for _, seen := range order {
		merged = append(merged, l.show(seen, len(all))...)
	}
	return merged
}

// inherited returns those of a file's findings, which are in source order, that lie in objects the target leaves unchanged.
func (t *TargetReport) inherited(written []*rules.Finding) (findings []*rules.Finding) {
	for _, object := range t.Unchanged {
		first, _ := slices.BinarySearchFunc(written, object.Extent.Start, func(f *rules.Finding, start int) int { return f.Location.Start - start })
		for _, finding := range written[first:] {
			if finding.Location.Start > object.Extent.End {
				break
			}
			own := *finding
			own.Built = &rules.Placement{IncludedAt: object.IncludedAt}
			findings = append(findings, &own)
		}
	}
	return findings
}

// isRefusal reports whether a finding is an error in the very text that it marks.
func isRefusal(finding *rules.Finding) bool {
	return finding.Severity == rules.Error && finding.Rule != rules.MissingField
}

func includedAt(finding *rules.Finding) syntax.Location {
	if finding.Built == nil {
		return syntax.Location{}
	}
	return finding.Built.IncludedAt
}

// placed returns a target's finding where its author would look. Written is the same finding on the unbuilt text, or nil.
func placed(finding, written *rules.Finding) *rules.Finding {
	switch {
	case written != nil && written.Severity == finding.Severity:
		return written
	case written == nil && finding.Built != nil && finding.Built.LastLayer.Path != "":
		return movedFinding(finding, finding.Built.LastLayer, "it conflicts with this")
	}
	return finding
}

// movedFinding returns a finding at another place, with the former one related.
func movedFinding(finding *rules.Finding, to syntax.Location, former string) *rules.Finding {
	moved := *finding
	moved.Location, moved.Fixes, moved.Built = to, nil, nil
	moved.Related = slices.DeleteFunc(slices.Clone(finding.Related), func(related rules.Related) bool { return related.Location == to })
	return moved.SeeAt(finding.Location, "%s", former)
}

// show returns the findings for a mistake in a file that takes part in some number of targets.
func (l *Ledger) show(seen *occurrence, targets int) (shown []*rules.Finding) {
	finding := *seen.finding
	finding.Targets, finding.Built = slices.Compact(slices.Sorted(slices.Values(seen.targets))), nil
	if len(finding.Targets) == targets || seen.byDefault {
		return []*rules.Finding{&finding}
	}
	if finding.Rule == rules.MissingField && seen.asWritten && !slices.Contains(seen.includedAt, syntax.Location{}) {
		for i, at := range seen.includedAt {
			moved := movedFinding(&finding, at, "it is missing here; other targets supply it")
			moved.Message = strings.ReplaceAll(strings.Replace(finding.Object, "/", " ", 1), " /", " ") + ": " + finding.Message
			moved.Targets = seen.targets[i : i+1]
			shown = append(shown, moved)
		}
		return shown
	}
	finding.Message += " (in " + l.nameTargets(finding.Targets) + ")"
	// The text is right for the other targets.
	finding.Fixes = slices.Clone(finding.Fixes)
	for i := range finding.Fixes {
		finding.Fixes[i].Safe = false
	}
	return []*rules.Finding{&finding}
}

func (l *Ledger) nameTargets(paths []string) string {
	const maxNamed = 3
	var names []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		names = append(names, l.NameOf(path))
	}
	if len(paths) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-maxNamed)
	}
	return strings.Join(names, ", ")
}

// NameOf returns a target's path from the top of its workspace.
func (l *Ledger) NameOf(target string) string {
	if name := strings.TrimPrefix(strings.TrimPrefix(target, l.root(target)), "/"); name != "" {
		return name
	}
	return "."
}
