package custom

import (
	"strings"
	"sync"
)

// memo remembers what a text compiled to. It forgets everything when it is
// full, so that a long editing session does not fill memory.
type memo[V any] struct {
	mu      sync.Mutex // guards entries and size
	entries map[string]func() V
	size    int
}

// A memo is full at maxMemoSize, counting each entry as its text and entryWeight.
const (
	maxMemoSize = 4 << 20
	entryWeight = 2 << 10
)

// get returns compile(text). Callers that ask for one text at once share one compilation.
func (m *memo[V]) get(text string, compile func(string) V) V {
	m.mu.Lock()
	entry := m.entries[text]
	if entry == nil {
		if m.entries == nil || m.size > maxMemoSize {
			m.entries, m.size = map[string]func() V{}, 0
		}
		// The text may be part of a whole file, which must not stay alive.
		own := strings.Clone(text)
		entry = sync.OnceValue(func() V { return compile(own) })
		m.entries[own] = entry
		m.size += len(own) + entryWeight
	}
	m.mu.Unlock()
	return entry()
}
