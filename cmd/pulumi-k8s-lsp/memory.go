package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a lint run, in which most of what
// survives one collection stays to the end, so that early ones are wasted. The
// first waits for about 36 MB rather than 4, by when most runs have ended. The
// heap may then grow less and less, so that large runs stay small.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		collectAt([]int{1150, 80, 50})
	}
}

// collectAt uses each percentage for one cycle, and the last for all that follow.
func collectAt(percents []int) {
	debug.SetGCPercent(percents[0])
	if len(percents) > 1 {
		runtime.AddCleanup(new(*byte), collectAt, percents[1:])
	}
}
