package workload

import (
	"slices"
	"testing"
	"time"
	_ "time/tzdata" // So that the test needs no database on the machine.
)

func TestZonesAreSortedAndReal(t *testing.T) {
	if !slices.IsSorted(zones()) || len(zones()) < 500 {
		t.Fatalf("zones.txt has %d names, and must hold them all in byte order", len(zones()))
	}
	for _, zone := range zones() {
		if _, err := time.LoadLocation(zone); err != nil {
			t.Error(err)
		}
	}
}
