package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/files"
)

// Disk is the files beneath some roots, with unsaved text laid over them. It
// implements files.Reader: a link that leads out of the roots leads nowhere.
type Disk struct {
	mu       sync.RWMutex
	roots    []string // with links resolved
	overlays map[string]string

	// listings outlive edits of text; memos, only edits of files that were not read.
	listings atomic.Pointer[sync.Map]
	memos    atomic.Pointer[memos]
}

type memos struct{ values, read sync.Map }

// NewDisk returns the files beneath roots.
func NewDisk(roots ...string) *Disk {
	d := &Disk{overlays: map[string]string{}}
	d.include(roots...)
	return d
}

func (d *Disk) include(roots ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, root := range roots {
		if resolved, err := Resolve(root); err == nil && !slices.Contains(d.roots, resolved) {
			d.roots = append(d.roots, resolved)
		}
	}
	d.Refresh()
}

// Holds reports whether a resolved path lies in the workspace.
func (d *Disk) Holds(resolved string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.ContainsFunc(d.roots, func(root string) bool { return within(root, resolved) })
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

// Read returns a file's text, with unsaved edits.
func (d *Disk) Read(path string) (string, error) {
	d.memos.Load().read.Store(path, nil)
	if text, ok := d.Overlay(path); ok {
		return text, nil
	}
	resolved, err := d.confine(path)
	if err != nil {
		return "", err
	}
	return readText(resolved)
}

// List returns a folder's entries, sorted by name.
func (d *Disk) List(folder string) ([]files.Entry, error) {
	listings := d.listings.Load()
	if known, ok := listings.Load(folder); ok {
		return known.(listing).entries, known.(listing).err
	}
	var found listing
	if resolved, err := d.confine(folder); err != nil {
		found.err = err
	} else {
		found = readListing(resolved)
	}
	listings.Store(folder, found)
	return found.entries, found.err
}

// lacks reports whether a folder is known, with no system call, not to hold a name
// in any letter case. An unsaved file is in no listing, so nothing is known while there is one.
func (d *Disk) lacks(folder, name string) bool {
	known, listed := d.listings.Load().Load(folder)
	if !listed || known.(listing).err != nil {
		return false
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	return len(d.overlays) == 0 && !slices.ContainsFunc(known.(listing).entries, func(entry files.Entry) bool { return strings.EqualFold(entry.Name, name) })
}

// Memo returns what compute gave for key, until a file that was read changes. Two
// callers may both compute it: waiting could deadlock on files that import each other.
func (d *Disk) Memo(key any, compute func() any) any {
	values := &d.memos.Load().values
	value, ok := values.Load(key)
	if !ok {
		value, _ = values.LoadOrStore(key, compute())
	}
	return value
}

// Overlay returns a file's unsaved text, if it has any.
func (d *Disk) Overlay(path string) (string, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	text, ok := d.overlays[path]
	return text, ok
}

// SetOverlay lays unsaved text over a file.
func (d *Disk) SetOverlay(path, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.overlays[path] = text
	d.changed(path)
}

// DropOverlay returns a file to what is saved.
func (d *Disk) DropOverlay(path string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.overlays, path)
	d.changed(path)
}

func (d *Disk) changed(path string) {
	if _, wasRead := d.memos.Load().read.Load(path); wasRead {
		d.forgetTexts()
	}
}

// Refresh forgets all that was learnt from the saved files.
func (d *Disk) Refresh() {
	d.listings.Store(&sync.Map{})
	d.forgetTexts()
}

// dropWrongListing forgets the listing of a file's folder if the file has come or gone since, and reports whether it did.
func (d *Disk) dropWrongListing(file string) bool {
	listings, folder := d.listings.Load(), files.Folder(file)
	known, ok := listings.Load(folder)
	if !ok {
		return false
	}
	_, listed := files.Named(known.(listing).entries, filepath.Base(file))
	if _, err := os.Lstat(file); listed == (err == nil) {
		return false
	}
	listings.Delete(folder)
	return true
}

// forgetTexts is Refresh for when no folder has changed. Listing them all again would delay the next keystroke.
func (d *Disk) forgetTexts() { d.memos.Store(&memos{}) }

// describe words a file error with the name that the user knows.
func describe(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &fs.PathError{Op: "cannot read", Path: name, Err: err}
}
