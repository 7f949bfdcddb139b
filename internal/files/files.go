// Package files is the only way in which checks see other files. It does no
// I/O itself: the workspace supplies a Reader that stays inside its roots.
package files

import (
	"path"
	"slices"
	"strings"
)

// Reader gives access to a workspace. Paths are absolute, clean and
// slash-separated. Anything outside the workspace does not exist.
// A Reader is safe for concurrent use.
type Reader interface {
	// Read returns a file's text in UTF-8, with unsaved edits and no byte-order mark.
	Read(path string) (string, error)
	// List returns a folder's entries, sorted by name. It is cached.
	List(folder string) ([]Entry, error)
	// Memo returns what compute gave for key, until a file that was read
	// through Read changes, or any listing does. Keys are
	// values of a private type, as for context.WithValue.
	Memo(key any, compute func() any) any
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
	entries, _ := workspace.List(folder)
	return Named(entries, name)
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
