package workspace

import "sync"

// once remembers a value for each key. Callers of one key wait for the first.
type once[K comparable, V any] struct{ known sync.Map }

func (o *once[K, V]) get(key K, compute func(K) V) V {
	entry, found := o.known.Load(key)
	if !found {
		entry, _ = o.known.LoadOrStore(key, sync.OnceValue(func() V { return compute(key) }))
	}
	return entry.(func() V)()
}

// keys yields the keys that have been asked for.
func (o *once[K, V]) keys(yield func(K) bool) {
	o.known.Range(func(key, _ any) bool { return yield(key.(K)) })
}
