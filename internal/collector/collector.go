// Package collector paces the garbage collector for a run that ends, in which
// most of what survives one collection stays to the end, so that early ones are
// wasted. Importing it has that effect, unless GOGC is set.
//
// It imports next to nothing, so that it is initialised before the libraries
// whose start-up would cause the first collection.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

var (
	mu sync.Mutex // guards percents
	// percents holds GOGC for each coming cycle, and the last for all that follow. The first
	// waits for about 48 MB rather than 4. The heap then grows less, so that large runs stay small.
	percents = []int{1200, 150, 50}
)

func init() { next(0) }

// Steady returns to Go's usual pace, which suits a server.
func Steady() {
	mu.Lock()
	percents = []int{100}
	mu.Unlock()
	next(0)
}

func next(cycle int) {
	mu.Lock()
	defer mu.Unlock()
	if cycle < len(percents) && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percents[cycle])
		runtime.AddCleanup(new(*byte), next, cycle+1)
	}
}
