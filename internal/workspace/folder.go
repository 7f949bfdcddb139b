package workspace

import (
	"io/fs"
	"os"

	"pulumi-k8s-lsp/internal/files"
)

// listing is a folder's entries, sorted by name.
type listing struct {
	entries []files.Entry
	err     error
}

func readListing(folder string) listing {
	found, err := os.ReadDir(folder)
	entries := make([]files.Entry, len(found))
	for i, entry := range found {
		entries[i] = files.Entry{Name: entry.Name(), IsFolder: entry.IsDir(), IsLink: entry.Type()&fs.ModeSymlink != 0, IsRegular: entry.Type().IsRegular()}
		if entries[i].IsLink {
			info, err := os.Stat(folder + "/" + entry.Name())
			entries[i].IsFolder = err == nil && info.IsDir()
		}
	}
	return listing{entries, err}
}
