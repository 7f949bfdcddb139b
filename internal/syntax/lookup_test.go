package syntax

import (
	"strconv"
	"testing"
)

func TestLookupAgreesWithGet(t *testing.T) {
	var lookup Lookup
	for _, size := range []int{0, maxScanned, maxScanned + 1} {
		for _, flags := range []Flags{0, Open, Invalid} {
			mapping := &Node{Kind: Mapping, Flags: flags}
			for i := range size {
				mapping.Add(&Node{Kind: String, Key: strconv.Itoa(i % maxScanned)})
			}
			for _, key := range []string{"0", "7", "other"} {
				if got, want := lookup.Get(mapping, key), mapping.Get(key); got != want && (got.Known() || want.Known()) {
					t.Errorf("%d entries, flags %d, key %s: got %v, want %v", size, flags, key, got, want)
				}
			}
		}
	}
}
