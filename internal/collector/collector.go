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

// pace says how far the heap grows between collections: by a share of itself, or by the headroom if that is more.
type pace struct {
	headroom, percent uint64
}

var (
	// A command starts frugally. One that needs many collections makes mostly garbage, as rendering charts does.
	shortCommand = pace{headroom: 32 << 20, percent: 50}
	longCommand  = pace{headroom: 96 << 20, percent: 100}
	server       = pace{headroom: 8 << 20, percent: 25}
)

const (
	// longAfter counts the collections from which a command is a long one.
	longAfter = 4
	// baseHeap is what the runtime applies the percentage to while the heap is smaller.
	baseHeap = 4 << 20
)

var (
	current     atomic.Pointer[pace]
	collections atomic.Int64
)

func init() {
	current.Store(&shortCommand)
	setPercent(0)
	afterEachCycle()
}

// PaceServer keeps the heap smaller, for a process that stays.
func PaceServer() {
	current.Store(&server)
	setPercent(0)
}

func afterEachCycle() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		if collections.Add(1) == longAfter {
			current.CompareAndSwap(&shortCommand, &longCommand)
		}
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		setPercent(live[0].Value.Uint64())
		afterEachCycle()
	}, struct{}{})
}

func setPercent(live uint64) {
	if os.Getenv("GOGC") == "" {
		now := current.Load()
		debug.SetGCPercent(int(max(100*now.headroom/max(live, baseHeap), now.percent)))
	}
}
