package ignore_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

// Each file's first finding gets a comment, which must silence it and bring no new one.
func TestAddedCommentsWorkOnRealFiles(t *testing.T) {
	for _, set := range []string{"corpus", "cases"} {
		w, targets, _ := workspace.Open([]string{testenv.Shared(t, set)}, workspace.Stdin{}, workspace.Options{Release: markertest.DefaultRelease})
		type tally struct {
			path string
			rule *rules.Rule
		}
		before := w.Lint(t.Context(), targets)
		allowed, added := map[tally]int{}, map[string]bool{}
		for _, finding := range before.Findings {
			path := finding.Location.Path
			text := before.Texts[path].Content
			if edits := ignore.Add(text, syntax.LanguageOf(path, ""), finding); edits != nil && !added[path] {
				added[path] = true
				w.Disk.SetOverlay(path, engine.Apply(text, edits))
			} else {
				allowed[tally{path, finding.Rule}]++
			}
		}
		for _, finding := range w.Lint(t.Context(), targets).Findings {
			key := tally{finding.Location.Path, finding.Rule}
			if allowed[key]--; allowed[key] < 0 {
				t.Errorf("%s has %s: %s", key.path, key.rule.ID, finding.Message)
			}
		}
		if t.Logf("%s: added %d comments", set, len(added)); len(added) == 0 {
			t.Error("no comment was added")
		}
	}
}
