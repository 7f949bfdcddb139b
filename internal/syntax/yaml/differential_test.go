package yaml_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	kubectl "sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
	"pulumi-k8s-lsp/internal/testenv"
)

// differences are the suite's cases that kubectl's reader accepts and we read otherwise.
var differences = map[string]string{
	"4H7K": dropsText, "BS4K": dropsText, "KS4U": dropsText,
	"DK3J": dropsText, "FP8R": dropsText, "M7A3": dropsText,
}

const dropsText = "kubectl's reader silently drops text after the root value; we report it"

// disagreement says how our reading of the first document differs from that of kubectl's reader, if it accepts it.
func disagreement(text string) string {
	theirs, err := kubectl.YAMLToJSON([]byte(text))
	if err != nil {
		return ""
	}
	source := &syntax.Source{Path: "/a.yaml", Text: text}
	var result yaml.Result
	for _, part := range yaml.Split(text) {
		result = yaml.ParsePart(source, part, yaml.Options{})
		if len(result.Roots)+len(result.Problems) > 0 || strings.HasPrefix(text[part.Start:], "---") {
			break
		}
	}
	for _, problem := range result.Problems {
		if problem.Fault != syntax.DuplicateKey && problem.Fault != syntax.MergeClash {
			return fmt.Sprintf("refused at %d: %s", problem.Span.Start, problem.Message)
		}
	}
	var root *syntax.Node
	if len(result.Roots) > 0 {
		root = result.Roots[0]
	}
	ours, _ := json.Marshal(root.Value())
	var got, want any
	if json.Unmarshal(ours, &got) != nil || json.Unmarshal(theirs, &want) != nil || !reflect.DeepEqual(got, want) {
		return fmt.Sprintf("got %.300s, want %.300s", ours, theirs)
	}
	return ""
}

func TestSuiteAgreesWithKubectl(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "data/yaml-test-suite.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct{ ID, YAML string }
		if err := json.Unmarshal([]byte(line), &c); err != nil || c.ID == "" {
			t.Fatalf("bad case %q: %v", line, err)
		}
		if got := disagreement(c.YAML); (got != "") != (differences[c.ID] != "") {
			t.Errorf("%s %q: %s (listed: %q)", c.ID, c.YAML, got, differences[c.ID])
		}
	}
}

func TestCorpusAgreesWithKubectl(t *testing.T) {
	documents := 0
	err := filepath.WalkDir(testenv.Shared(t, "corpus"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".yaml") && !strings.HasSuffix(path, ".yml") {
			return err
		}
		data, err := os.ReadFile(path)
		for _, part := range yaml.Split(string(data)) {
			documents++
			if got := disagreement(string(data[part.Start:part.End])); got != "" {
				t.Errorf("%s at %d: %s", path, part.Start, got)
			}
		}
		return err
	})
	if err != nil || documents < 1000 {
		t.Fatalf("read %d documents: %v", documents, err)
	}
}

func TestRandomValuesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"a", "yes", "0644", "1e3", "- x", "k: v", "#", "é😀", "\n", " ", "'", `"`, `\`, "null", "{", "*", "\t", "---", strings.Repeat("long ", 30)}
	var value func(depth int) any
	value = func(depth int) any {
		switch choice := random.IntN(7); {
		case choice < 2 && depth > 0:
			entries := map[string]any{}
			for range random.IntN(4) {
				entries["k"+words[random.IntN(len(words))]] = value(depth - 1)
			}
			return entries
		case choice < 4 && depth > 0:
			items := make([]any, random.IntN(4))
			for i := range items {
				items[i] = value(depth - 1)
			}
			return items
		case choice == 4:
			return []any{nil, true, 12, -0.5}[random.IntN(4)]
		}
		text := ""
		for range random.IntN(4) {
			text += words[random.IntN(len(words))]
		}
		return text
	}
	for range 3000 {
		document := map[string]any{"root": value(4)}
		asYAML, err := kubectl.Marshal(document)
		if err != nil {
			t.Fatal(err)
		}
		asJSON, _ := json.MarshalIndent(document, "", " ")
		for _, text := range []string{string(asYAML), strings.ReplaceAll(string(asYAML), "\n", "\r\n"), string(asJSON)} {
			if got := disagreement(text); got != "" {
				t.Fatalf("%q: %s", text, got)
			}
		}
	}
}
