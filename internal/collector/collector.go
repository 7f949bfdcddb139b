// Package collector paces the garbage collector. Most of what survives one
// collection stays to the end, so Go's frequent early ones are wasted, and its
// doubling of a large heap is too. Importing the package sets the pace, unless GOGC is set.
//
// It imports next to nothing, so that it is initialised before the libraries
// whose start-up would cause the first collection.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Between collections the heap grows by a share of itself, or by the headroom if that is more.
const (
	commandHeadroom = 40 << 20
	serverHeadroom  = 8 << 20
	commandPercent  = 50
	serverPercent   = 25
	// baseHeap is what the runtime applies the percentage to while the heap is smaller.
	baseHeap = 4 << 20
)

var headroom, leastPercent atomic.Uint64

func init() {
	headroom.Store(commandHeadroom)
	leastPercent.Store(commandPercent)
	setPercent(0)
	afterEachCycle()
}

// PaceServer keeps the heap smaller, for a process that stays.
func PaceServer() {
	headroom.Store(serverHeadroom)
	leastPercent.Store(serverPercent)
	setPercent(0)
}

func afterEachCycle() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		setPercent(live[0].Value.Uint64())
		afterEachCycle()
	}, struct{}{})
}

func setPercent(live uint64) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(int(max(100*headroom.Load()/max(live, baseHeap), leastPercent.Load())))
	}
}
