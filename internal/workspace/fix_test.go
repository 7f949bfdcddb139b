package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func TestOnlyAFileThatParsedCanBeNewlyBroken(t *testing.T) {
	with := func(rule *rules.Rule) *engine.Run {
		finding := &rules.Finding{Rule: rule, Group: rule.Group, Location: syntax.Location{Path: "/a.yaml"}}
		return &engine.Run{Findings: []*rules.Finding{finding}, Texts: map[string]*engine.Text{"/a.yaml": {Name: "a.yaml"}}}
	}
	broken, whole := with(rules.SyntaxError), with(rules.MissingField)
	if newlyBroken(whole, broken) != "a.yaml" || newlyBroken(broken, broken) != "" || newlyBroken(whole, whole) != "" {
		t.Error("the wrong runs count as broken by a fix")
	}
}

func TestSaveSparesFilesThatChangedSinceTheyWereRead(t *testing.T) {
	const fixable = "{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, data: {a: 1}}\n"
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name+".yaml"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"edited", "removed", "untouched"} {
		write(name, strings.Replace(fixable, "NAME", name, 1))
	}
	w, inputs, _ := Open([]string{folder}, Stdin{}, Options{})
	repair := w.Fix(t.Context(), inputs, engine.SafeFixes)
	write("edited", "newer")
	if err := os.Remove(filepath.Join(folder, "removed.yaml")); err != nil {
		t.Fatal(err)
	}

	failures := w.Save(repair)
	if len(failures) != 2 || !strings.Contains(failures[0].Error(), "edited.yaml: it changed") || !strings.Contains(failures[1].Error(), "removed.yaml: it was removed") {
		t.Errorf("the failures are %q", failures)
	}
	edited, _ := os.ReadFile(filepath.Join(folder, "edited.yaml"))
	untouched, _ := os.ReadFile(filepath.Join(folder, "untouched.yaml"))
	if left, _ := os.ReadDir(folder); len(left) != 2 || string(edited) != "newer" || !strings.Contains(string(untouched), `a: "1"`) {
		t.Errorf("the folder holds %v, with %q and %q", left, edited, untouched)
	}
}
