package syntax_test

import (
	"strconv"
	"testing"

	"pulumi-k8s-lsp/internal/syntax"
)

func TestLookupAgreesWithGet(t *testing.T) {
	var lookup syntax.Lookup
	for _, size := range []int{0, 16, 16 + 1} {
		for _, flags := range []syntax.Flags{0, syntax.Open, syntax.Invalid} {
			mapping := &syntax.Node{Kind: syntax.Mapping, Flags: flags}
			for i := range size {
				mapping.Add(&syntax.Node{Kind: syntax.String, Key: strconv.Itoa(i % 16)})
			}
			for _, key := range []string{"0", "7", "other"} {
				if got, want := lookup.Get(mapping, key), mapping.Get(key); got != want && (got.Known() || want.Known()) {
					t.Errorf("%d entries, flags %d, key %s: got %v, want %v", size, flags, key, got, want)
				}
			}
		}
	}
}
