package workspace

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/syntax"
)

// TestSurviving edits a text of distinct letters, so that what survives can be read off the result.
func TestSurviving(t *testing.T) {
	const original = "abcdefghijklmnopqrstuvwxyz"
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text, kept := original, []keptText{{length: len(original)}}
		for range 3 {
			var edits []syntax.Edit
			for start := random.IntN(6); start <= len(text); start += random.IntN(12) {
				end := min(start+random.IntN(5), len(text))
				edits = append(edits, syntax.Edit{Location: syntax.Location{Start: start, End: end}, Text: strings.Repeat("-", random.IntN(3))})
				start = end
			}
			text, kept = engine.Apply(text, edits), surviving(kept, edits)
		}
		rebuilt := []byte(strings.Repeat("-", len(text)))
		for _, stretch := range kept {
			copy(rebuilt[stretch.is:], original[stretch.was:stretch.was+stretch.length])
		}
		if string(rebuilt) != text {
			t.Fatalf("%v gives %s; want %s", kept, rebuilt, text)
		}
	}
}
