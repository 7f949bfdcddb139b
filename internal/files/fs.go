package files

import (
	"cmp"
	"io/fs"
	"strings"
	"sync"
)

// FromFS returns a reader of files that do not change, with fsys as the folder "/".
func FromFS(fsys fs.FS) Reader { return &fixed{fsys: fsys} }

type fixed struct {
	fsys  fs.FS
	memos sync.Map
}

type listingKey string

func (f *fixed) Read(path string) (string, error) {
	raw, err := fs.ReadFile(f.fsys, strings.TrimPrefix(path, "/"))
	text, _ := Decode(string(raw))
	return text, err
}

func (f *fixed) List(folder string) ([]Entry, error) {
	found := f.Memo(listingKey(folder), func() any {
		listed, err := fs.ReadDir(f.fsys, cmp.Or(strings.TrimPrefix(folder, "/"), "."))
		if err != nil {
			return err
		}
		entries := make([]Entry, len(listed))
		for i, entry := range listed {
			entries[i] = Entry{Name: entry.Name(), IsFolder: entry.IsDir(), IsRegular: entry.Type().IsRegular()}
		}
		return entries
	})
	entries, _ := found.([]Entry)
	err, _ := found.(error)
	return entries, err
}

func (f *fixed) Memo(key any, compute func() any) any {
	value, ok := f.memos.Load(key)
	if !ok {
		value, _ = f.memos.LoadOrStore(key, compute())
	}
	return value
}
