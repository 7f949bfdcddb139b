package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

var checker = &engine.Engine{Catalog: schema.Bundled(34), Files: files.FromFS(fstest.MapFS{})}

func check(t testing.TB, text string, previous *engine.Result) (*engine.Result, []*rules.Finding) {
	result, known := checker.Read(t.Context(), engine.File{Path: "/a.yaml", Text: text, Named: true}, previous), engine.NewKnowledge()
	known.Learn(result)
	return result, result.Link(t.Context(), known).Findings
}

func addSeeds(f *testing.F) {
	examples, _ := filepath.Glob("../../examples/*.yaml")
	for _, path := range examples {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add(`{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "a", "hostname": "b", "args": "c"}], "image": "d"}}`)
	f.Add("apiVersion: v1\nkind: Pod\nmetadata: &m {name: a, on: 1}\nspec:\n  containers:\n  - hostname: |\n      a\n    <<: *m\n    ports:\n      containerPort: '80'\n    # note\n    limits: {cpu: 1}\n    resources:\n---\nkind: Secret\napiVersion: v1\ndata:\n  type: {a: b}\n")
}

func isSyntaxError(finding *rules.Finding) bool { return finding.Rule == rules.SyntaxError }

// FuzzFix checks that fixes lie in the text and keep it parseable, and that safe ones settle.
func FuzzFix(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		for round := 0; utf8.ValidString(text); round++ {
			_, findings := check(t, text, nil)
			parses := !slices.ContainsFunc(findings, isSyntaxError)
			for _, finding := range findings {
				if at := finding.Location; at.Start < 0 || at.End < at.Start || at.End > len(text) {
					t.Fatalf("%s lies outside the text", finding.Message)
				}
				for _, fix := range finding.Fixes {
					if _, after := check(t, engine.Apply(text, fix.Edits), nil); parses && slices.ContainsFunc(after, isSyntaxError) {
						t.Fatalf("%q breaks\n%q into\n%q", fix.Title, text, engine.Apply(text, fix.Edits))
					}
				}
			}
			edits, repaired := engine.ChooseEdits(findings, engine.SafeFixes)
			if repaired == 0 {
				return
			}
			fixed := engine.Apply(text, edits["/a.yaml"])
			if _, after := check(t, fixed, nil); parses && slices.ContainsFunc(after, isSyntaxError) || round > 20+strings.Count(text, ":") {
				t.Fatalf("safe fixes break the text, or never settle:\n%q\n%q", text, fixed)
			}
			text = fixed
		}
	})
}

// FuzzReuse checks that reusing unchanged documents changes no finding.
func FuzzReuse(f *testing.F) {
	addSeeds(f)
	describe := func(findings []*rules.Finding) (all []string) {
		for _, finding := range findings {
			all = append(all, fmt.Sprint(finding.Message, finding.Location, finding.Related, finding.Fixes))
		}
		return all
	}
	f.Fuzz(func(t *testing.T, text string) {
		previous, _ := check(t, "# a\n---\n"+text, nil)
		edited := "apiVersion: v1\nkind: Service\n---\n" + text
		_, reused := check(t, edited, previous)
		if _, fresh := check(t, edited, nil); !slices.Equal(describe(reused), describe(fresh)) {
			t.Fatalf("reused: %q\nfresh: %q", describe(reused), describe(fresh))
		}
	})
}
