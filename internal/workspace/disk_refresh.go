package workspace

import (
	"io/fs"
	"os"
	"slices"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/reads"
)

// stamp tells, without reading a file, that it changed. That of a missing file is zero.
type stamp struct{ modified, size int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.ModTime().UnixNano(), info.Size()} }

// fileState is what a path led to when it was read.
type fileState struct {
	resolved string
	stamp
}

func fileStateOf(resolved string, err error) fileState {
	if err != nil {
		return fileState{}
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return fileState{}
	}
	return fileState{resolved, stampOf(info)}
}

// Refresh compares every file and folder that was read with what is saved now.
func (d *Disk) Refresh() (changed []reads.Key) {
	for folder := range d.listings.Range {
		changed = append(changed, d.refreshListing(folder.(string))...)
	}
	for path, was := range d.watched.Range {
		if fileStateOf(d.confine(path.(string))) != was.(fileState) {
			d.watched.Delete(path)
			changed = append(changed, files.TextKey(path.(string)))
		}
	}
	return changed
}

// RefreshFile is Refresh for one path that is known to have changed. It also reports whether a listing has.
func (d *Disk) RefreshFile(path string) (changed []reads.Key, relisted bool) {
	// The folder may be new too.
	folder := files.Folder(path)
	for !d.hasListed(folder) && files.Folder(folder) != folder {
		folder = files.Folder(folder)
	}
	changed = append(d.refreshListing(folder), d.refreshListing(files.Folder(folder))...)
	relisted = len(changed) > 0
	// Saving an open file changes nothing for its readers, which read the editor's text.
	if _, isOpen := d.Overlay(path); !isOpen {
		changed = append(changed, d.textKeys(path)...)
	}
	return changed, relisted
}

func (d *Disk) hasListed(folder string) bool {
	_, listed := d.listings.Load(folder)
	return listed
}

// textKeys returns the key of a file's text, and those of the links that it was read through.
func (d *Disk) textKeys(path string) []reads.Key {
	keys := []reads.Key{files.TextKey(path)}
	for link, target := range d.links.Range {
		if target == path {
			keys = append(keys, files.TextKey(link.(string)))
		}
	}
	return keys
}

func (d *Disk) refreshListing(folder string) (changed []reads.Key) {
	known, listed := d.listings.Load(folder)
	if !listed {
		return nil
	}
	was, now := known.(listing), d.readListing(folder, "")
	if (was.err == nil) != (now.err == nil) {
		changed = append(changed, files.EntryKey(folder, "."))
	} else if slices.Equal(was.entries, now.entries) {
		return nil
	}
	d.listings.Store(folder, now)
	for _, pair := range [...][2][]files.Entry{{was.entries, now.entries}, {now.entries, was.entries}} {
		for _, entry := range pair[0] {
			if other, _ := files.Named(pair[1], entry.Name); other != entry {
				changed = append(changed, files.EntryKey(folder, entry.Name))
			}
		}
	}
	return append(changed, files.ListingKey(folder))
}
