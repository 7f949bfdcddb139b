package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/revision"
	"pulumi-k8s-lsp/internal/syntax"
)

// revisions opens each root at the revision that updates are checked against, when a file in it first asks.
type revisions struct {
	name string
	disk *Disk

	mu     sync.Mutex // guards the rest
	byRoot map[string]*engine.Revision
	// failures holds whether each message has been taken.
	failures map[string]bool
}

// of returns nil if there is no such revision.
func (r *revisions) of(path string) *engine.Revision {
	root := r.disk.RootOf(path)
	if root == "" {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if opened, isKnown := r.byRoot[root]; isKnown {
		return opened
	}
	source, err := revision.Open(root, r.name)
	if r.byRoot[root] = nil; err != nil {
		r.fail(err)
	} else {
		r.byRoot[root] = &engine.Revision{Known: engine.NewKnowledge(watchedRevision{source, r}, nil), Had: source.Had}
	}
	return r.byRoot[root]
}

// fail needs the lock.
func (r *revisions) fail(cause error) {
	message := fmt.Sprintf("cannot compare with %s: %v", syntax.Quote(r.name), cause)
	if _, isKnown := r.failures[message]; !isKnown {
		r.failures[message] = false
	}
}

// takeFailures returns those that it has not returned before.
func (r *revisions) takeFailures() (failures []error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, message := range slices.Sorted(maps.Keys(r.failures)) {
		if !r.failures[message] {
			r.failures[message], failures = true, append(failures, errors.New(message))
		}
	}
	return failures
}

// watchedRevision keeps a file that cannot be read from passing for one that is new.
type watchedRevision struct {
	files.Source
	owner *revisions
}

func (w watchedRevision) Read(path string) (string, error) {
	text, err := w.Source.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.owner.mu.Lock()
		defer w.owner.mu.Unlock()
		w.owner.fail(err)
	}
	return text, err
}
