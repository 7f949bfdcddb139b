package workspace

import (
	"os"
	"path"
	"slices"

	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/settings"
)

// watch is how far the session has followed the saved files.
type watch struct {
	pending pendingWork
	// requested means that pending holds something. Busy stays set until the files that
	// the work has changed are read, and starting until those of the first round are.
	requested, busy, starting bool
	// total is the most files that have been left to read since busy was set.
	total int
}

// pendingWork is what the background has been asked to look at.
type pendingWork struct {
	// reload applies the settings anew, and rescan looks for changes that nobody announced.
	reload, rescan bool
	// settings means that a settings file may have changed.
	settings bool
	changed  []string
}

// Changed tells of files or folders that were created, changed or deleted.
func (s *Session) Changed(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(pendingWork{changed: paths})
}

// Rescan looks for changes in the folders, for an editor that does not announce them.
func (s *Session) Rescan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(pendingWork{rescan: true})
}

// Reload loads the schemas anew.
func (s *Session) Reload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request(pendingWork{reload: true})
}

// request adds to the pending work. The caller holds the lock.
func (s *Session) request(more pendingWork) {
	e := s.watch.pending
	s.watch.pending = pendingWork{e.reload || more.reload, e.rescan || more.rescan, e.settings || more.settings, append(e.changed, more.changed...)}
	s.watch.requested, s.watch.busy = true, true
	wakeUp(s.jobs.wakeBackground)
}

// runPendingWork finds what has changed on disk or in the settings, and outdates what read it.
// It reports whether there was any work.
func (s *Session) runPendingWork() bool {
	s.mu.Lock()
	e, requested := s.watch.pending, s.watch.requested
	w, folders, options := s.snapshot.Workspace, s.folders, s.options
	s.watch.pending, s.watch.requested = pendingWork{}, false
	s.mu.Unlock()
	if !requested {
		return false
	}
	err := parallel.Guarded(func() error {
		changed, relist := s.sortEvents(&e, w)
		if e.reload {
			s.setRoots(folders)
		}
		if e.rescan || e.reload {
			changed = append(changed, s.disk.Refresh()...)
		}
		s.outdate(changed)
		if e.reload || (e.settings || e.rescan) && w.settingsChanged() {
			s.reload(options)
		}
		if relist || e.rescan || e.reload {
			s.list(folders)
		}
		return nil
	})
	if err != nil {
		s.fail(err)
	}
	return true
}

func (s *Session) outdate(changed []reads.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.graph.Changed(changed...)
}

func (s *Session) setRoots(folders []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.disk.setRoots(slices.Concat(rootsOf(folders), s.strays))
}

// sortEvents returns what the announced paths have changed, and whether the folders may now
// have other files. It adds to the pending work the further steps that they call for.
func (s *Session) sortEvents(e *pendingWork, w *Workspace) (changed []reads.Key, relist bool) {
	for _, given := range e.changed {
		// A link may have taken the place of a file, so it counts under its own name.
		file := path.Join(Identify(path.Dir(given)), path.Base(given))
		keys, cameOrWent := s.disk.RefreshFile(file)
		changed = append(changed, keys...)
		info, err := os.Lstat(file)
		isFile := err == nil && info.Mode().IsRegular()
		e.rescan = e.rescan || !isFile && s.disk.hasListed(file)
		relist = relist || cameOrWent || path.Base(file) == ".gitignore"
		e.reload = e.reload || holdsSchemas(w, Identify(given))
		e.settings = e.settings || settings.IsFile(file)
	}
	return changed, relist
}

func holdsSchemas(w *Workspace, file string) bool {
	return slices.ContainsFunc(w.loadedSchemaPaths(), func(given string) bool {
		given = Identify(given)
		return within(given, file) || within(file, given)
	})
}

// reload builds the workspace anew. Until it is ready, typing goes on with the old one.
func (s *Session) reload(options Options) {
	options.External.Downloaded = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.repeatAll()
	}
	next, failures := New(s.disk, options)
	for _, failure := range failures {
		s.misconfigured(failure)
	}
	// This loads the schemas that settings files name.
	for path := range s.Snapshot().documents {
		next.Engine(path)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(func(snapshot *Snapshot) { snapshot.Workspace = next })
	// Some memos are keyed by the catalogs that have just been replaced.
	s.known.Files.Forget()
	s.repeatAll()
}

// repeatAll checks every file from the start. The caller holds the lock.
func (s *Session) repeatAll() {
	for _, j := range s.jobs.byPath {
		j.readRecord.Release()
		s.jobs.repeat(j, reading)
	}
}

// list gives a job to each file that lint would find in the folders, and ends those of the files that it no longer would.
func (s *Session) list(folders []string) {
	var found []string
	for _, folder := range folders {
		folder = Identify(folder)
		files, _, failures := s.disk.Walk(folder)
		for _, failure := range failures {
			s.fail(failure)
		}
		found = append(found, slices.DeleteFunc(files, func(file string) bool { return s.disk.fixtureFolderOf(file, folder) != "" })...)
	}
	slices.Sort(found)

	s.mu.Lock()
	defer s.mu.Unlock()
	for path, j := range s.jobs.byPath {
		if _, stays := slices.BinarySearch(found, path); j.listed && !stays {
			j.listed = false
			s.jobs.repeat(j, reading)
		}
	}
	// Kustomizations go first, since they decide how the files that they list are read.
	for _, first := range [...]bool{true, false} {
		for _, path := range found {
			if kustomize.IsKustomization(path) == first {
				s.jobs.of(path).listed = true
			}
		}
	}
}

// reportProgress tells the listener how many files are left to read after a change on disk, and notes when none is.
func (s *Session) reportProgress() {
	s.mu.Lock()
	watch, left := &s.watch, s.jobs.unread
	if !watch.busy {
		s.mu.Unlock()
		return
	}
	watch.total = max(watch.total, left)
	total := watch.total
	s.mu.Unlock()
	s.listener.Indexing(total-left, total)

	s.mu.Lock()
	defer s.mu.Unlock()
	if left > 0 {
		return
	}
	watch.total, watch.busy = 0, watch.requested
	if watch.starting {
		watch.starting = false
		for path := range s.snapshot.documents {
			s.prioritizeAllOf(path)
			s.outbox.due[path] = true
		}
	}
	wakeUp(s.jobs.wakeForeground)
	s.announce()
}
