package workspace

import "sync"

// once remembers a value for each key. Callers of one key wait for the first.
type once[K comparable, V any] struct{ known sync.Map }

type slot[V any] struct {
	filled sync.Once
	value  V
}

func (o *once[K, V]) get(key K, compute func(K) V) V {
	entry, found := o.known.Load(key)
	if !found {
		entry, _ = o.known.LoadOrStore(key, new(slot[V]))
	}
	s := entry.(*slot[V])
	s.filled.Do(func() { s.value = compute(key) })
	return s.value
}

// keys yields the keys that have been asked for.
func (o *once[K, V]) keys(yield func(K) bool) {
	o.known.Range(func(key, _ any) bool { return yield(key.(K)) })
}
