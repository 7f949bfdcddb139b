package syntax

import (
	"slices"
)

// maxScanned is how many entries are quicker to scan than to index.
const maxScanned = 16

// Lookup answers as Node.Get does, but indexes long mappings, so that
// asking one of them for many keys stays linear. Its zero value is ready to use.
type Lookup struct {
	indexes map[*Node]map[string]*Node
}

// Get returns a mapping's entry.
func (l *Lookup) Get(mapping *Node, key string) *Node {
	entries := mapping.Entries()
	if len(entries) <= maxScanned {
		return mapping.Get(key)
	}
	index := l.indexes[mapping]
	if index == nil {
		index = make(map[string]*Node, len(entries))
		for _, entry := range slices.Backward(entries) {
			index[entry.Key] = entry
		}
		if l.indexes == nil {
			l.indexes = map[*Node]map[string]*Node{}
		}
		l.indexes[mapping] = index
	}
	if entry := index[key]; entry != nil || mapping.Complete() {
		return entry
	}
	return unseen
}

// Places returns the position of each key among a mapping's entries.
func (n *Node) Places() map[string]int {
	places := make(map[string]int, len(n.Items))
	for i, entry := range n.Items {
		places[entry.Key] = i
	}
	return places
}
