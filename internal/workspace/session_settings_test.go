package workspace_test

import (
	"os"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

type settingsListener struct {
	t        *testing.T
	warnings chan error
}

func (settingsListener) Checked(*workspace.Snapshot, string, []*rules.Finding) {}
func (settingsListener) Indexing(int, int)                                     {}
func (l settingsListener) Misconfigured(err error)                             { l.warnings <- err }
func (l settingsListener) Failed(err error)                                    { l.t.Error(err) }

func TestSessionFollowsItsSettingsFile(t *testing.T) {
	folder := workspace.Identify(t.TempDir())
	file, manifest := folder+"/"+settings.Name, folder+"/apps/a.yaml"
	listener := settingsListener{t, make(chan error, 100)}
	editor := workspace.EditorSettings{Rules: map[string]rules.Severity{"wrong-type": rules.Hint}}
	session := workspace.NewSession(listener, []string{folder}, workspace.Options{Editor: editor})
	defer session.Stop()

	put := func(path, text string) { session.Put(&workspace.Document{File: engine.File{Path: path, Text: text}}) }
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when, want string) {
		t.Helper()
		if err := session.AwaitIndex(t.Context()); err != nil {
			t.Fatal(err)
		}
		verdict, err := session.Verdict(t.Context(), manifest)
		got := ""
		for _, finding := range verdict.Findings {
			got += finding.Severity.String()
		}
		if err != nil || got != want {
			t.Fatalf("%s: got %q, want %q: %v", when, got, want, err)
		}
	}

	put(manifest, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 1}}")
	expect("with the editor's settings alone", "hint")
	save("rules: {wrong-type: warning}")
	session.Changed([]string{file})
	expect("once the file is created", "warning")
	put(file, "rules: {wrong-type: info, half-typ: off}")
	expect("with unsaved edits", "info")
	put(file, "exclude: [apps]")
	expect("when excluded", "")
	session.Close(file)
	expect("once the edits are dropped", "warning")
	if len(listener.warnings) > 0 {
		t.Errorf("typing led to the warning: %v", <-listener.warnings)
	}

	save("\nkubernetesVersion: 2")
	session.Rescan()
	expect("after a change that nobody announced", "hint")
	if len(listener.warnings) != 1 || !strings.Contains((<-listener.warnings).Error(), settings.Name+":2:20: ") {
		t.Error("there was not exactly one warning that names the line")
	}
}

func TestSessionSeesAFileThatGitIgnores(t *testing.T) {
	folder := workspace.Identify(t.TempDir())
	kustomization, text := folder+"/kustomization.yaml", "secretGenerator: [{name: a, envs: [secret.env]}]\n"
	save := func(name, text string) {
		if err := os.WriteFile(folder+"/"+name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	save(".gitignore", "*.env\n")
	save("kustomization.yaml", text)
	session := workspace.NewSession(settingsListener{t, nil}, []string{folder}, workspace.Options{})
	defer session.Stop()
	expect := func(when string, want int) {
		t.Helper()
		if err := session.AwaitIndex(t.Context()); err != nil {
			t.Fatal(err)
		}
		if verdict, err := session.Verdict(t.Context(), kustomization); err != nil || len(verdict.Findings) != want {
			t.Fatalf("%s: got %v, want %d findings: %v", when, verdict.Findings, want, err)
		}
	}

	session.Put(&workspace.Document{File: engine.File{Path: kustomization, Text: text}})
	expect("while it is missing", 1)
	save("secret.env", "A=b\n")
	session.Changed([]string{folder + "/secret.env"})
	expect("once it is created", 0)
}
