//go:build !unix

package workspace

import (
	"io/fs"
	"os"
)

func readRaw(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", &fs.PathError{Op: "read", Path: path, Err: errNotRegular}
	}
	return readLimited(file, info.Size())
}

// keepOwner does nothing, since a new file inherits its folder's access rules here.
func keepOwner(*os.File, fs.FileInfo) {}
