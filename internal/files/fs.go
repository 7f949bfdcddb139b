package files

import (
	"cmp"
	"io/fs"
	"strings"
	"sync"
)

// FromFS returns files that do not change, with fsys as the folder "/".
func FromFS(fsys fs.FS) Source { return &fixed{fsys: fsys} }

type fixed struct {
	fsys     fs.FS
	listings sync.Map
}

type listing struct {
	entries []Entry
	err     error
}

func (f *fixed) Read(path string) (string, error) {
	raw, err := fs.ReadFile(f.fsys, strings.TrimPrefix(path, "/"))
	text, _ := Decode(string(raw))
	return text, err
}

func (f *fixed) List(folder string) ([]Entry, error) {
	if known, found := f.listings.Load(folder); found {
		return known.(listing).entries, known.(listing).err
	}
	listed, err := fs.ReadDir(f.fsys, cmp.Or(strings.TrimPrefix(folder, "/"), "."))
	entries := make([]Entry, len(listed))
	for i, entry := range listed {
		entries[i] = Entry{Name: entry.Name(), IsFolder: entry.IsDir(), IsRegular: entry.Type().IsRegular()}
	}
	f.listings.Store(folder, listing{entries, err})
	return entries, err
}

// Resolve leaves links to fsys.
func (f *fixed) Resolve(path string) (string, error) { return path, nil }
