package files

// Memo shares what is computed from files, for as long as those files stay the same.
// Declare one as a package variable; its zero value is ready to use.
type Memo[K comparable, V any] struct {
	_ byte // gives each memo an address of its own
}

type memoKey[K comparable, V any] struct {
	memo *Memo[K, V]
	key  K
}

// Get returns what compute gives for key. Compute must use only the reader and the key that
// it is given, and must not need its own result. The value is shared, and must not be changed.
func (m *Memo[K, V]) Get(reader Reader, key K, compute func(Reader, K) V) V {
	value, _ := reader.Memo(memoKey[K, V]{m, key}, func() any { return compute(reader, key) }).(V)
	return value
}
