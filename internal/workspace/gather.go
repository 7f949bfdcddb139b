package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// gather makes one run of the targets' reports, of which any may be nil.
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
	run.Unread = w.unreadOf(targets, reports)
	run.Releases = w.releasesOf(run.Reports, targets)

	order := func(a, b *rules.Finding) int {
		return cmp.Or(strings.Compare(run.Texts[a.Location.Path].Name, run.Texts[b.Location.Path].Name),
			a.Location.Start-b.Location.Start, strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(run.Findings, order)
	run.Findings = slices.CompactFunc(run.Findings, sameMistake)
}

// unreadOf lists what was not read, but for what the settings exclude.
func (w *Workspace) unreadOf(targets *Targets, reports []*engine.Report) []rules.Unread {
	unread := slices.Concat(targets.unread, targets.unreadFixtures())
	for _, report := range reports {
		if report != nil {
			unread = append(unread, report.Unread...)
		}
	}
	unread = slices.DeleteFunc(unread, func(entry rules.Unread) bool { return w.choices(entry.Path).Excluded })
	for i := range unread {
		unread[i].Path = targets.nameOf(unread[i].Path)
	}
	slices.SortFunc(unread, func(a, b rules.Unread) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(unread)
}

func (w *Workspace) releasesOf(reports []*engine.Report, targets *Targets) []schema.Release {
	uses := map[schema.Release]int{}
	for _, report := range reports {
		uses[report.Release]++
	}
	if len(uses) == 0 {
		uses[w.engineFor(w.choices(targets.workingDirectory+"/-")).Catalog.Release()]++
	}
	return slices.SortedFunc(maps.Keys(uses), func(a, b schema.Release) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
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
