package files

import (
	"math/rand/v2"

	"pulumi-k8s-lsp/internal/reads"
)

// Memo shares what is computed from files, for as long as those files stay the same.
// Declare one as a package variable; its zero value is ready to use.
type Memo[K comparable, V any] struct {
	_ byte // gives each memo an address of its own
}

type memoKey[K comparable, V any] struct {
	memo *Memo[K, V]
	key  K
}

type memoEntry[V any] struct {
	value V
	// key is what those who use the value record, and record is what the value was computed from.
	key    reads.Key
	record *reads.Record
}

// Get returns what compute gives for key. Compute must use only the reader and the key that
// it is given, and must not need its own result. The value is shared, and must not be changed.
//
// Two callers may both compute it: waiting could deadlock on files that import each other.
func (m *Memo[K, V]) Get(reader Reader, key K, compute func(Reader, K) V) V {
	memos, graph, name := &reader.shared.memos, reader.shared.graph, memoKey[K, V]{m, key}
	if stored, found := memos.Load(name); found {
		entry := stored.(*memoEntry[V])
		reader.record.Add(entry.key)
		if !entry.record.Outdated() {
			return entry.value
		}
	}
	entry := &memoEntry[V]{key: reads.Key(rand.Uint64())}
	entry.record = graph.NewRecord(func() {
		memos.CompareAndDelete(name, entry)
		graph.Changed(entry.key)
	})
	reader.record.Add(entry.key)
	entry.value = compute(reader.Recording(entry.record), key)
	memos.Store(name, entry)
	return entry.value
}

// Forget drops every memo, for when the source has changed in ways that no key tells.
func (r Reader) Forget() { r.shared.memos.Clear() }
