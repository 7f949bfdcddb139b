package workspace

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/reads"
)

// Disk is the files beneath some roots, with unsaved text laid over them. It
// implements files.Source: a link that leads out of the roots leads nowhere.
//
// Each method that changes it returns the keys of what may now read differently.
type Disk struct {
	mu    sync.RWMutex
	roots []string // with links resolved
	// overlays holds unsaved text by folder, then by name.
	overlays map[string]map[string]string

	listings sync.Map
	// watched is nil unless Refresh will be called. It holds what each path that was read led to.
	watched *sync.Map
	// links holds the target of each watched path that is not its own.
	links sync.Map
}

// NewDisk returns the files beneath roots.
func NewDisk(roots ...string) *Disk {
	d := &Disk{overlays: map[string]map[string]string{}}
	d.include(roots...)
	return d
}

// include adds roots. Paths that were outside the roots stay unreadable until Refresh.
func (d *Disk) include(roots ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.roots = withRoots(d.roots, roots)
}

func (d *Disk) setRoots(roots []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.roots = withRoots(nil, roots)
}

func withRoots(resolvedRoots, more []string) []string {
	for _, root := range more {
		if resolved, err := Resolve(root); err == nil && !slices.Contains(resolvedRoots, resolved) {
			resolvedRoots = append(resolvedRoots, resolved)
		}
	}
	return resolvedRoots
}

// Holds reports whether a resolved path lies in the workspace.
func (d *Disk) Holds(resolved string) bool { return d.RootOf(resolved) != "" }

// RootOf returns the root that a resolved path lies in, or "".
func (d *Disk) RootOf(resolved string) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, root := range d.roots {
		if within(root, resolved) {
			return root
		}
	}
	return ""
}

func within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// confine resolves a path, and fails if it is outside the workspace.
func (d *Disk) confine(path string) (string, error) {
	resolved, err := Resolve(path)
	if err == nil && !d.Holds(resolved) {
		err = &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return resolved, err
}

// Resolve follows the links in a path, and fails if they lead out of the workspace.
func (d *Disk) Resolve(path string) (string, error) {
	resolved, err := d.confine(path)
	if d.watched != nil {
		d.watched.Store(path, fileStateOf(resolved, err))
		if err == nil && resolved != path {
			d.links.Store(path, resolved)
		}
	}
	return resolved, err
}

// Read returns a file's text, with unsaved edits.
func (d *Disk) Read(path string) (string, error) {
	if text, ok := d.Overlay(path); ok {
		return text, nil
	}
	resolved, err := d.Resolve(path)
	if err != nil {
		return "", err
	}
	if text, ok := d.Overlay(resolved); ok {
		return text, nil
	}
	return readText(resolved)
}

// List returns a folder's entries, sorted by name. A file that has never been saved is among them.
func (d *Disk) List(folder string) ([]files.Entry, error) {
	listed := d.listing(folder, "")
	entries := listed.entries
	d.mu.RLock()
	defer d.mu.RUnlock()
	for name := range d.overlays[folder] {
		place, found := slices.BinarySearchFunc(entries, name, func(entry files.Entry, name string) int { return strings.Compare(entry.Name, name) })
		if !found {
			entries = slices.Insert(slices.Clip(entries), place, files.Entry{Name: name, IsRegular: true})
		}
	}
	return entries, listed.err
}

// listing returns what is saved in a folder. Its resolved path is "" unless it is known to be in the workspace.
func (d *Disk) listing(folder, resolved string) listing {
	if known, ok := d.listings.Load(folder); ok {
		return known.(listing)
	}
	known, _ := d.listings.LoadOrStore(folder, d.readListing(folder, resolved))
	return known.(listing)
}

func (d *Disk) readListing(folder, resolved string) listing {
	if resolved == "" {
		var err error
		if resolved, err = d.confine(folder); err != nil {
			return listing{err: err}
		}
	}
	return readListing(resolved)
}

// lacks reports whether a folder is known, with no system call, not to hold a name in any letter case.
func (d *Disk) lacks(folder, name string) bool {
	known, listed := d.listings.Load(folder)
	if !listed || known.(listing).err != nil {
		return false
	}
	_, unsaved := d.Overlay(folder + "/" + name)
	return !unsaved && !slices.ContainsFunc(known.(listing).entries, func(entry files.Entry) bool { return strings.EqualFold(entry.Name, name) })
}

// Overlay returns a file's unsaved text, if it has any.
func (d *Disk) Overlay(file string) (string, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if len(d.overlays) == 0 {
		return "", false
	}
	text, ok := d.overlays[files.Folder(file)][path.Base(file)]
	return text, ok
}

// SetOverlay lays unsaved text over a file.
func (d *Disk) SetOverlay(file, text string) []reads.Key {
	folder, name := files.Folder(file), path.Base(file)
	d.mu.Lock()
	if d.overlays[folder] == nil {
		d.overlays[folder] = map[string]string{}
	}
	_, wasOpen := d.overlays[folder][name]
	d.overlays[folder][name] = text
	d.mu.Unlock()
	return d.overlayKeys(file, !wasOpen)
}

// DropOverlay returns a file to what is saved.
func (d *Disk) DropOverlay(file string) []reads.Key {
	folder := files.Folder(file)
	d.mu.Lock()
	delete(d.overlays[folder], path.Base(file))
	if len(d.overlays[folder]) == 0 {
		delete(d.overlays, folder)
	}
	d.mu.Unlock()
	return d.overlayKeys(file, true)
}

func (d *Disk) overlayKeys(file string, cameOrWent bool) []reads.Key {
	keys := d.textKeys(file)
	folder, name := files.Folder(file), path.Base(file)
	if known, listed := d.listings.Load(folder); listed && cameOrWent {
		if _, saved := files.Named(known.(listing).entries, name); !saved {
			keys = append(keys, files.ListingKey(folder), files.EntryKey(folder, name))
		}
	}
	return keys
}

// describe words a file error with the name that the user knows.
func describe(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &fs.PathError{Op: "cannot read", Path: name, Err: err}
}
