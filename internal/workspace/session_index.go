package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
)

// batch is how many files are indexed between two reports of progress.
const batch = 128

// indexer is the state of the goroutine that learns the saved files.
type indexer struct {
	pending errand
	// busy means that an errand is pending or under way; partial, that the first one is.
	busy, partial bool
	wake          chan struct{}
	// saved holds the files of the folders. Only the indexer touches it, so it needs no lock.
	saved map[string]savedFile
}

// errand is what the indexer has been asked to do.
type errand struct {
	// reload applies the settings anew, and walk looks for changes that nobody announced.
	reload, walk bool
	// settings means that a settings file may have changed.
	settings        bool
	changed, closed []string
}

// savedFile is what tells, without reading a file, that it changed.
type savedFile struct{ modified, size int64 }

// Changed tells of files or folders that were created, changed or deleted.
func (s *Session) Changed(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(errand{changed: paths})
}

// Rescan looks for changes in the folders, for an editor that does not announce them.
func (s *Session) Rescan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(errand{walk: true})
}

// Reload loads the schemas anew.
func (s *Session) Reload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(errand{reload: true})
}

// request adds to the indexer's next errand. The caller holds the lock.
func (s *Session) request(more errand) {
	e := s.indexer.pending
	s.indexer.pending = errand{e.reload || more.reload, e.walk || more.walk, e.settings || more.settings, append(e.changed, more.changed...), append(e.closed, more.closed...)}
	s.indexer.busy = true
	nudge(s.indexer.wake)
}

func (s *Session) keepIndexing(ctx context.Context) {
	for {
		select {
		case <-s.indexer.wake:
		case <-ctx.Done():
			return
		}
		s.mu.Lock()
		next, folders, options := s.indexer.pending, s.folders, s.options
		s.indexer.pending = errand{}
		s.mu.Unlock()

		if err := guarded(func() error { s.index(ctx, next, folders, options); return nil }); err != nil {
			s.listener.Failed(err)
		}

		s.mu.Lock()
		if s.indexer.partial {
			s.checker.outdate(staleLinks, nil)
		}
		s.indexer.busy, s.indexer.partial = len(s.indexer.wake) > 0, false
		s.announce()
		s.mu.Unlock()
	}
}

// index runs an errand: it finds what changed, tells the checker, and learns those files.
func (s *Session) index(ctx context.Context, e errand, folders []string, options Options) {
	before := s.Snapshot()
	changed, relist := s.sortEvents(&e, before.Workspace, folders)
	// Saving an open file tells the other open files nothing new.
	changedUnseen := func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(file string) bool { return before.Document(file) == nil })
	}
	unseen := changedUnseen()
	if e.walk || unseen && relist {
		before.Workspace.Disk.Refresh()
	} else if unseen {
		before.Workspace.Disk.forgetTexts()
	}
	if e.reload = e.reload || (e.settings || e.walk) && before.Workspace.settingsChanged(); e.reload {
		s.reload(folders, options)
	}
	if e.walk || e.reload {
		s.walk(s.Snapshot().Workspace.Disk, folders, changed)
	}
	// To the first walk, every file is new.
	if unseen || !s.indexer.partial && changedUnseen() {
		s.outdateOpenFiles(staleAll)
	} else if e.walk {
		s.outdateOpenFiles(staleContext)
	}
	s.addDependents(changed, before.Known)
	for _, file := range e.closed {
		changed[file] = true
	}
	if e.reload {
		for file := range s.indexer.saved {
			changed[file] = true
		}
	}
	s.learnAll(ctx, slices.Sorted(maps.Keys(changed)))
}

func (s *Session) outdateOpenFiles(stale staleness) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checker.outdate(stale, nil)
}

// reload builds the workspace anew. Until it is ready, typing goes on with the old one.
func (s *Session) reload(folders []string, options Options) {
	options.External.Downloaded = func() { s.outdateOpenFiles(staleAll) }
	next, failures := New(NewDisk(rootsOf(folders)...), options)
	for _, failure := range failures {
		s.listener.Misconfigured(failure)
	}
	s.mu.Lock()
	open := s.lendTo(next.Disk)
	s.mu.Unlock()
	// This loads the schemas that settings files name.
	for path := range open {
		next.Engine(path)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for path := range open {
		next.Disk.DropOverlay(path)
	}
	s.lendTo(next.Disk)
	s.publish(func(snapshot *Snapshot) { snapshot.Workspace = next })
	s.checker.outdate(staleAll, nil)
}

// lendTo gives a disk the open documents and their surroundings, and returns the documents. The caller holds the lock.
func (s *Session) lendTo(disk *Disk) map[string]*Document {
	disk.include(s.strays...)
	for path, document := range s.snapshot.documents {
		disk.SetOverlay(path, document.Text)
	}
	return s.snapshot.documents
}

// walk lists the folders, and adds to changed the files that are new, different or gone.
func (s *Session) walk(disk *Disk, folders []string, changed map[string]bool) {
	found := make(map[string]savedFile, len(s.indexer.saved))
	for _, folder := range folders {
		files, _, failures := disk.Walk(Identify(folder))
		for _, failure := range failures {
			s.listener.Failed(failure)
		}
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				if found[file] = stampOf(info); found[file] != s.indexer.saved[file] {
					changed[file] = true
				}
			}
		}
	}
	for file := range s.indexer.saved {
		if _, stays := found[file]; !stays {
			changed[file] = true
		}
	}
	s.indexer.saved = found
}

func (s *Session) learnAll(ctx context.Context, files []string) {
	// One core stays free for typing.
	workers := max(runtime.GOMAXPROCS(0)-1, 1)
	for done := 0; done < len(files) && ctx.Err() == nil; done += batch {
		s.listener.Indexing(done, len(files))
		some, w := files[done:min(done+batch, len(files))], s.Snapshot().Workspace
		failures := inParallel(ctx, workers, func(worker int) (failure error) {
			for i := worker; i < len(some) && ctx.Err() == nil; i += workers {
				failure = errors.Join(failure, guarded(func() error { return s.learnSaved(ctx, w, some[i]) }))
			}
			return failure
		})
		for _, failure := range failures {
			s.listener.Failed(failure)
		}
		// Findings point into other files, so even objects that only moved matter. The first errand ends with a check anyway.
		if !s.indexer.partial {
			s.outdateOpenFiles(staleLinks)
		}
	}
	s.listener.Indexing(len(files), len(files))
}

// learnSaved keeps a closed file's summaries and definitions, and nothing else of it.
func (s *Session) learnSaved(ctx context.Context, w *Workspace, file string) (failure error) {
	if s.Snapshot().Document(file) != nil {
		return nil
	}
	var result *engine.Result
	if _, indexed := s.indexer.saved[file]; indexed {
		if text, err := readText(file); err == nil {
			result = w.Engine(file).Read(ctx, engine.File{Path: file, Text: text}, nil)
		} else if !errors.Is(err, fs.ErrNotExist) {
			failure = describe(file, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot.Document(file) != nil || ctx.Err() != nil {
		return failure
	}
	if result == nil {
		s.snapshot.Known.Forget(file)
	} else {
		s.snapshot.Known.Learn(result)
		// Otherwise the next keystroke would pay for all the files since the last.
		s.snapshot.Known.Index.Flush()
	}
	// An open custom resource does not wait for the rest of the first errand.
	if s.indexer.partial && result != nil && len(result.Definitions()) > 0 {
		s.checker.outdate(staleLinks, nil)
	}
	return failure
}
