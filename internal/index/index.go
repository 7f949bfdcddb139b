package index

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Index holds the summaries of a workspace. It is safe for concurrent use.
type Index struct {
	mu     sync.RWMutex // guards all below, and each entry's object
	byFile map[string][]*entry
	lists  lists
	serial uint64
}

// entry stands for one object for as long as only its position changes, so
// that a keystroke touches the lists of the edited object alone.
type entry struct {
	object *Object
	path   string
	serial uint64
}

func (e *entry) compare(other *entry) int {
	return cmp.Or(strings.Compare(e.path, other.path), cmp.Compare(e.serial, other.serial))
}

// New returns an empty index.
func New() *Index {
	return &Index{byFile: map[string][]*entry{}}
}

// Put replaces a file's summaries; none removes the file. It reports whether
// anything but positions changed, so that the findings of other files may have.
func (x *Index) Put(path string, objects []*Object) (changed bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	old := x.byFile[path]
	head, tail := 0, 0
	for head < min(len(old), len(objects)) && old[head].adopt(objects[head]) {
		head++
	}
	for head+tail < min(len(old), len(objects)) && old[len(old)-1-tail].adopt(objects[len(objects)-1-tail]) {
		tail++
	}
	gone, added := old[head:len(old)-tail], objects[head:len(objects)-tail]
	if len(gone)+len(added) == 0 {
		return false
	}
	for _, e := range slices.Backward(gone) {
		x.lists.remove(e)
	}
	entries := make([]*entry, len(added))
	for i, object := range added {
		x.serial++
		entries[i] = &entry{object, path, x.serial}
		x.lists.add(entries[i])
	}
	if len(objects) == 0 {
		delete(x.byFile, path)
	} else if len(old) == 0 {
		x.byFile[path] = entries
	} else {
		x.byFile[path] = slices.Replace(old, head, len(old)-tail, entries...)
	}
	return true
}

// adopt takes the object in place of its own if they mean the same.
func (e *entry) adopt(object *Object) bool {
	same := e.object.signature == object.signature && e.object.Conditional == object.Conditional
	if same {
		e.object = object
	}
	return same
}

// Flush does now the work that Put leaves to the next look-up.
func (x *Index) Flush() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.lists.flush()
}

// lockLists takes the read lock, with every entry listed.
func (x *Index) lockLists() {
	for x.mu.RLock(); x.lists.queued > 0; x.mu.RLock() {
		x.mu.RUnlock()
		x.Flush()
	}
}

// File returns a file's summaries, in order.
func (x *Index) File(path string) []*Object {
	x.mu.RLock()
	defer x.mu.RUnlock()
	objects := make([]*Object, len(x.byFile[path]))
	for i, e := range x.byFile[path] {
		objects[i] = e.object
	}
	return objects
}

// Search returns the objects that pass the test, in no order. It is the one
// call that looks at every object. The test must not use the index.
func (x *Index) Search(test func(*Object) bool) []*Object {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var found []*Object
	for _, entries := range x.byFile {
		for _, e := range entries {
			if test(e.object) {
				found = append(found, e.object)
			}
		}
	}
	return found
}
