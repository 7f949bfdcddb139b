package workspace

import (
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/rules"
)

// Walk returns the files beneath a folder that may be relevant, sorted, each
// once. It honours .gitignore, and passes over other tools' caches.
func (d *Disk) Walk(folder string) (paths []string, unread []rules.Unread, failures []error) {
	return d.walk(folder, math.MaxInt64)
}

// walk is Walk that gives up after some number of folders.
func (d *Disk) walk(folder string, maxFolders int64) (paths []string, unread []rules.Unread, failures []error) {
	w := walker{disk: d, maxFolders: maxFolders, top: folder, seen: map[string]bool{folder: true}, spare: make(chan struct{}, runtime.GOMAXPROCS(0))}
	w.visit(folder, d.ignoresAbove(folder))
	w.helpers.Wait()
	slices.SortFunc(w.failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	slices.Sort(w.paths)
	return slices.Compact(w.paths), w.unread, w.failures
}

// ignoresAbove returns the .gitignore files between a folder and the root of its repository.
func (d *Disk) ignoresAbove(folder string) *files.IgnoreFile {
	parent := path.Dir(folder)
	if parent == folder || !d.Holds(parent) {
		return nil
	}
	return d.readIgnores(parent, d.ignoresAbove(parent))
}

func (d *Disk) readIgnores(folder string, above *files.IgnoreFile) *files.IgnoreFile {
	text, err := d.Read(folder + "/.gitignore")
	if err != nil {
		return above
	}
	return files.ParseIgnores(text, folder, above)
}

type walker struct {
	disk    *Disk
	top     string
	spare   chan struct{} // holds a token for each busy helper
	helpers sync.WaitGroup

	folders    atomic.Int64
	maxFolders int64

	mu       sync.Mutex      // guards what follows
	seen     map[string]bool // the inputs of links to folders
	paths    []string
	unread   []rules.Unread
	failures []error
}

func (w *walker) visit(folder string, ignores *files.IgnoreFile) {
	if w.folders.Add(1) > w.maxFolders {
		return
	}
	listed := w.disk.listing(folder, folder)
	if listed.err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.failures = append(w.failures, describe(folder, listed.err))
		return
	}
	parent := strings.TrimSuffix(folder, "/")
	for _, entry := range listed.entries {
		if entry.Name == "pyvenv.cfg" && folder != w.top {
			return
		}
		// What a cluster published is not the user's to fix, so its index stands for the whole folder.
		if entry.Name == pulled.IndexName && entry.IsRegular {
			w.add(parent + "/" + entry.Name)
			return
		}
		if entry.Name == ".gitignore" {
			ignores = w.disk.readIgnores(folder, ignores)
		}
	}
	for _, entry := range listed.entries {
		if load.IsCache(entry.Name) || entry.IsRegular && !engine.IsCandidate(entry.Name) {
			continue
		}
		switch child := parent + "/" + entry.Name; {
		case ignores.Match(child, entry.IsFolder && !entry.IsLink):
		case entry.IsLink:
			w.follow(child)
		case entry.IsFolder:
			w.descend(child, ignores)
		case entry.IsRegular:
			w.add(child)
		}
	}
}

// descend visits a folder, on another goroutine if a core is free.
func (w *walker) descend(folder string, ignores *files.IgnoreFile) {
	select {
	case w.spare <- struct{}{}:
		w.helpers.Go(func() {
			w.visit(folder, ignores)
			<-w.spare
		})
	default:
		w.visit(folder, ignores)
	}
}

func (w *walker) add(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paths = append(w.paths, path)
}

func (w *walker) firstSight(folder string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.seen[folder]
	w.seen[folder] = true
	return !seen
}

// follow takes a link's target, unless it is broken, outside the workspace, or reached anyway.
func (w *walker) follow(link string) {
	target, err := w.disk.confine(link)
	if err != nil {
		if info, err := os.Stat(link); err == nil && (info.IsDir() || engine.IsCandidate(link)) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.unread = append(w.unread, rules.Unread{Path: link, Reason: "it links out of the workspace"})
		}
		return
	}
	switch info, err := os.Stat(target); {
	case err != nil:
	case info.IsDir() && !within(w.top, target) && !within(target, w.top) && w.firstSight(target):
		w.visit(target, nil)
	case info.Mode().IsRegular() && engine.IsCandidate(path.Base(link)):
		w.add(target)
	}
}

// rootOf returns the workspace of a resolved path: its git root, else the working directory, else itself.
func rootOf(resolved, workingDirectory string) string {
	for folder := resolved; ; folder = path.Dir(folder) {
		if _, err := os.Lstat(folder + "/.git"); err == nil {
			return folder
		}
		if path.Dir(folder) == folder || !strings.Contains(folder, "/") {
			break
		}
	}
	if within(workingDirectory, resolved) {
		return workingDirectory
	}
	return resolved
}
