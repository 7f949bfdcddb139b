package index

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

// Index holds the summaries of a workspace. It is safe for concurrent use.
type Index struct {
	seed maphash.Seed

	mu     sync.RWMutex // guards all below, and each entry's object
	byFile map[string][]*entry
	// lists holds the entries under each term's hash, sorted by path so that
	// the nearest are found by bisection. Look-ups filter out collisions.
	lists  map[uint64][]*entry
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

// table is a way of finding objects.
type table uint8

const (
	byKind       table = iota // kind
	byName                    // kind, name
	byFullName                // kind, name, namespace
	byHead                    // kind, the name's first half and length
	byTail                    // kind, the name's last half and length
	byPodLabel                // key, value
	bySelector                // key and value of the selector's first pair
	byTarget                  // kind and name that is referred to
	bySubject                 // the same, from bindings
	allWorkloads              // no terms
	openWorkloads
)

func (x *Index) term(t table, first, second string, number int) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return (maphash.String(x.seed, first)*odd+maphash.String(x.seed, second))*odd + uint64(number)<<8 + uint64(t)
}

func (x *Index) fullName(kind, name, namespace string) uint64 {
	return x.within(x.term(byFullName, kind, name, 0), namespace)
}

// within narrows a term to a namespace.
func (x *Index) within(term uint64, namespace string) uint64 {
	return term ^ maphash.String(x.seed, namespace) ^ 1<<63
}

// New returns an empty index.
func New() *Index {
	return &Index{seed: maphash.MakeSeed(), byFile: map[string][]*entry{}, lists: map[uint64][]*entry{}}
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
		x.terms(e.object, func(term uint64) { x.unlist(term, e) })
	}
	entries := make([]*entry, len(added))
	for i, object := range added {
		x.serial++
		entries[i] = &entry{object, path, x.serial}
		x.terms(object, func(term uint64) { x.list(term, entries[i]) })
	}
	if len(objects) == 0 {
		delete(x.byFile, path)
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

func (x *Index) list(term uint64, e *entry) {
	list := x.lists[term]
	if len(list) == 0 || list[len(list)-1].compare(e) < 0 {
		x.lists[term] = append(list, e)
	} else if at, found := slices.BinarySearchFunc(list, e, (*entry).compare); !found {
		x.lists[term] = slices.Insert(list, at, e)
	}
}

func (x *Index) unlist(term uint64, e *entry) {
	list := x.lists[term]
	switch at, found := slices.BinarySearchFunc(list, e, (*entry).compare); {
	case !found:
	case len(list) == 1:
		delete(x.lists, term)
	default:
		x.lists[term] = slices.Delete(list, at, at+1)
	}
}

// terms calls visit with each term that finds the object, some perhaps twice.
func (x *Index) terms(o *Object, visit func(uint64)) {
	x.nameTerms(o, o.Kind, o.Name, visit)
	if o.MakesSecret != "" {
		x.nameTerms(o, Secret.Kind, o.MakesSecret, visit)
	}
	if o.Pod != nil {
		visit(x.term(allWorkloads, "", "", 0))
		if o.Pod.Labels.Open {
			visit(x.term(openWorkloads, "", "", 0))
		}
		for _, label := range o.Pod.Labels.Items {
			visit(x.term(byPodLabel, label.Key, label.Value, 0))
		}
	}
	if selector := o.Selector.Items; len(selector) > 0 {
		visit(x.term(bySelector, selector[0].Key, selector[0].Value, 0))
	}
	reverse := byTarget
	if o.Type == RoleBinding || o.Type == ClusterRoleBinding {
		reverse = bySubject
	}
	for i := range o.References {
		if reference := &o.References[i]; !reference.Repeat {
			term := x.term(reverse, reference.Target.Kind, reference.Name, 0)
			visit(term)
			// Each namespace has its own "default" account, and often a binding of it.
			if reverse == bySubject {
				visit(x.within(term, reference.Namespace))
			}
		}
	}
}

func (x *Index) nameTerms(o *Object, kind, name string, visit func(uint64)) {
	visit(x.term(byKind, kind, "", 0))
	visit(x.term(byName, kind, name, 0))
	if o.Copied {
		visit(x.fullName(kind, name, ""))
	} else {
		visit(x.fullName(kind, name, o.Namespace))
	}
	if len(name) >= shortestSlip {
		head, tail := x.halves(kind, name, len(name))
		visit(head)
		visit(tail)
	}
}

// halves returns the terms for the ends of a name, were it of the given
// length. They leave a gap, so that one edit or swap spoils at most one.
func (x *Index) halves(kind, name string, length int) (head, tail uint64) {
	half := (length - 1) / 2
	return x.term(byHead, kind, name[:half], length), x.term(byTail, kind, name[len(name)-half:], length)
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
