package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
)

// maxNamed bounds each list in the summary.
const maxNamed = 8

func (w textWriter) summary(fixed int) {
	run := w.run
	if kinds := uncheckedKinds(run); len(kinds) > 0 {
		w.line("%s not checked for want of a schema; pass the CRDs with --schemas PATH, or set schemaLocations to a catalog:",
			rules.Plural(run.UncheckedObjects(), "object"))
		for _, kind := range kinds[:min(len(kinds), maxNamed)] {
			w.line("  %4d %s", kind.Objects, Printable(strings.TrimSpace(kind.APIVersion+" "+kind.Kind)))
		}
		if len(kinds) > maxNamed {
			w.line("  and %s, which --output json lists", rules.Plural(len(kinds)-maxNamed, "more kind"))
		}
	}
	for _, line := range UnreadLines(run.Unread) {
		w.line("%s", line)
	}
	if folder, count := folderOfMostErrors(run); folder != "" {
		w.line("%d of the errors are in %s; if nothing there is deployed, add it to \"exclude\" in %s.",
			count, Printable(folder), settings.Name)
	}
	for _, line := range AdviceLines(run.Advice) {
		w.line("%s", line)
	}
	if fixed > 0 {
		w.line("Fixed %s.", rules.Plural(fixed, "finding"))
	}
	if run.Baselined > 0 {
		w.line("The baseline holds back %s.", rules.Plural(run.Baselined, "finding"))
	}
	if len(run.Reports) == 0 {
		return
	}
	verdict := "No errors or warnings"
	if errors, warnings := run.Count(rules.Error), run.Count(rules.Warning); errors+warnings > 0 {
		verdict = rules.Plural(errors, "error") + " and " + rules.Plural(warnings, "warning")
	}
	var releases []string
	for _, release := range run.Releases {
		releases = append(releases, release.String())
	}
	w.line("Checked against Kubernetes %s.", strings.Join(releases, " and "))
	scope := rules.Plural(run.Objects-run.UncheckedObjects(), "object") + " of " + rules.Plural(len(run.Reports), "file")
	if unchecked := run.UncheckedObjects(); unchecked > 0 {
		scope += fmt.Sprintf("; %d more not checked", unchecked)
	}
	w.line("%s in %s.%s", w.paint(bold, verdict), scope, fixAdvice(run))
}

// UnreadLines says what was not read.
func UnreadLines(unread []rules.Unread) (lines []string) {
	for _, entry := range unread[:min(len(unread), maxNamed)] {
		lines = append(lines, Printable(fmt.Sprintf("Not read: %s, since %s.", entry.Path, entry.Reason)))
	}
	if len(unread) > maxNamed {
		lines = append(lines, fmt.Sprintf("Not read: %d more, which --output json lists.", len(unread)-maxNamed))
	}
	return lines
}

// folderOfMostErrors returns the deepest folder that holds most of many errors, but few of the files.
func folderOfMostErrors(run *engine.Run) (deepest string, count int) {
	const manyErrors = 10
	total := run.Count(rules.Error)
	if total < manyErrors {
		return "", 0
	}
	errors := map[string]int{}
	for _, finding := range run.Findings {
		if finding.Severity != rules.Error {
			continue
		}
		for folder := path.Dir(run.Texts[finding.Location.Path].Name); folder != path.Dir(folder); folder = path.Dir(folder) {
			errors[folder]++
		}
	}
	filesIn := func(folder string) (files int) {
		prefix := folder + "/"
		for _, report := range run.Reports {
			if strings.HasPrefix(run.Texts[report.Path].Name, prefix) {
				files++
			}
		}
		return files
	}
	for folder, held := range errors {
		if held*2 > total && len(folder) > len(deepest) && filesIn(folder)*2 <= len(run.Reports) {
			deepest, count = folder, held
		}
	}
	return deepest, count
}

func fixAdvice(run *engine.Run) string {
	safe, unsafe := 0, 0
	for _, finding := range run.Findings {
		// --fix changes nothing while the settings file has a mistake.
		if settings.IsFile(finding.Location.Path) {
			return ""
		}
		if slices.ContainsFunc(finding.Fixes, func(fix rules.Fix) bool { return fix.Safe }) {
			safe++
		} else if len(finding.Fixes) > 0 {
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf(" --fix repairs %d, and %d more with --unsafe-fixes.", safe, unsafe)
	case safe > 0:
		return fmt.Sprintf(" --fix repairs %d.", safe)
	case unsafe > 0:
		return fmt.Sprintf(" --fix --unsafe-fixes repairs %d.", unsafe)
	}
	return ""
}
