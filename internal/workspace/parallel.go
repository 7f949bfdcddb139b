package workspace

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// inParallel calls work for each index below count, and returns the errors in
// that order. A panic becomes an error, so one file cannot end the run.
func inParallel(ctx context.Context, count int, work func(i int) error) (failures []error) {
	errs := make([]error, count)
	// Neighbouring files tend to need the same schema, so workers that took them in turn would wait for each other.
	stride := 1 + min(count/(32*runtime.GOMAXPROCS(0)), 63)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for start := int(next.Add(int64(stride))) - stride; start < count; start = int(next.Add(int64(stride))) - stride {
				for i := start; i < min(start+stride, count) && ctx.Err() == nil; i++ {
					errs[i] = guarded(func() error { return work(i) })
				}
			}
		})
	}
	workers.Wait()
	for _, err := range errs {
		if err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
