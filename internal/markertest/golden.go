package markertest

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

func isGolden(file txtar.File) bool { return strings.HasPrefix(file.Name, "@") }

// checkFix applies a finding's first fix, which must lose the finding and add
// no syntax error. It returns the sections that show the change.
func (f fixture) checkFix(t *testing.T, m marker, finding *rules.Finding) (goldens []txtar.File) {
	if len(finding.Fixes) == 0 {
		t.Errorf("%s:%d: %s has no fix", m.file, m.line, m.rule)
		return nil
	}
	if finding.Fixes[0].Safe == m.unsafe {
		t.Errorf("%s:%d: the fix has Safe = %v", m.file, m.line, finding.Fixes[0].Safe)
	}
	edits, _ := engine.ChooseEdits([]*rules.Finding{finding}, engine.AllFixes)
	fixed := maps.Clone(f.files)
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		name := f.run.Texts[path].Name
		fixed[name] = engine.Apply(f.files[name], edits[path])
		goldens = append(goldens, txtar.File{Name: "@" + m.fix + "/" + name, Data: changedLines(f.files[name], fixed[name])})
	}
	after := Lint(t, f.release, fixed)
	if count(after, finding.Rule) >= count(f.run, finding.Rule) || count(after, rules.SyntaxError) > count(f.run, rules.SyntaxError) {
		t.Errorf("%s:%d: the fix does not repair the finding, or breaks the syntax:\n%s", m.file, m.line, fixed[m.file])
	}
	return goldens
}

func count(run *engine.Run, rule *rules.Rule) (findings int) {
	for _, finding := range run.Findings {
		if finding.Rule == rule {
			findings++
		}
	}
	return findings
}

func changedLines(before, after string) (changed []byte) {
	const headerLines = 3
	lines := slices.Collect(strings.Lines(string(diff.Diff("a", []byte(before), "b", []byte(after)))))
	for _, line := range lines[min(headerLines, len(lines)):] {
		if line[0] == '+' || line[0] == '-' {
			changed = append(changed, line...)
		}
	}
	return changed
}

func compareGoldens(t *testing.T, path string, archive *txtar.Archive, goldens []txtar.File) {
	byName := func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) }
	stored := slices.DeleteFunc(slices.Clone(archive.Files), func(file txtar.File) bool { return !isGolden(file) })
	want := txtar.Format(&txtar.Archive{Files: slices.SortedStableFunc(slices.Values(stored), byName)})
	got := txtar.Format(&txtar.Archive{Files: slices.SortedStableFunc(slices.Values(goldens), byName)})
	switch {
	case string(got) == string(want):
	case !*Update:
		t.Errorf("the fixes differ from their sections; if that is right, run the test with -update\n%s",
			diff.Diff("stored", want, "now", got))
	default:
		archive.Files = append(slices.DeleteFunc(archive.Files, isGolden), goldens...)
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
