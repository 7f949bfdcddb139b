package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a lint run. The first collection
// waits for about 36 MB rather than 4, by when most runs have ended. What
// survives it mostly stays, so the heap then grows by less than the usual double.
func tuneCollector() {
	const firstPercent, laterPercent = 900, 40
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}
