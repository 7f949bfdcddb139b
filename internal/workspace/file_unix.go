//go:build unix

package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// readRaw reads a file in four system calls, where package os would make twice
// as many. It does not wait on a named pipe.
func readRaw(path string) (raw string, err error) {
	defer func() {
		if err != nil {
			err = &fs.PathError{Op: "read", Path: path, Err: err}
		}
	}()
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	})
	if err != nil {
		return "", err
	}
	defer func() { _ = syscall.Close(fd) }()
	var info syscall.Stat_t
	if err := syscall.Fstat(fd, &info); err != nil {
		return "", err
	}
	if info.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return "", errNotRegular
	}
	return readLimited(descriptor(fd), info.Size)
}

type descriptor int

func (d descriptor) Read(buffer []byte) (int, error) {
	count, err := uninterrupted(func() (int, error) { return syscall.Read(int(d), buffer) })
	if count == 0 && err == nil {
		err = io.EOF
	}
	return max(count, 0), err
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}

// keepOwner gives a draft the owner of the file that it replaces, if we may.
func keepOwner(draft *os.File, original fs.FileInfo) {
	if info, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(int(info.Uid), int(info.Gid))
	}
}
