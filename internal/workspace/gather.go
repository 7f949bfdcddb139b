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

// gather completes a run whose findings are known.
func (w *Workspace) gather(run *engine.Run, inputs *Inputs, reports []*engine.Report) {
	run.Texts, run.Unchecked = make(map[string]*engine.Text, len(reports)), map[rules.TypeName]int{}
	run.Reports = make([]*engine.Report, 0, len(reports))
	run.NeedSchemas = map[string][]rules.TypeName{}
	hasFindings := map[string]bool{}
	for _, finding := range run.Findings {
		hasFindings[finding.Location.Path] = true
	}
	for _, report := range reports {
		if report.Objects == 0 && !hasFindings[report.Path] {
			continue
		}
		run.Reports = append(run.Reports, report)
		run.Texts[report.Path] = &engine.Text{Name: inputs.nameOf(report.Path), Content: report.Text, Masked: run.Ledger.Masked(report.Path)}
		run.Objects += report.Objects
		for _, kind := range report.Unchecked {
			run.Unchecked[kind]++
			if !w.choices(report.Path).AllowsUnchecked(kind) {
				run.NeedSchemas[report.Path] = append(run.NeedSchemas[report.Path], kind)
			}
		}
	}
	for _, finding := range run.Findings {
		for _, path := range pathsOf(finding) {
			if run.Texts[path] == nil {
				// If the file has gone since it was read, its places fall on an empty text.
				content, _ := w.Disk.Read(path)
				run.Texts[path] = &engine.Text{Name: inputs.nameOf(path), Content: content, Masked: run.Ledger.Masked(path)}
			}
		}
		finding.Targets = slices.Clone(finding.Targets)
		for i, target := range finding.Targets {
			finding.Targets[i] = inputs.nameOf(target)
		}
	}
	run.Unread = w.unreadOf(inputs, reports)
	run.Releases = w.releasesOf(run.Reports, inputs)

	slices.SortStableFunc(run.Findings, func(a, b *rules.Finding) int {
		return strings.Compare(run.Texts[a.Location.Path].Name, run.Texts[b.Location.Path].Name)
	})
}

// unreadOf lists what was not read, but for what the settings exclude.
func (w *Workspace) unreadOf(inputs *Inputs, reports []*engine.Report) []rules.Unread {
	unread := slices.Concat(inputs.unread, inputs.unreadFixtures(reports))
	for _, report := range reports {
		unread = append(unread, report.Unread...)
	}
	unread = slices.DeleteFunc(unread, func(entry rules.Unread) bool { return w.choices(entry.Path).Excluded })
	for i := range unread {
		unread[i].Path = inputs.nameOf(unread[i].Path)
	}
	slices.SortFunc(unread, func(a, b rules.Unread) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(unread)
}

func (w *Workspace) releasesOf(reports []*engine.Report, inputs *Inputs) []schema.Release {
	uses := map[schema.Release]int{}
	for _, report := range reports {
		uses[report.Release]++
	}
	if len(uses) == 0 {
		uses[w.engineFor(w.choices(inputs.workingDirectory+"/-")).Catalog.Release()]++
	}
	return slices.SortedFunc(maps.Keys(uses), func(a, b schema.Release) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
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
