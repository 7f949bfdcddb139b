// Package files is the only way in which loaders and checks see other files, and it
// records what they read. It does no I/O itself: the workspace supplies a Source.
package files

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/reads"
)

// Source holds the files of a workspace. Paths are absolute, clean and slash-separated.
// Anything outside the workspace does not exist. A Source is safe for concurrent use.
type Source interface {
	// Read returns a file's text in UTF-8, with unsaved edits and no byte-order mark.
	Read(path string) (string, error)
	// List returns a folder's entries, sorted by name. It is cached.
	List(folder string) ([]Entry, error)
	// Resolve follows the links in a path.
	Resolve(path string) (string, error)
}

// Reader reads a source on behalf of one result.
type Reader struct {
	shared *shared
	record *reads.Record
}

type shared struct {
	source Source
	graph  *reads.Graph
	memos  sync.Map
}

// NewReader returns a reader that records nothing. The graph is nil if the source does not change.
func NewReader(source Source, graph *reads.Graph) Reader {
	return Reader{shared: &shared{source: source, graph: graph}}
}

// Recording returns a reader of the same files and memos that adds its reads to a record.
func (r Reader) Recording(record *reads.Record) Reader { return Reader{r.shared, record} }

var texts, listings, folders = reads.NewSpace(), reads.NewSpace(), reads.NewSpace()

// TextKey is what changes with a file's text.
func TextKey(path string) reads.Key { return texts.Key(path) }

// ListingKey is what changes with any entry of a folder.
func ListingKey(folder string) reads.Key { return listings.Key(folder) }

// EntryKey is what changes when one name comes to a folder, or goes.
func EntryKey(folder, name string) reads.Key { return folders.Key(folder) ^ listings.Key(name) }

// Read returns a file's text.
func (r Reader) Read(path string) (string, error) {
	if r.record != nil {
		r.record.Add(TextKey(path))
	}
	return r.shared.source.Read(path)
}

// List returns a folder's entries, sorted by name. To look for one name, use Find, which depends on less.
func (r Reader) List(folder string) ([]Entry, error) {
	if r.record != nil {
		r.record.Add(ListingKey(folder))
	}
	return r.shared.source.List(folder)
}

// Resolve follows the links in a path.
func (r Reader) Resolve(path string) (string, error) {
	r.record.Add(TextKey(path))
	return r.shared.source.Resolve(path)
}

// CanList reports whether a folder exists, and lies in the workspace.
func CanList(workspace Reader, folder string) bool {
	if workspace.record != nil {
		workspace.record.Add(EntryKey(folder, "."))
	}
	_, err := workspace.shared.source.List(folder)
	return err == nil
}

// Entry is a name in a folder.
type Entry struct {
	Name     string
	IsFolder bool
	IsLink   bool
	// IsRegular is false for a link, a pipe or a device.
	IsRegular bool
}

// Find returns the entry of a folder with a name, if the folder can be listed and has one.
func Find(workspace Reader, folder, name string) (Entry, bool) {
	if workspace.record != nil {
		workspace.record.Add(EntryKey(folder, name))
	}
	listed, _ := workspace.shared.source.List(folder)
	return Named(listed, name)
}

// IsFile reports whether a path names something other than a folder.
func IsFile(workspace Reader, file string) bool {
	entry, found := Find(workspace, path.Dir(file), path.Base(file))
	return found && !entry.IsFolder
}

// Named returns the entry of a listing with a name, if it has one.
func Named(entries []Entry, name string) (Entry, bool) {
	i, found := slices.BinarySearchFunc(entries, name, func(entry Entry, name string) int { return strings.Compare(entry.Name, name) })
	if !found {
		return Entry{}, false
	}
	return entries[i], true
}

// Above returns the nearest folder above a path that holds one of the names, or "".
func Above(workspace Reader, from string, names ...string) string {
	for folder := Folder(from); folder != from && strings.Contains(folder, "/"); from, folder = folder, Folder(folder) {
		for _, name := range names {
			if _, found := Find(workspace, folder, name); found {
				return folder
			}
		}
	}
	return ""
}

// Folder is path.Dir for a path that is clean already.
func Folder(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return path.Dir(file)
}

// PathFrom returns the path that a name has from a folder.
func PathFrom(folder, name string) string {
	// On Windows an absolute path starts with its drive.
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}
