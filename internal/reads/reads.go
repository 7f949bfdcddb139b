// Package reads records what each result was computed from, so that a change
// outdates exactly the results that read it.
//
// It knows nothing of what is read: a file, a listing and an index query are all just keys.
package reads

import (
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
)

// Key stands for one thing that can be read. Keys are hashes: a collision only costs a needless recomputation.
type Key uint64

// Space keeps the keys of one sort of thing apart from the others.
type Space struct{ seed maphash.Seed }

// NewSpace returns a space that shares no key with any other.
func NewSpace() Space { return Space{maphash.MakeSeed()} }

// Key returns the key of a name in the space.
func (s Space) Key(name string) Key { return Key(maphash.String(s.seed, name)) }

// Graph knows the readers of each key. It is safe for concurrent use.
// A nil graph records nothing, which suits a run over files that do not change.
type Graph struct {
	mu      sync.Mutex
	readers map[Key][]*Record
	// size counts the entries of readers, and swept is what it was after the last sweep.
	size, swept int
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{readers: map[Key][]*Record{}} }

// Record is the reads of one result. A nil record records nothing, and is never outdated.
type Record struct {
	graph      *Graph
	outdated   atomic.Bool
	onOutdated func()
}

// NewRecord starts a record. The first change to anything that it read calls onOutdated, from within Changed.
func (g *Graph) NewRecord(onOutdated func()) *Record {
	if g == nil {
		return nil
	}
	return &Record{graph: g, onOutdated: onOutdated}
}

// Add records a key. Call it before reading, so that a change in between is not missed.
func (r *Record) Add(key Key) {
	if r == nil {
		return
	}
	g := r.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	readers := g.readers[key]
	const recent = 4
	if slices.Contains(readers[max(len(readers)-recent, 0):], r) {
		return
	}
	g.readers[key] = append(readers, r)
	g.size++
	const leastWorthSweeping = 1 << 14
	if g.size > 2*g.swept+leastWorthSweeping {
		g.sweep()
	}
}

// Outdated reports whether something that was read has changed, or the record was released.
func (r *Record) Outdated() bool { return r != nil && r.outdated.Load() }

// Release ends a record whose result is no longer kept.
func (r *Record) Release() {
	if r != nil {
		r.outdated.Store(true)
	}
}

// Changed outdates the records that read any of the keys.
func (g *Graph) Changed(keys ...Key) {
	if g == nil {
		return
	}
	var readers []*Record
	g.mu.Lock()
	for _, key := range keys {
		readers = append(readers, g.readers[key]...)
		delete(g.readers, key)
	}
	g.size -= len(readers)
	g.mu.Unlock()
	for _, record := range readers {
		if !record.outdated.Swap(true) {
			record.onOutdated()
		}
	}
}

// sweep drops the records that have ended. Records keep no list of their keys, which would double the memory.
func (g *Graph) sweep() {
	g.size = 0
	for key, readers := range g.readers {
		readers = slices.DeleteFunc(readers, (*Record).Outdated)
		g.size += len(readers)
		if len(readers) == 0 {
			delete(g.readers, key)
		} else {
			g.readers[key] = readers
		}
	}
	g.swept = g.size
}
