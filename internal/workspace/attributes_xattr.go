//go:build linux || darwin

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// accessList is the extended attribute in which Linux keeps a file's access control list.
const accessList = "system.posix_acl_access"

// maxAttributeSize is Linux's limit for a value, and for the list of names.
const maxAttributeSize = 64 << 10

// copyAttributes gives a draft the extended attributes of the file that it replaces.
// Only a lost access control list is an error: some others are the system's to set.
func copyAttributes(original string, draft *os.File) error {
	buffer := make([]byte, maxAttributeSize)
	size, err := unix.Listxattr(original, buffer)
	if errors.Is(err, unix.ENOTSUP) {
		return nil
	} else if err != nil {
		return &fs.PathError{Op: "listxattr", Path: original, Err: err}
	}
	names := strings.FieldsFunc(string(buffer[:size]), func(r rune) bool { return r == 0 })
	if !slices.Contains(names, accessList) {
		// The draft may have inherited one from its folder.
		_ = unix.Fremovexattr(int(draft.Fd()), accessList)
	}
	for _, name := range names {
		size, err := unix.Getxattr(original, name, buffer)
		if err == nil {
			err = unix.Fsetxattr(int(draft.Fd()), name, buffer[:size], 0)
		}
		if err != nil && name == accessList {
			return &fs.PathError{Op: "setxattr", Path: original, Err: err}
		}
	}
	return nil
}
