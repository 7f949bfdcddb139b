package index

import (
	"slices"
	"strings"
)

// Candidates are the objects that a look-up may mean: all equally near, and
// nearer than any other. A rule reports only if it holds for all of them.
type Candidates struct {
	Objects []*Object
	// Crowded means that they cannot be relied on: there were too many to look at, or a build may change them.
	Crowded bool
}

// None reports whether there is certainly no candidate.
func (c Candidates) None() bool { return len(c.Objects) == 0 && !c.Crowded }

// All reports whether there are candidates and each certainly passes the test.
func (c Candidates) All(test func(*Object) bool) bool {
	return len(c.Objects) > 0 && !c.Crowded && !slices.ContainsFunc(c.Objects, func(o *Object) bool { return !test(o) })
}

// Nearness ranks how near two files are; more is nearer. The file itself comes
// first, then its folder, then what lies below that, then below each folder above.
func Nearness(from, to string) int {
	if from == to {
		return 2*len(from) + 2
	}
	shared := SharedFolder(from, to)
	if !strings.Contains(from[shared:], "/") && !strings.Contains(to[shared:], "/") {
		return 2*shared + 1
	}
	return 2 * shared
}

// SharedFolder returns the length of the deepest folder that holds both files, with its slash.
func SharedFolder(a, b string) int {
	folder := a[:strings.LastIndexByte(a, '/')+1]
	for !strings.HasPrefix(b, folder) {
		folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
	}
	return len(folder)
}

// crowd bounds the entries that one look-up examines, which keeps its cost
// independent of the size of the workspace.
const crowd = 128

// outward visits a list's entries from a path outward, folder by folder, until
// visit returns false. It passes the length of the folder shared with the
// path, which never grows; for the file itself, that exceeds any folder's.
func outward(list []*entry, from string, visit func(e *entry, ring int) bool) {
	right, _ := slices.BinarySearchFunc(list, from, func(e *entry, path string) int { return strings.Compare(e.path, path) })
	left := right - 1
	// On each side the ring only widens, so the search starts from the last one.
	ringAt := func(i, last int) int {
		switch {
		case i < 0 || i >= len(list):
			return -1
		case list[i].path == from:
			return len(from) + 1
		}
		return SharedFolder(from[:min(last, len(from))], list[i].path)
	}
	leftRing, rightRing := ringAt(left, len(from)), ringAt(right, len(from))
	for leftRing >= 0 || rightRing >= 0 {
		if leftRing > rightRing {
			if !visit(list[left], leftRing) {
				return
			}
			left--
			leftRing = ringAt(left, leftRing)
		} else {
			if !visit(list[right], rightRing) {
				return
			}
			right++
			rightRing = ringAt(right, rightRing)
		}
	}
}

// nearest returns the nearest objects that pass the test under any of the terms.
func (x *Index) nearest(from string, test func(*Object) bool, terms ...uint64) Candidates {
	found := x.nearestOwn(from, test, terms)
	if x.outer != nil && found.None() {
		return x.outer.nearest(from, test, terms...)
	}
	if x.forChecks && slices.ContainsFunc(found.Objects, func(o *Object) bool { return o.Built }) {
		found.Crowded = true
	}
	return found
}

func (x *Index) nearestOwn(from string, test func(*Object) bool, terms []uint64) Candidates {
	x.lockLists()
	defer x.mu.RUnlock()
	var found Candidates
	best, crowdedAt := -1, -1
	for _, term := range terms {
		examined := 0
		outward(x.under(term), from, func(e *entry, ring int) bool {
			if ring < best/2 {
				return false
			}
			if examined++; examined > crowd {
				crowdedAt = max(crowdedAt, ring)
				return false
			}
			if !test(e.object) || x.hides(e) {
				return true
			}
			if nearness := Nearness(from, e.path); nearness > best {
				best, found.Objects = nearness, append(found.Objects[:0], x.take(e))
			} else if nearness == best && !slices.Contains(found.Objects, e.object) {
				found.Objects = append(found.Objects, x.take(e))
			}
			return true
		})
	}
	found.Crowded = crowdedAt >= 0 && crowdedAt >= best/2
	return found
}

// around returns up to limit objects under a term that pass the test, nearest first.
func (x *Index) around(term uint64, from string, limit int, test func(*Object) bool) []*Object {
	x.lockLists()
	var found []*Object
	examined := 0
	outward(x.under(term), from, func(e *entry, _ int) bool {
		if test(e.object) && !x.hides(e) {
			found = append(found, x.take(e))
		}
		examined++
		return len(found) < limit && examined/crowd < limit
	})
	x.mu.RUnlock()
	if x.outer != nil && len(found) < limit {
		found = append(found, x.outer.around(term, from, limit-len(found), test)...)
	}
	return found
}

// Together reports whether two files are in the same folder.
func Together(a, b string) bool {
	return a[:strings.LastIndexByte(a, '/')+1] == b[:strings.LastIndexByte(b, '/')+1]
}
