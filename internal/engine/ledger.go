package engine

import (
	"maps"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/settings"
)

// Ledger holds the latest report of each file, and merges them into the findings that users see.
// It is not safe for concurrent use.
type Ledger struct {
	known    *Knowledge
	settings func(path string) settings.Choices
	// root is what the paths of targets are shown relative to.
	root func(path string) string

	reports map[string]*Report
	// shares holds each report's contribution to a file: by that file, then by the report's.
	shares map[string]map[string]*share
	// merged holds the findings that were made in each file. Some may have moved to stand in another.
	merged map[string][]*rules.Finding
	// movedFrom lists, by file, the others whose findings stand in it.
	movedFrom map[string][]string
	// unmerged holds the files whose entry in merged is out of date, and changed those that TakeChanged has yet to return.
	unmerged, changed map[string]bool
}

// share is what one report says of one file.
type share struct {
	// written are findings from a file that imports this one.
	written []*rules.Finding
	// built has an entry for each of the report's targets that the file takes part in.
	built  []*TargetReport
	masked []secrecy.Range
}

// NewLedger returns an empty ledger. The function root returns the top of the workspace that a file lies in.
func NewLedger(known *Knowledge, choices func(path string) settings.Choices, root func(path string) string) *Ledger {
	return &Ledger{
		known: known, settings: choices, root: root,
		reports: map[string]*Report{}, shares: map[string]map[string]*share{}, merged: map[string][]*rules.Finding{},
		movedFrom: map[string][]string{}, unmerged: map[string]bool{}, changed: map[string]bool{},
	}
}

// Report returns a file's report, or nil.
func (l *Ledger) Report(path string) *Report { return l.reports[path] }

// Put replaces a file's report. A nil one removes it.
func (l *Ledger) Put(path string, report *Report) {
	for file := range sharesOf(l.reports[path]) {
		delete(l.shares[file], path)
		if len(l.shares[file]) == 0 {
			delete(l.shares, file)
		}
		l.unmerged[file] = true
	}
	for file, added := range sharesOf(report) {
		if l.shares[file] == nil {
			l.shares[file] = map[string]*share{}
		}
		l.shares[file][path] = added
		l.unmerged[file] = true
	}
	if l.reports[path].mayHaveFindings() || report.mayHaveFindings() || l.shares[path] != nil {
		l.unmerged[path] = true
	}
	if report == nil {
		delete(l.reports, path)
	} else {
		l.reports[path] = report
	}
}

func (r *Report) mayHaveFindings() bool {
	return r != nil && (len(r.Findings) > 0 || r.comments != nil)
}

// sharesOf sorts by file what a report says beyond its own file's written findings.
func sharesOf(report *Report) (shares map[string]*share) {
	if report == nil {
		return nil
	}
	in := func(file string) *share {
		if shares == nil {
			shares = map[string]*share{}
		}
		if shares[file] == nil {
			shares[file] = &share{}
		}
		return shares[file]
	}
	for _, finding := range report.Findings {
		if file := finding.Location.Path; file != report.Path {
			in(file).written = append(in(file).written, finding)
		}
	}
	for _, at := range report.Masked {
		if at.Path != report.Path {
			in(at.Path).masked = append(in(at.Path).masked, secrecy.Range{Start: at.Start, End: at.End})
		}
	}
	for _, target := range report.Targets {
		byFile := make(map[string]*TargetReport, len(target.Files))
		of := func(file string) *TargetReport {
			if byFile[file] == nil {
				byFile[file] = &TargetReport{IsDefault: target.IsDefault, Path: target.Path, Quoted: target.Quoted}
				in(file).built = append(in(file).built, byFile[file])
			}
			return byFile[file]
		}
		for _, file := range target.Files {
			of(file)
		}
		for _, finding := range target.Findings {
			own := of(finding.Location.Path)
			own.Findings = append(own.Findings, finding)
		}
		for _, object := range target.Unchanged {
			own := of(object.Extent.Path)
			own.Unchanged = append(own.Unchanged, object)
		}
	}
	return shares
}

// Contributors returns the files whose reports affect a file's findings, sorted.
func (l *Ledger) Contributors(path string) []string { return slices.Sorted(maps.Keys(l.shares[path])) }

// IsChanging reports whether TakeChanged has anything to return.
func (l *Ledger) IsChanging() bool { return len(l.unmerged)+len(l.changed) > 0 }

// TakeChanged returns the files whose findings may have changed since the last call.
func (l *Ledger) TakeChanged() []string {
	l.mergeAll()
	changed := slices.Sorted(maps.Keys(l.changed))
	l.changed = map[string]bool{}
	return changed
}

func (l *Ledger) mergeAll() {
	if len(l.unmerged) == 0 {
		return
	}
	for file := range l.unmerged {
		for _, other := range movedTo(file, l.merged[file]) {
			setOrDelete(l.movedFrom, other, slices.DeleteFunc(l.movedFrom[other], func(from string) bool { return from == file }))
			l.changed[other] = true
		}
		setOrDelete(l.merged, file, l.merge(file))
		for _, other := range movedTo(file, l.merged[file]) {
			l.movedFrom[other] = append(l.movedFrom[other], file)
			l.changed[other] = true
		}
		l.changed[file] = true
	}
	// Clearing would keep the map as large as it ever was, and each visit as slow.
	l.unmerged = map[string]bool{}
}

// movedTo returns the other files in which some of a file's findings stand.
func movedTo(file string, findings []*rules.Finding) (others []string) {
	for _, finding := range findings {
		if finding.Location.Path != file {
			others = append(others, finding.Location.Path)
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}

// In returns the findings that stand in a file, in source order.
func (l *Ledger) In(path string) []*rules.Finding {
	l.mergeAll()
	var findings []*rules.Finding
	for _, file := range append([]string{path}, slices.Sorted(slices.Values(l.movedFrom[path]))...) {
		for _, finding := range l.merged[file] {
			if finding.Location.Path == path {
				findings = append(findings, finding)
			}
		}
	}
	return l.filter(path, findings)
}

// Masked returns the values in a file that the rules know to be secret, sorted and disjoint.
func (l *Ledger) Masked(path string) (masked []secrecy.Range) {
	if report := l.reports[path]; report != nil {
		for _, at := range report.Masked {
			if at.Path == path {
				masked = append(masked, secrecy.Range{Start: at.Start, End: at.End})
			}
		}
	}
	for _, share := range l.shares[path] {
		masked = append(masked, share.masked...)
	}
	return secrecy.Merge(masked)
}
