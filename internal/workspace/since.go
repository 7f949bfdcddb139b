package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/failures"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/revision"
	"pulumi-k8s-lsp/internal/syntax"
)

// revisions opens each root at the revision that updates are checked against, when a file in it first asks.
type revisions struct {
	name string
	disk *Disk

	failures failures.Log

	mu     sync.Mutex // guards byRoot
	byRoot map[string]*engine.Revision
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
	if err != nil {
		r.byRoot[root] = nil
		r.fail(err)
	} else {
		r.byRoot[root] = &engine.Revision{Known: engine.NewKnowledge(watchedRevision{source, r}, nil), Had: source.Had}
	}
	return r.byRoot[root]
}

func (r *revisions) fail(cause error) {
	r.failures.Add(fmt.Sprintf("cannot compare with %s: %v", syntax.Quote(r.name), cause))
}

// watchedRevision keeps a file that cannot be read from passing for one that is new.
type watchedRevision struct {
	files.Source
	owner *revisions
}

func (w watchedRevision) Read(path string) (string, error) {
	text, err := w.Source.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.owner.fail(err)
	}
	return text, err
}
