package index

import "sync"

// Index holds the summaries of a workspace. It is safe for concurrent use.
type Index struct {
	mu     sync.RWMutex
	byFile map[string][]*Object
}

// New returns an empty index.
func New() *Index { return &Index{byFile: map[string][]*Object{}} }

// Put replaces a file's summaries; none removes the file. It reports whether
// the findings of other files may have changed.
func (x *Index) Put(path string, objects []*Object) (changed bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(objects) == 0 {
		_, changed = x.byFile[path]
		delete(x.byFile, path)
		return changed
	}
	x.byFile[path] = objects
	return true
}
