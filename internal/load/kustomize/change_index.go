package kustomize

import (
	"index/suffixarray"
	"slices"
)

// changeIndex finds a layer's changes by an object's name, so that many patches for many objects take linear time.
type changeIndex struct {
	all []change
	// names is nil if the changes are few. It holds the names that select objects, end to
	// end; starts says where the name of each change begins, and broad which have none.
	names         *suffixarray.Index
	starts, broad []int
}

func newChangeIndex(all []change) *changeIndex {
	const fewEnoughToCompare = 64
	x := &changeIndex{all: all}
	if len(all) <= fewEnoughToCompare {
		return x
	}
	var names []byte
	for i, c := range all {
		if x.starts = append(x.starts, len(names)); c.takesAnyName() {
			x.broad = append(x.broad, i)
		} else {
			names = append(names, c.name...)
		}
		names = append(names, 0)
	}
	x.names = suffixarray.New(names)
	return x
}

// candidates returns, in order, at least those changes that select an object of that name.
func (x *changeIndex) candidates(name string) []change {
	if x.names == nil || name == "" {
		return x.all
	}
	places := slices.Clone(x.broad)
	for _, offset := range x.names.Lookup([]byte(name), -1) {
		next, _ := slices.BinarySearch(x.starts, offset+1)
		places = append(places, next-1)
	}
	slices.Sort(places)
	found := make([]change, 0, len(places))
	for _, i := range slices.Compact(places) {
		found = append(found, x.all[i])
	}
	return found
}
