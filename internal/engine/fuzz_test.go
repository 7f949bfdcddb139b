package engine_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"
	kubectl "sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

var checker = &engine.Engine{Catalog: schema.Bundled(34)}

func check(t testing.TB, text string, previous *engine.Result) (*engine.Result, []*rules.Finding) {
	known := engine.NewKnowledge(files.FromFS(fstest.MapFS{}), nil)
	result := checker.Read(t.Context(), known, engine.File{Path: "/a.yaml", Text: text, Named: true}, previous)
	known.Learn(result)
	return result, rules.Distinct(result.Link(t.Context(), known).Findings)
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

func FuzzFix(f *testing.F) {
	addSeeds(f)
	f.Fuzz(checkFixes)
}

// checkFixes checks that fixes lie in the text and keep it parseable, and that safe ones settle.
func checkFixes(t *testing.T, text string) {
	for round := 0; utf8.ValidString(text); round++ {
		_, findings := check(t, text, nil)
		// Behind a template or odd indentation other syntax errors go unreported, so neither can be said to parse.
		parses := !slices.ContainsFunc(findings, func(finding *rules.Finding) bool {
			return isSyntaxError(finding) || finding.Rule == rules.UnrenderedTemplate ||
				finding.Rule == rules.PastedCharacter && strings.HasSuffix(finding.Message, "use an ordinary space")
		})
		for _, finding := range findings {
			if at := finding.Location; at.Start < 0 || at.End < at.Start || at.End > len(text) {
				t.Fatalf("%s lies outside the text", finding.Message)
			}
			for _, fix := range finding.Fixes {
				if _, after := check(t, engine.Apply(text, fix.Edits), nil); parses && slices.ContainsFunc(after, isSyntaxError) {
					t.Errorf("%q breaks the text:\n%s", fix.Title, diff.Diff("a", []byte(text), "b", []byte(engine.Apply(text, fix.Edits))))
					return
				}
			}
		}
		edits, repaired := engine.ChooseEdits(findings, engine.SafeFixes)
		if repaired == 0 {
			return
		}
		fixed := engine.Apply(text, edits["/a.yaml"])
		if _, after := check(t, fixed, nil); parses && slices.ContainsFunc(after, isSyntaxError) || round > 20+strings.Count(text, ":") {
			t.Errorf("safe fixes break the text, or never settle: %v in %q", edits, text)
			return
		}
		text = fixed
	}
}

var damages = flag.Int("damages", 1500, "how many damaged manifests to try")

// TestFixesOfDamagedManifests makes the mistakes that people make, which a byte-level fuzzer seldom does.
func TestFixesOfDamagedManifests(t *testing.T) {
	paths, _ := filepath.Glob("../differential/testdata/*.yaml")
	var documents []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for document := range strings.SplitSeq(string(text), "\n---\n") {
			asJSON, _ := kubectl.YAMLToJSON([]byte(document))
			asBlock, _ := kubectl.JSONToYAML(asJSON)
			var indented bytes.Buffer
			_ = json.Indent(&indented, asJSON, "", "  ")
			documents = append(documents, document, string(asBlock), indented.String())
		}
	}
	junk := []string{"", " # note", "\n", "\n# note\n", ",", "- ", "{}", "[]", `"`, "&a ", "*a", "!!str ", "|\n", "? ", "null", "1", "\r"}
	random := rand.New(rand.NewPCG(uint64(*damages), 9))
	for range *damages {
		lines := strings.SplitAfter(documents[random.IntN(len(documents))], "\n")
		for range 1 + random.IntN(3) {
			i, j := random.IntN(len(lines)), random.IntN(len(lines))
			indent := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }
			switch line := lines[i]; random.IntN(6) {
			case 0:
				lines[i] = strings.TrimPrefix(line, "  ")
			case 1:
				lines[i] = "  " + line
			case 2:
				lines[i], lines[j] = "", indent(lines[j])+strings.TrimLeft(line, " ")+lines[j]
			case 3:
				lines[i] = strings.Replace(line, "- ", "  ", 1)
			case 4:
				lines[i] = strings.Replace(line, ": ", ": "+junk[random.IntN(len(junk))], 1)
			default:
				at := random.IntN(len(line) + 1)
				lines[i] = line[:at] + junk[random.IntN(len(junk))] + line[min(at+random.IntN(2), len(line)):]
			}
		}
		checkFixes(t, strings.Join(lines, ""))
	}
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
