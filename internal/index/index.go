package index

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/reads"
)

// Index is a view of the summaries of a workspace or a target. It is safe for concurrent use.
type Index struct {
	*store
	record *reads.Record
	// forChecks hides what a build may change; see Summary.Built.
	forChecks bool
	// outer is the workspace, if this index holds the objects of one target.
	outer *Index
	// inner is the target on whose behalf the workspace is asked. It has its own versions of its files.
	inner *store
}

type store struct {
	mu      sync.RWMutex // guards all below, and each entry's object
	byFile  map[string][]*entry
	lists   lists
	serial  uint64
	graph   *reads.Graph
	partial bool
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

// New returns an empty index. The graph, which may be nil, is told of its changes.
func New(graph *reads.Graph) *Index {
	return &Index{store: &store{byFile: map[string][]*entry{}, graph: graph}}
}

// ForChecks returns the view that rules have. Each look-up is added to the record.
func (x *Index) ForChecks(record *reads.Record) *Index {
	return &Index{store: x.store, record: record, forChecks: true}
}

// Within returns an index of one target's objects, which asks x about what the target lacks.
// An object that one of the target's templates leaves out must not be found.
func (x *Index) Within(objects []*Object, files []string) *Index {
	target := New(nil)
	for _, file := range files {
		target.byFile[file] = nil
	}
	for _, object := range objects {
		target.serial++
		added := &entry{object, object.Path, target.serial}
		target.byFile[object.Path] = append(target.byFile[object.Path], added)
		target.lists.add(added)
	}
	target.outer = &Index{store: x.store, record: x.record, forChecks: true, inner: target.store}
	return target
}

// IsOfTarget reports whether an object is one of those that Within was given.
func (x *Index) IsOfTarget(object *Object) bool {
	return x.outer != nil && slices.ContainsFunc(x.byFile[object.Path], func(e *entry) bool { return e.object == object })
}

// SetPartial says that only some of the workspace's files will be put. Call it before any is.
func (x *Index) SetPartial() { x.partial = true }

// IsWhole reports whether an object that is not found is in none of the workspace's files.
func (x *Index) IsWhole() bool { return !x.partial && (x.outer == nil || x.outer.IsWhole()) }

// places is the space of keys that change when the objects of a file move.
var places = reads.NewSpace()

// Put replaces a file's summaries; none removes the file. It outdates the look-ups that may now answer otherwise.
func (x *Index) Put(path string, objects []*Object) {
	x.graph.Changed(x.put(path, objects)...)
}

func (x *Index) put(path string, objects []*Object) (changed []reads.Key) {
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
	noteTerms := func() {
		if x.graph != nil {
			for _, term := range x.lists.terms {
				changed = append(changed, reads.Key(term))
			}
		}
	}
	if x.graph != nil {
		changed = append(changed, places.Key(path))
	}
	gone, added := old[head:len(old)-tail], objects[head:len(objects)-tail]
	if len(gone)+len(added) == 0 {
		return changed
	}
	for _, e := range slices.Backward(gone) {
		x.lists.remove(e)
		noteTerms()
	}
	entries := make([]*entry, len(added))
	for i, object := range added {
		x.serial++
		entries[i] = &entry{object, path, x.serial}
		x.lists.add(entries[i])
		noteTerms()
	}
	if len(objects) == 0 {
		delete(x.byFile, path)
	} else if len(old) == 0 {
		x.byFile[path] = entries
	} else {
		x.byFile[path] = slices.Replace(old, head, len(old)-tail, entries...)
	}
	return changed
}

// under returns the entries under a term, and records that. The caller holds the lock.
func (x *Index) under(term uint64) []*entry {
	x.record.Add(reads.Key(term))
	return x.lists.under(term)
}

// take records that an entry is part of an answer, whose places may end up in a finding.
func (x *Index) take(e *entry) *Object {
	if x.record != nil {
		x.record.Add(places.Key(e.path))
	}
	return e.object
}

// hides reports whether the asking target has its own version of an entry.
func (x *Index) hides(e *entry) bool {
	if x.inner == nil || e.object.Type == Controller {
		return false
	}
	own, takesPart := x.inner.byFile[e.path]
	return len(own) > 0 || takesPart && e.object.Conditional
}

// adopt takes the object in place of its own if they mean the same.
func (e *entry) adopt(object *Object) bool {
	same := e.object.signature == object.signature && e.object.Conditional == object.Conditional && e.object.Built == object.Built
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
	objects := make([]*Object, 0, len(x.byFile[path]))
	for _, e := range x.byFile[path] {
		if e.object.Type != Controller {
			objects = append(objects, e.object)
		}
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
			if e.object.Type != Controller && test(e.object) {
				found = append(found, e.object)
			}
		}
	}
	return found
}
