package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/testenv"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []map[string]any }
}

func readRootYAML[T any](t *testing.T, name string) (value T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
	if err == nil {
		err = yaml.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

const wrongMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 1}}"

// actionlint reads only workflows, so the steps are put into one that has the same inputs.
func TestActionPassesActionlint(t *testing.T) {
	actionlint, defined := testenv.Program(t, "actionlint"), readRootYAML[action](t, "action.yml")
	inputs := map[string]any{}
	for name := range defined.Inputs {
		inputs[name] = map[string]string{"type": "string"}
	}
	workflow, err := yaml.Marshal(map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": inputs}},
		"jobs": map[string]any{"lint": map[string]any{"runs-on": "ubuntu-latest", "steps": defined.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	check := exec.Command(actionlint, "-")
	check.Stdin = strings.NewReader(string(workflow))
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestActionTakesInputsAsText(t *testing.T) {
	bash, defined := testenv.Program(t, "bash"), readRootYAML[action](t, "action.yml")
	for _, step := range defined.Runs.Steps {
		if script, _ := step["run"].(string); strings.Contains(script, "${{") {
			t.Errorf("an expression is pasted into a script: %s", script)
		}
	}
	const odd = "$(touch ran) `touch ran` *.yaml"
	given := map[string]string{"paths": odd + "\n--fix\n", "kubernetes-version": "1.30", "args": "--allow-empty", "output-file": "a report", "binary": "pulumi-k8s-lsp"}
	step := defined.Runs.Steps[len(defined.Runs.Steps)-1]
	run := exec.Command(bash, "-eo", "pipefail", "-c", step["run"].(string))
	run.Dir, run.Env = folderWith(t, map[string]string{odd: wrongMap, "--fix": wrongMap}), os.Environ()
	for variable, expression := range step["env"].(map[string]any) {
		name := strings.TrimPrefix(strings.Trim(expression.(string), "${ }"), "inputs.")
		value, chosen := given[name]
		if !chosen {
			value = defined.Inputs[name].Default
		}
		run.Env = append(run.Env, variable+"="+value)
	}
	output, _ := run.CombinedOutput()
	report, _ := os.ReadFile(filepath.Join(run.Dir, "a report"))
	if run.ProcessState.ExitCode() != 1 || !strings.Contains(string(report), "::error file="+odd+",") || !strings.Contains(string(report), "::error file=--fix,") {
		t.Errorf("%v: %s%s", run.ProcessState, output, report)
	}
	if _, err := os.Stat(filepath.Join(run.Dir, "ran")); err == nil {
		t.Error("an input was run")
	}
}

func TestHooksFailOnlyOnOurFiles(t *testing.T) {
	folder := folderWith(t, map[string]string{"-map.YAML": wrongMap, "mkdocs.yml": "kind: [", "main.py": "print(1)"})
	for _, hook := range readRootYAML[[]struct {
		Entry, Files string
		Args         []string
	}](t, ".pre-commit-hooks.yaml") {
		for name, want := range map[string]int{"-map.YAML": 1, "mkdocs.yml": 0, "main.py": 0} {
			words := append(append(strings.Fields(hook.Entry), hook.Args...), name)
			run := exec.Command(words[0], words[1:]...)
			run.Dir = folder
			if output, _ := run.CombinedOutput(); run.ProcessState.ExitCode() != want || !regexp.MustCompile(hook.Files).MatchString(name) {
				t.Errorf("%q: %v: %s", words, run.ProcessState, output)
			}
		}
	}
}
