// Package parallel spreads work over the processor's cores, and keeps a panic in one piece of it from ending the rest.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, until ctx ends.
func Each(ctx context.Context, count int, work func(i int)) {
	// Neighbouring files tend to need the same schema, so workers that took them in turn would wait for each other.
	stride := 1 + min(count/(32*runtime.GOMAXPROCS(0)), 63)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for start := int(next.Add(int64(stride))) - stride; start < count; start = int(next.Add(int64(stride))) - stride {
				for i := start; i < min(start+stride, count) && ctx.Err() == nil; i++ {
					work(i)
				}
			}
		})
	}
	workers.Wait()
}

// Failures is Each for work that may fail or panic. It returns the errors in the order of the indexes.
func Failures(ctx context.Context, count int, work func(i int) error) []error {
	errs := make([]error, count)
	Each(ctx, count, func(i int) { errs[i] = Guarded(func() error { return work(i) }) })
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// Guarded turns a panic in work into an error.
func Guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
