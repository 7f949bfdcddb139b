package index

import (
	"slices"
	"sync"
)

// lists holds the entries under each term, sorted by path so that the nearest
// are found by bisection. Terms are hashes, so look-ups filter out collisions.
//
// New entries wait in queues until a look-up needs them. Filing many at once
// keeps the maps in the processor's cache, and lets shards be filled side by side.
type lists struct {
	shards [4]shard
	queued int
	terms  []uint64 // scratch
}

type shard struct {
	byTerm map[uint64][]*entry
	queue  []posting
}

type posting struct {
	term  uint64
	entry *entry
}

// A flush is shared between goroutines from manyQueued postings. maxQueued bounds the queues' memory.
const (
	manyQueued = 2 << 10
	maxQueued  = 16 << 10
)

// shardOf uses the high bits, since the low ones tell tables apart.
func (l *lists) shardOf(term uint64) *shard { return &l.shards[(term>>32)%uint64(len(l.shards))] }

// under returns the entries under a term, as of the last flush.
func (l *lists) under(term uint64) []*entry { return l.shardOf(term).byTerm[term] }

func (l *lists) add(e *entry) {
	l.terms = appendTerms(l.terms[:0], e.object)
	for _, term := range l.terms {
		s := l.shardOf(term)
		s.queue = append(s.queue, posting{term, e})
	}
	if l.queued += len(l.terms); l.queued > maxQueued {
		l.flush()
	}
}

func (l *lists) remove(e *entry) {
	l.flush()
	l.terms = appendTerms(l.terms[:0], e.object)
	for _, term := range l.terms {
		byTerm := l.shardOf(term).byTerm
		list := byTerm[term]
		switch at, found := slices.BinarySearchFunc(list, e, (*entry).compare); {
		case !found:
		case len(list) == 1:
			delete(byTerm, term)
		default:
			byTerm[term] = slices.Delete(list, at, at+1)
		}
	}
}

func (l *lists) flush() {
	var workers sync.WaitGroup
	for i := range l.shards {
		if l.queued < manyQueued {
			l.shards[i].flush()
		} else {
			workers.Go(l.shards[i].flush)
		}
	}
	workers.Wait()
	l.queued = 0
}

func (s *shard) flush() {
	if s.byTerm == nil {
		s.byTerm = map[uint64][]*entry{}
	}
	// sorted holds, for each list that went out of order, how much of it is still in order.
	sorted := map[uint64]int{}
	for _, p := range s.queue {
		list := s.byTerm[p.term]
		if last := len(list) - 1; last >= 0 && list[last] == p.entry {
			continue
		} else if last >= 0 && list[last].compare(p.entry) > 0 && sorted[p.term] == 0 {
			sorted[p.term] = len(list)
		}
		s.byTerm[p.term] = append(list, p.entry)
	}
	for term, head := range sorted {
		mergeTail(s.byTerm[term], head)
	}
	clear(s.queue)
	s.queue = s.queue[:0]
}

// mergeTail sorts a list whose first head entries are in order, moving each of those at most once.
func mergeTail(list []*entry, head int) {
	tail := append(make([]*entry, 0, 16), list[head:]...)
	slices.SortFunc(tail, (*entry).compare)
	for i, e := range slices.Backward(tail) {
		at, _ := slices.BinarySearchFunc(list[:head], e, (*entry).compare)
		copy(list[at+i+1:], list[at:head])
		list[at+i], head = e, at
	}
}
