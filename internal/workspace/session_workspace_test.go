package workspace_test

import (
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

// startSample opens the sample workspace, which has no findings, and returns the versions of its files.
func startSample(t *testing.T, options workspace.Options) (*editor, map[string][]string) {
	_, versions := readVersions(t)
	saved := map[string]string{}
	for name, texts := range versions {
		saved[name] = texts[0]
	}
	e := newEditor(t, saved, options)
	e.expect()
	return e, versions
}

func TestAPatchThatAddsAKeyEndsTheWarning(t *testing.T) {
	e, versions := startSample(t, workspace.Options{})
	e.remove("prod")
	e.save("base/settings.yaml", versions["base/settings.yaml"][1])
	e.edit("dev/key.yaml", strings.Replace(versions["dev/key.yaml"][0], "level", "third", 1))
	e.expect("base/web.yaml ref-key-missing")
	e.edit("dev/key.yaml", versions["dev/key.yaml"][0])
	e.expect()
}

func TestClosedFilesAreKeptCurrent(t *testing.T) {
	e, versions := startSample(t, workspace.Options{})
	e.edit("plain/settings.yaml", versions["plain/settings.yaml"][1])
	e.expect("plain/web.yaml ref-key-missing")
	e.close("plain/settings.yaml")
	e.expect()
}

func TestAnImportedModuleGetsItsImportersFindings(t *testing.T) {
	e, versions := startSample(t, workspace.Options{})
	e.edit("program/shared.ts", versions["program/shared.ts"][2])
	e.expect("program/shared.ts unknown-field")
	e.edit("program/shared.ts", versions["program/shared.ts"][1])
	e.expect("program/shared.ts ref-key-missing")
}

func TestAnUnrelatedErrorChangesNoOtherFinding(t *testing.T) {
	e, versions := startSample(t, workspace.Options{})
	e.save("base/settings.yaml", versions["base/settings.yaml"][1])
	e.expect("base/web.yaml ref-key-missing")
	if got := e.findings()[0]; !strings.Contains(got, "(in prod)") {
		t.Errorf("the finding does not name the one overlay that lacks the key: %s", got)
	}
	e.save("base/web.yaml", versions["base/web.yaml"][0]+"  replicas: -1\n")
	e.expect("base/web.yaml out-of-range", "base/web.yaml ref-key-missing")
}

func TestOpenFilesOnly(t *testing.T) {
	options := workspace.Options{Editor: workspace.EditorSettings{OpenFilesOnly: true}}
	e, versions := startSample(t, options)
	e.save("plain/settings.yaml", versions["plain/settings.yaml"][1])
	e.expect()
	e.edit("plain/web.yaml", versions["plain/web.yaml"][0])
	e.expect("plain/web.yaml ref-key-missing")
	e.close("plain/web.yaml")
	e.expect()
	e.session.Configure([]string{e.folder}, workspace.Options{})
	e.expect("plain/web.yaml ref-key-missing")
}

func TestTheEditorHonoursTheBaseline(t *testing.T) {
	e, versions := startSample(t, workspace.Options{})
	e.save(settings.Name, "baseline: known.json\n")
	e.save("plain/settings.yaml", versions["plain/settings.yaml"][1])
	e.expect("plain/web.yaml ref-key-missing")

	w, inputs, _ := workspace.Open([]string{e.folder}, workspace.Stdin{}, workspace.Options{})
	baseline, _ := workspace.ReadBaseline(e.path("known.json"))
	e.must(baseline.Record(w.Lint(t.Context(), inputs), inputs))
	e.session.Changed([]string{e.path("known.json")})
	e.expect()
	if found := e.lint(); len(found) > 0 {
		t.Errorf("lint finds %v", found)
	}
	e.edit("plain/web.yaml", "\n"+versions["plain/web.yaml"][0]+"  replicas: -1\n")
	e.expect("plain/web.yaml out-of-range")
}
