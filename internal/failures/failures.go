// Package failures collects errors that are to be shown once, however often they recur.
package failures

import (
	"errors"
	"maps"
	"slices"
	"sync"
)

// Log is safe for concurrent use. The zero value is ready to use.
type Log struct {
	mu sync.Mutex
	// taken records, for each message, whether Take has returned it.
	taken map[string]bool
}

// Add records a failure, unless the log has had the same message before.
func (l *Log) Add(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	if _, known := l.taken[message]; !known {
		l.taken[message] = false
	}
}

// Take returns the failures that it has not returned before, sorted.
func (l *Log) Take() (failures []error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range slices.Sorted(maps.Keys(l.taken)) {
		if !l.taken[message] {
			l.taken[message] = true
			failures = append(failures, errors.New(message))
		}
	}
	return failures
}
