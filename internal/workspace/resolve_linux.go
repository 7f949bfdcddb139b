package workspace

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// isResolved reports whether an absolute path surely exists, is clean and holds no link. It takes two system
// calls, where following links takes one for each name. Kernels before 5.6, and some sandboxes, never say yes.
func isResolved(path string) bool {
	if filepath.Clean(path) != path {
		return false
	}
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return false
	}
	_ = unix.Close(fd)
	return true
}
